#include "Conversion/Bufferize/Workarounds/Tasks.h"

#include "Analysis/Tasks.h"
#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

/// Whether a later op could change what the task sees of `value`.
static bool mayChange(Value value) {
  return isa<RankedTensorType>(value.getType()) &&
         !value.getDefiningOp<tensor::EmptyOp>() &&
         !matchPattern(value, m_Constant());
}

/// Whether `op` starts a task that reads its operands. A call of a function of
/// the module does not count, since that copies for its own tasks.
static bool startsExternalTask(Operation *op, SymbolTableCollection &symbols) {
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call || tasksOfExternal(call).empty())
    return false;
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols));
  return !callee || callee.isExternal();
}

static void copyFor(Operation *task, Value tensor) {
  OpBuilder builder(task);
  Value own = copyOfTensor(builder, tensor);
  task->replaceUsesOfWith(tensor, own);
  for (Region &region : task->getRegions())
    replaceAllUsesInRegionWith(tensor, own, region);
  if (!runsOnce(task))
    return;
  for (Block &block : task->getRegion(0)) {
    builder.setInsertionPoint(block.getTerminator());
    if (block.hasNoSuccessors())
      bufferization::DeallocTensorOp::create(builder, task->getLoc(), own);
  }
}

void berth::copyTensorsForTasks(ModuleOp module) {
  SymbolTableCollection symbols;
  module.walk([&](Operation *op) {
    if (!isTask(op) && !startsExternalTask(op, symbols))
      return;
    SetVector<Value> used(op->operand_begin(), op->operand_end());
    getUsedValuesDefinedAbove(op->getRegions(), used);
    for (Value tensor : llvm::make_filter_range(used, mayChange))
      copyFor(op, tensor);
  });
}

// Workaround groups-merged: `async.create_group` is declared pure, so CSE makes
// one of two groups of the same size, and a wait on it then returns early.
void berth::eliminateCommonOps(ModuleOp module) {
  constexpr StringLiteral number = "distinct_group";
  IRRewriter rewriter(module.getContext());
  int64_t groups = 0;
  module.walk([&](Operation *op) {
    if (op->getName().getStringRef() == "async.create_group")
      op->setAttr(number, rewriter.getIndexAttr(groups++));
  });
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, module);
  if (groups)
    module.walk([&](Operation *op) { op->removeDiscardableAttr(number); });
}
