// Writes the planned program: as MLIR, as LLVM IR, or as an object with its
// header.

#ifndef BERTH_DRIVER_OUTPUT_H
#define BERTH_DRIVER_OUTPUT_H

#include "CodeGen/Object/TargetMachine.h"
#include "Driver/Workbench.h"
#include "Plan/Plan.h"

namespace berth {

/// Whether the output is to be called through plain C.
bool isForC(const Request &request);

/// Fills in the defaults that follow from the kind of output. Returns what is
/// wrong with its flags, or nothing.
std::string settleOutput(Request &request);

/// Before planning: gives the program the index width of its target, and
/// returns that target. Null if the output is for no particular machine.
mlir::FailureOr<std::unique_ptr<llvm::TargetMachine>>
aimAtTarget(Workbench &workbench);

/// Returns further lines for the summary. `entry` may be null, and `machine` is
/// what `aimAtTarget` gave.
mlir::FailureOr<std::string> writeProgram(Workbench &workbench,
                                          const FunctionPlan *entry,
                                          llvm::TargetMachine *machine);

} // namespace berth

#endif // BERTH_DRIVER_OUTPUT_H
