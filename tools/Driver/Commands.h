// The commands. Each fails only after it has said why.

#ifndef BERTH_DRIVER_COMMANDS_H
#define BERTH_DRIVER_COMMANDS_H

#include "Compiler/Pipeline.h"
#include "Driver/Workbench.h"
#include "Plan/Traffic.h"

namespace berth {

mlir::LogicalResult compileCommand(Workbench &workbench);
mlir::LogicalResult runCommand(Workbench &workbench);
mlir::LogicalResult verifyCommand(Workbench &workbench);

/// Copies of the program on its way, for `--check` to run.
struct Snapshots {
  /// Before placement.
  mlir::OwningOpRef<mlir::ModuleOp> unplanned;
  /// Finished, but with its DMA ops. Null if it has none.
  mlir::OwningOpRef<mlir::ModuleOp> transferring;
};

/// Plans the program, and stages the files that the request asks for. With
/// `snapshots`, the JSON is left to the caller, who has more to put in it.
mlir::FailureOr<Outcome> compile(Workbench &workbench,
                                 Snapshots *snapshots = nullptr);

/// Stages the JSON, if the request asks for it. `traffic` may be null.
mlir::LogicalResult writeJson(Workbench &workbench, const Plan &plan,
                              llvm::StringRef entry, const Traffic *traffic);

/// Says in a line what the verifier found.
void printVerdict(const Verdict &verdict, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_DRIVER_COMMANDS_H
