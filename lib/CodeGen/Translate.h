// From the LLVM dialect to LLVM IR, without copying the weights.

#ifndef BERTH_CODEGEN_TRANSLATE_H
#define BERTH_CODEGEN_TRANSLATE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include <map>

namespace berth {

/// A large constant, which the translated module only declares.
struct Weight {
  std::string name;
  mlir::Location location;
  /// The bytes, which the MLIR context owns. None if the input elides them.
  std::optional<llvm::ArrayRef<char>> bytes;
  bool wasPrivate = false;
};

/// A program in LLVM IR, and its weights.
struct Translation {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  std::vector<Weight> weights;
  /// The C functions of the policy and of the DMA engine, each with what it
  /// does.
  std::map<std::string, std::string> policyFunctions;
};

/// Translates a module in the LLVM dialect, and takes the weights out of it.
/// Fails on an op that was not lowered.
mlir::FailureOr<Translation> translate(mlir::ModuleOp module);

/// Puts the bytes of each weight in the order of the program's target, if that
/// is big-endian.
void orderWeightBytes(Translation &translation);

/// Gives the weights their bytes. Elided ones stay external symbols.
void defineWeights(Translation &translation);

/// Writes LLVM IR as text, with the weights.
void printLLVM(Translation &translation, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_CODEGEN_TRANSLATE_H
