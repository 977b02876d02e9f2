// What every command starts from: a context, and the program read into it.

#ifndef BERTH_DRIVER_WORKBENCH_H
#define BERTH_DRIVER_WORKBENCH_H

#include "CodeGen/Translate.h"
#include "Driver/OutputFiles.h"
#include "Driver/Request.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/SourceMgr.h"

namespace berth {

class Workbench {
public:
  explicit Workbench(const Request &request);
  /// Taking a program apart is slow, and quadratic in its depth, so that is
  /// left to the end of the process.
  ~Workbench() { llvm::BuryPointer(program.release().getOperation()); }

  mlir::LogicalResult read();
  mlir::ModuleOp module() { return *program; }
  /// An error about the program as a whole.
  mlir::InFlightDiagnostic error();

  /// Null if there is no plain choice; with `required`, that is an error.
  mlir::FailureOr<mlir::FunctionOpInterface> findEntry(bool required);

  using Passes = llvm::function_ref<void(mlir::OpPassManager &)>;
  mlir::LogicalResult runPasses(mlir::ModuleOp module, Passes passes);
  /// Consumes the body of `module`. `amend` gets it in the LLVM dialect.
  mlir::FailureOr<Translation>
  lower(mlir::ModuleOp module,
        llvm::function_ref<void(mlir::ModuleOp)> amend = nullptr);

  const Request &request;
  mlir::MLIRContext context;
  OutputFiles files;
  /// Whether that is why the command failed.
  bool missesBudget = false;

private:
  mlir::Location location();
  mlir::LogicalResult parse();

  std::shared_ptr<llvm::SourceMgr> sources;
  mlir::OwningOpRef<mlir::ModuleOp> program;
};

} // namespace berth

#endif // BERTH_DRIVER_WORKBENCH_H
