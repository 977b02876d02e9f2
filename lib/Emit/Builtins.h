// The routines that LLVM's code for bare Arm and RISC-V calls, and that GCC's
// run-time library lacks there: conversions of 16-bit floats and of 128-bit
// integers, and atomics that the CPU has no instructions for.

#ifndef BERTH_EMIT_BUILTINS_H
#define BERTH_EMIT_BUILTINS_H

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

/// Defines the routine `name` as a weak symbol, so that the firmware's own
/// takes its place. Null if it is none of those.
llvm::Function *defineBuiltin(llvm::StringRef name, llvm::Module &module,
                              const llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_EMIT_BUILTINS_H
