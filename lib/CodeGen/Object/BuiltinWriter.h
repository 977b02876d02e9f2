// The writers of the builtins that Builtins.h defines, and their common base.

#ifndef BERTH_CODEGEN_OBJECT_BUILTINWRITER_H
#define BERTH_CODEGEN_OBJECT_BUILTINWRITER_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

/// Writes one function, as a weak symbol.
class BuiltinWriter : protected llvm::IRBuilder<> {
public:
  BuiltinWriter(llvm::StringRef name, llvm::Module &module)
      : IRBuilder(module.getContext()), name(name), module(module) {}

protected:
  /// Creates the function, and moves the insertion point into it.
  void begin(llvm::Type *result, llvm::ArrayRef<llvm::Type *> parameters) {
    function = llvm::Function::Create(
        llvm::FunctionType::get(result, parameters, /*isVarArg=*/false),
        llvm::Function::WeakAnyLinkage, name, module);
    SetInsertPoint(llvm::BasicBlock::Create(Context, "", function));
  }

  /// Returns `value` as a constant of the type of `like`.
  llvm::Value *number(llvm::Value *like, uint64_t value) {
    return llvm::ConstantInt::get(like->getType(), value);
  }
  /// Returns the integer type that is as wide as `type`.
  llvm::Type *bitsOf(llvm::Type *type) {
    return getIntNTy(type->getScalarSizeInBits());
  }

  llvm::StringRef name;
  llvm::Module &module;
  llvm::Function *function = nullptr;
};

/// Defines the conversion of a 16-bit float or a 128-bit integer that has this
/// name in compiler-rt. Returns null for any other name.
llvm::Function *defineConversionBuiltin(llvm::StringRef name,
                                        llvm::Module &module);

/// Defines `fma` or `fmaf`, so that it rounds once.
llvm::Function *defineFmaBuiltin(llvm::StringRef name, llvm::Module &module);

/// Defines a function of libatomic, such as `__atomic_fetch_add_4`. Returns
/// null for one that it does not know, or if the CPU cannot mask interrupts.
llvm::Function *defineAtomicBuiltin(llvm::StringRef name, llvm::Module &module,
                                    const llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_BUILTINWRITER_H
