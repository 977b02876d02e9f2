// From the planned program to LLVM IR or an object, with its interface in C.

#ifndef BERTH_DRIVER_BACKEND_H
#define BERTH_DRIVER_BACKEND_H

#include "CodeGen/CInterface/CInterface.h"
#include "CodeGen/Object/Object.h"
#include "Driver/CompilerInstance.h"

namespace berth {

struct GeneratedCode {
  Translation translation;
  /// What the header declares; none unless the code is for C and can have one.
  std::optional<CInterface> interface;
  /// None for LLVM IR.
  std::optional<Object> object;
};

/// Lowers a copy of the instance's planned program, and compiles that if
/// `output` is `Object`. `entry` is null if there is no entry function, and
/// `machine` if the code is LLVM IR for no machine in particular.
mlir::FailureOr<GeneratedCode> generateCode(CompilerInstance &instance,
                                            CompilerOutput output,
                                            const FunctionPlan *entry,
                                            llvm::TargetMachine *machine);

} // namespace berth

#endif // BERTH_DRIVER_BACKEND_H
