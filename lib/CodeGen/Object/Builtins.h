// The routines that LLVM's code for bare Arm and RISC-V calls, and that libgcc
// or newlib lacks there: conversions of 16-bit floats and of 128-bit integers,
// atomics that the CPU has no instructions for, and an `fma` that rounds once.

#ifndef BERTH_CODEGEN_OBJECT_BUILTINS_H
#define BERTH_CODEGEN_OBJECT_BUILTINS_H

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

/// Defines what a call of `name` lacks, as a symbol that cannot clash with the
/// firmware's own. Returns null if it lacks nothing.
llvm::Function *defineBuiltin(llvm::StringRef name, llvm::Module &module,
                              const llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_BUILTINS_H
