// The steps of a compile, from a module that has been read to its outputs:
// choose the machine, plan, finish, and generate code.

#ifndef BERTH_DRIVER_COMPILEDPROGRAM_H
#define BERTH_DRIVER_COMPILEDPROGRAM_H

#include "Compiler/Pipeline.h"
#include "Driver/Backend.h"
#include "Driver/CompilerInstance.h"
#include "Plan/Traffic.h"

namespace berth {

/// Copies of the program on its way, for `berth run --check` to run.
struct ProgramSnapshots {
  /// The program on memrefs, with an allocation for each buffer.
  mlir::OwningOpRef<mlir::ModuleOp> unplanned;
  /// The finished program, but with its DMA ops; null if it has none.
  mlir::OwningOpRef<mlir::ModuleOp> withDmaOps;
};

class CompiledProgram {
public:
  explicit CompiledProgram(CompilerInstance &instance) : instance(instance) {}

  /// Plans the instance's module in place, and does all that can fail for the
  /// outputs of its settings. `snapshots` is filled in, unless it is null.
  CompileStatus build(ProgramSnapshots *snapshots = nullptr);

  /// Writes an output that the settings name, once `build` is done.
  void write(CompilerOutput output, std::ostream &out);

  /// What the verifier found in the planned program.
  const VerifyResult &verdict() const { return outcome.verdict; }
  /// Adds what a run measured to the JSON.
  void setTraffic(ScratchpadTraffic measured) { traffic = std::move(measured); }

private:
  mlir::LogicalResult chooseEntry();
  mlir::LogicalResult chooseMachine();
  mlir::LogicalResult plan(ProgramSnapshots *snapshots);
  mlir::LogicalResult finish(mlir::ModuleOp module, Dma dma);
  mlir::LogicalResult prepareOutputs();
  void writeSummary(llvm::raw_ostream &out) const;
  /// The plan of the entry function, or null if there is no plain choice.
  const FunctionPlan *entry() const;

  CompilerInstance &instance;
  std::optional<std::string> entryName;
  /// Null if the outputs are for no machine in particular.
  std::unique_ptr<llvm::TargetMachine> machine;
  PlanningOutcome outcome;
  std::optional<GeneratedCode> llvmIr, objectCode;
  std::optional<ScratchpadTraffic> traffic;
};

} // namespace berth

#endif // BERTH_DRIVER_COMPILEDPROGRAM_H
