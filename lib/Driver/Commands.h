// The commands. Each fails only after it has said why.

#ifndef BERTH_DRIVER_COMMANDS_H
#define BERTH_DRIVER_COMMANDS_H

#include "Driver/Workbench.h"
#include "Pipeline/Pipeline.h"

namespace berth {

mlir::LogicalResult compileCommand(Workbench &workbench);
mlir::LogicalResult runCommand(Workbench &workbench);
mlir::LogicalResult verifyCommand(Workbench &workbench);

/// Plans the program, and stages the files that the request asks for. If
/// `unplanned` is given, it receives a copy of the program before placement.
mlir::FailureOr<Outcome>
compile(Workbench &workbench,
        mlir::OwningOpRef<mlir::ModuleOp> *unplanned = nullptr);

/// Says in a line what the verifier found.
void printVerdict(const Verdict &verdict, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_DRIVER_COMMANDS_H
