#include "Conversion/Bufferize/Broadcasts.h"

#include "Analysis/Sizes/SymbolicSizes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

/// The size that `branch` compares with 1, if that is its condition.
static Value sizeTestedBy(scf::IfOp branch) {
  auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
      !isOneInteger(test.getRhs()))
    return {};
  return test.getLhs();
}

/// The op that makes `result` by only copying elements of `source`, if any.
static linalg::GenericOp broadcastOf(Value source, Value result) {
  if (auto cast = result.getDefiningOp<tensor::CastOp>())
    result = cast.getSource();
  auto copy = result.getDefiningOp<linalg::GenericOp>();
  if (!copy || !copy.isSingleInputOutput() || copy.getInputs()[0] != source ||
      result.getType() != source.getType())
    return nullptr;
  bool yieldsInput = copy.getBody()->getTerminator()->getOperand(0) ==
                     copy.getBody()->getArgument(0);
  return yieldsInput && copy.getIndexingMapsArray()[1].isIdentity() ? copy
                                                                    : nullptr;
}

/// The tensor that `branch` yields on one side, if the other side is a copy of
/// it that repeats nothing.
static Value unchangedOperand(scf::IfOp branch, SymbolicSizes &sizes) {
  Value tested = sizeTestedBy(branch);
  if (!tested || branch.getNumResults() != 1)
    return {};
  Value operand = branch.elseYield().getOperand(0);
  linalg::GenericOp copy =
      broadcastOf(operand, branch.thenYield().getOperand(0));
  if (!copy || !isMemoryEffectFree(branch) ||
      !sizes.haveEqualShapes(operand, copy.getResult(0)))
    return {};

  AffineMap reads = copy.getIndexingMapsArray()[0];
  auto type = cast<RankedTensorType>(operand.getType());
  for (int64_t i = 0; i < type.getRank(); ++i) {
    AffineExpr index = reads.getResult(i);
    if (index == getAffineDimExpr(i, branch.getContext()))
      continue;
    // Where the copy runs, the tested size is 1.
    bool isOne =
        type.getDimSize(i) == 1 || sizes.areEqual({operand, i}, tested);
    if (index != 0 || !isOne)
      return {};
  }
  return operand;
}

void berth::removeIdleBroadcasts(ModuleOp module) {
  SymbolicSizes sizes(module.getContext());
  SmallVector<Operation *> idle;
  module.walk([&](scf::IfOp branch) {
    if (Value operand = unchangedOperand(branch, sizes)) {
      branch.getResult(0).replaceAllUsesWith(operand);
      idle.push_back(branch);
    }
  });
  for (Operation *op : idle)
    op->erase();
}
