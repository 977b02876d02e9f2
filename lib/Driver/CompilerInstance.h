// An MLIR context with one program in it, and the means to run passes on that.
// `compile`, `berth run` and `berth verify` all start from one.

#ifndef BERTH_DRIVER_COMPILERINSTANCE_H
#define BERTH_DRIVER_COMPILERINSTANCE_H

#include "CodeGen/Translate.h"
#include "Driver/Settings.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

/// A function of this class that fails has told the observer why.
class CompilerInstance {
public:
  /// `settings` must have been through `resolveSettings`.
  CompilerInstance(DriverSettings settings, CompileObserver observer);

  const DriverSettings &settings() const { return ownSettings; }
  const CompileObserver &observer() const { return ownObserver; }
  mlir::MLIRContext *context() { return &ownContext; }

  /// Parses and verifies the program. Call it once, before all below.
  mlir::LogicalResult read(const CompilerInput &input);
  mlir::ModuleOp module() { return *program; }
  llvm::StringRef inputName() const;

  /// Starts an error about the program as a whole.
  mlir::InFlightDiagnostic emitError();

  /// The entry function of `module`, which is the program or a copy. It is null
  /// if there is no plain choice; with `required`, that is an error.
  mlir::FailureOr<mlir::FunctionOpInterface> findEntry(mlir::ModuleOp module,
                                                       bool required);

  /// Runs the passes that `addPasses` adds, traced as the settings ask.
  mlir::LogicalResult
  runPasses(mlir::ModuleOp module,
            llvm::function_ref<void(mlir::OpPassManager &)> addPasses);

  /// Lowers `module` in place, and translates it to LLVM IR. In between,
  /// `amend` may change it in the LLVM dialect.
  mlir::FailureOr<Translation>
  lower(mlir::ModuleOp module,
        llvm::function_ref<void(mlir::ModuleOp)> amend = nullptr);

  /// Times a step that is no pass, for as long as the result lives.
  mlir::TimingScope time(llvm::StringRef step) { return totalTime.nest(step); }
  /// Ends the timing, and prints the times if the settings ask for them.
  void printTimes();

private:
  DriverSettings ownSettings;
  CompileObserver ownObserver;
  /// The observer's trace, as LLVM's kind of stream.
  std::unique_ptr<llvm::raw_ostream> trace;
  /// Null unless passes are timed.
  std::unique_ptr<mlir::DefaultTimingManager> timing;
  mlir::TimingScope totalTime;

  mlir::MLIRContext ownContext;
  /// The input, which the context shares for the weights of bytecode.
  std::shared_ptr<llvm::SourceMgr> sources;
  mlir::OwningOpRef<mlir::ModuleOp> program;
};

} // namespace berth

#endif // BERTH_DRIVER_COMPILERINSTANCE_H
