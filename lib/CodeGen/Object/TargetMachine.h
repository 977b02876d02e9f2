// The machine that code is made for.

#ifndef BERTH_CODEGEN_OBJECT_TARGETMACHINE_H
#define BERTH_CODEGEN_OBJECT_TARGETMACHINE_H

#include "CodeGen/Translate.h"
#include "llvm/Target/TargetMachine.h"

namespace berth {

/// Returns LLVM's machine for a triple and a CPU, or why there is none. An
/// empty triple is this machine's. An empty CPU is the least that the triple
/// implies, and `native` is this machine's.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
findTargetMachine(llvm::StringRef triple, llvm::StringRef cpu);

/// Returns the machine for a program. With an empty `triple`, a program that
/// was planned for a target keeps it.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
findMachineFor(mlir::ModuleOp module, llvm::StringRef triple,
               llvm::StringRef cpu);

/// Whether there is no operating system to print a message or to load code.
bool isBareMetal(const llvm::Triple &triple);

/// Gives `module` the triple, the data layout and the index width of `machine`.
void setTargetAttributes(mlir::ModuleOp module,
                         const llvm::TargetMachine &machine);

/// Optimizes as `clang -O3` does. No result changes: nothing is fused or
/// reordered.
void optimize(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace berth

#endif // BERTH_CODEGEN_OBJECT_TARGETMACHINE_H
