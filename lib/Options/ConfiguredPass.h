// The base of the passes that take `CompileOptions`, and all that the file of a
// pass must include before its part of berth/Passes.h.inc.
//
// A pass has only the options that Passes.td gives it, and they are all that it
// is told: its textual form therefore repeats it exactly. Only the callbacks of
// a policy, which have no text, are kept beside them.

#ifndef BERTH_OPTIONS_CONFIGUREDPASS_H
#define BERTH_OPTIONS_CONFIGUREDPASS_H

#include "Options/Fields.h"
#include "Options/PassOptionParser.h"
#include "berth/Dialect.h"
#include "berth/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"

#include <deque>

namespace berth {

/// Adds passes to a pass manager.
using PipelineBuilder = llvm::function_ref<void(mlir::OpPassManager &)>;

/// Returns the part of `policy` that no option can hold: the callbacks that
/// call no C function.
Policy callbacksOf(const Policy &policy);

/// Fails with an error on an alignment that is no power of two.
mlir::LogicalResult checkAlignments(const Policy &policy,
                                    mlir::Location location);

/// A module pass whose options stand for members of `CompileOptions`.
/// `Generated` is its base class from Passes.td.
template <typename Generated>
class ConfiguredPass : public Generated {
public:
  using Generated::Generated;
  ConfiguredPass() = default;

  /// Sets each option of the pass from `options`.
  explicit ConfiguredPass(const CompileOptions &options)
      : callbacks(callbacksOf(options.policy)) {
    forEachOption([&]<typename Field>(auto &option, const Field &field) {
      using Value = PassOptionValue<typename Field::Value>;
      if constexpr (requires { field.member; })
        option = Value(options.*field.member);
      else
        option = llvm::to_vector_of<Value>(field.valuesIn(options));
    });
  }

protected:
  /// Does the work. What the pass has no option for is at its default.
  virtual mlir::LogicalResult run(mlir::ModuleOp module,
                                  CompileOptions &options) = 0;

  /// Runs other passes on the module, under the instrumentation of this one.
  mlir::LogicalResult runNested(PipelineBuilder build) {
    build(nested.emplace_back(mlir::ModuleOp::getOperationName()));
    return this->runPipeline(nested.back(), this->getOperation());
  }

  /// Runs `work`, which leaves most programs as they are. If it does so, the
  /// module is not verified again, which would cost more than the comparison.
  mlir::LogicalResult
  mayChangeNothing(llvm::function_ref<mlir::LogicalResult()> work) {
    mlir::OperationFingerPrint before(this->getOperation());
    mlir::LogicalResult result = work();
    if (mlir::OperationFingerPrint(this->getOperation()) == before)
      this->markAllAnalysesPreserved();
    return result;
  }

  /// Reports the text of `option` if it does not have the option's syntax.
  template <typename T>
  mlir::LogicalResult checkSyntax(const PassOptionValue<T> &option,
                                  llvm::StringRef name,
                                  llvm::StringRef syntax) {
    if (!option.invalidText)
      return mlir::success();
    return emitError(this->getOperation().getLoc())
           << invalidValueMessage(name, syntax, *option.invalidText);
  }

private:
  void runOnOperation() final {
    nested.clear();
    mlir::ModuleOp module = this->getOperation();
    CompileOptions options;
    options.policy = callbacks;
    if (failed(readOptions(options)) ||
        failed(checkAlignments(options.policy, module.getLoc())) ||
        failed(run(module, options)))
      this->signalPassFailure();
  }

  mlir::LogicalResult readOptions(CompileOptions &options) {
    bool areValid = true;
    forEachOption([&](auto &option, const auto &field) {
      auto read = [&](const auto &given) {
        areValid &= succeeded(checkSyntax(given, field.name, field.syntax));
        field.apply(options, given.value);
      };
      if constexpr (requires { field.member; })
        read(option.getValue());
      else
        llvm::for_each(*option, read);
    });
    return mlir::success(areValid);
  }

  /// Calls `visit` with each option that the pass has, and with its field.
  void forEachOption(auto visit) {
#define BERTH_VISIT(NAME)                                                      \
  if constexpr (requires { this->NAME; })                                      \
  visit(this->NAME, fields::NAME)
    BERTH_VISIT(align);
    BERTH_VISIT(allocFn);
    BERTH_VISIT(bound);
    BERTH_VISIT(budget);
    BERTH_VISIT(copyFn);
    BERTH_VISIT(cpu);
    BERTH_VISIT(dma);
    BERTH_VISIT(donate);
    BERTH_VISIT(entry);
    BERTH_VISIT(freeFn);
    BERTH_VISIT(io);
    BERTH_VISIT(optLevel);
    BERTH_VISIT(results);
    BERTH_VISIT(scratchpad);
    BERTH_VISIT(target);
    BERTH_VISIT(workspace);
#undef BERTH_VISIT
  }

  Policy callbacks;
  /// The pipelines that have run. MLIR's timers tell passes apart by address,
  /// so none is freed while a later one could take its place.
  std::deque<mlir::OpPassManager> nested;
};

} // namespace berth

#endif // BERTH_OPTIONS_CONFIGUREDPASS_H
