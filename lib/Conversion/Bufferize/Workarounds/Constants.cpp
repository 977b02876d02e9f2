#include "Conversion/Bufferize/Workarounds/Constants.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/Transforms/BufferUtils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

void berth::createConstantGlobals(
    ModuleOp module, const bufferization::BufferizationOptions &options,
    bufferization::BufferizationState &state) {
  SmallVector<SmallVector<arith::ConstantOp>> byFunction;
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    SmallVector<arith::ConstantOp> constants;
    function.walk([&](arith::ConstantOp constant) {
      if (isa<RankedTensorType>(constant.getType()))
        constants.push_back(constant);
    });
    if (!constants.empty())
      byFunction.push_back(std::move(constants));
  }
  // Each lookup searches all globals, and one function has a fixed order.
  if (byFunction.size() < 2)
    return;
  for (ArrayRef<arith::ConstantOp> constants : byFunction)
    for (arith::ConstantOp constant : constants)
      (void)bufferization::getGlobalFor(
          constant, state.getSymbolTables(), options.bufferAlignment,
          *options.defaultMemorySpaceFn(cast<TensorType>(constant.getType())));
}
