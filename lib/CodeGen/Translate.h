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
  /// They belong to the MLIR context. None if the input elides them.
  std::optional<llvm::ArrayRef<char>> bytes;
  bool wasPrivate = false;
};

struct Translation {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  std::vector<Weight> weights;
  /// The C functions of the policy and of the DMA engine, each with what it
  /// does.
  std::map<std::string, std::string> policyFunctions;
};

/// Takes the weights out of `module` as it goes.
mlir::FailureOr<Translation> translate(mlir::ModuleOp module);

/// Gives the weights their bytes. Elided ones stay external symbols.
void defineWeights(Translation &translation);

/// Writes LLVM IR as text, with the weights.
void printLLVM(Translation &translation, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_CODEGEN_TRANSLATE_H
