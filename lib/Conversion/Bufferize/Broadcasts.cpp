#include "Conversion/Bufferize/Broadcasts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace {
/// `factor` times an integer, or times a dimension of a tensor.
struct Size {
  Value value;
  int64_t dimension = -1;
  int64_t factor = 1;

  bool operator==(const Size &) const = default;
};

/// Traces each size to where it first comes from. Ops are shown to it in order.
class Sources {
public:
  Size of(Value value, int64_t dimension = -1) const {
    auto found = known.find({value, dimension});
    return found == known.end() ? Size{value, dimension} : found->second;
  }

  void visit(Operation *op) {
    for (OpResult result : op->getResults()) {
      auto type = dyn_cast<RankedTensorType>(result.getType());
      if (result.getType().isIndex())
        note(result, -1, ofInteger(op));
      for (int64_t i = 0; type && i < type.getRank(); ++i)
        if (type.isDynamicDim(i))
          note(result, i, ofDimension(result, i));
    }
  }

private:
  void note(Value value, int64_t dimension, std::optional<Size> size) {
    if (size)
      known[{value, dimension}] = *size;
  }

  std::optional<Size> of(OpFoldResult size) const {
    auto value = dyn_cast<Value>(size);
    return value ? std::optional(of(value, -1)) : std::nullopt;
  }

  static std::optional<Size> times(Size size, int64_t factor) {
    if (llvm::MulOverflow(size.factor, factor, size.factor))
      return std::nullopt;
    return size;
  }

  std::optional<Size> ofInteger(Operation *op) const {
    if (!isa<tensor::DimOp, arith::MaxUIOp, arith::AddIOp, arith::SubIOp,
             arith::MulIOp, arith::DivSIOp, arith::DivUIOp>(op))
      return std::nullopt;
    Size size = of(op->getOperand(0));
    if (isa<arith::MaxUIOp>(op))
      return size == of(op->getOperand(1)) ? std::optional(size) : std::nullopt;
    std::optional<int64_t> constant = getConstantIntValue(op->getOperand(1));
    if (!constant || *constant < 0)
      return std::nullopt;
    if (isa<tensor::DimOp>(op))
      return of(op->getOperand(0), *constant);
    if (isa<arith::MulIOp>(op))
      return times(size, *constant);
    if (isa<arith::AddIOp, arith::SubIOp>(op))
      return *constant ? std::nullopt : std::optional(size);
    if (!*constant || size.factor % *constant || size.dimension < 0)
      return std::nullopt;
    size.factor /= *constant;
    return size;
  }

  std::optional<Size> ofDimension(OpResult result, int64_t i) const {
    Operation *op = result.getOwner();
    if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
      return of(writer.getTiedOpOperand(result)->get(), i);
    if (auto empty = dyn_cast<tensor::EmptyOp>(op))
      return of(empty.getDynamicSize(i));
    if (auto cast = dyn_cast<tensor::CastOp>(op))
      return of(cast.getSource(), i);
    if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
      return of(expand.getMixedOutputShape()[i]);
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op);
        slice && slice.getType().getRank() == slice.getSourceType().getRank())
      return of(slice.getMixedSizes()[i]);
    if (auto pad = dyn_cast<tensor::PadOp>(op);
        pad && isZeroInteger(pad.getMixedLowPad()[i]) &&
        isZeroInteger(pad.getMixedHighPad()[i]))
      return of(pad.getSource(), i);
    auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
    if (!collapse)
      return std::nullopt;
    std::optional<Size> size;
    int64_t factor = 1;
    ReassociationIndices group = collapse.getReassociationIndices()[i];
    for (int64_t part : group) {
      if (!collapse.getSrcType().isDynamicDim(part))
        factor *= collapse.getSrcType().getDimSize(part);
      else if (std::exchange(size, of(collapse.getSrc(), part)))
        return std::nullopt;
    }
    return size ? times(*size, factor) : std::nullopt;
  }

  DenseMap<std::pair<Value, int64_t>, Size> known;
};
} // namespace

/// The tensor that `op` yields on one side, if the other side is a copy of it.
static Value unchangedOperand(scf::IfOp op, const Sources &sources) {
  auto test = op.getCondition().getDefiningOp<arith::CmpIOp>();
  if (op.getNumResults() != 1 || !test ||
      test.getPredicate() != arith::CmpIPredicate::eq ||
      !isOneInteger(test.getRhs()))
    return {};
  Value operand = op.elseYield().getOperand(0);
  Value copied = op.thenYield().getOperand(0);
  if (auto cast = copied.getDefiningOp<tensor::CastOp>())
    copied = cast.getSource();
  auto copy = copied.getDefiningOp<linalg::GenericOp>();
  if (!copy || !copy.isSingleInputOutput() || copy.getInputs()[0] != operand ||
      copied.getType() != operand.getType() || !isMemoryEffectFree(op) ||
      !copy.getIndexingMapsArray()[1].isIdentity() ||
      copy.getBody()->getTerminator()->getOperand(0) !=
          copy.getBody()->getArgument(0))
    return {};

  AffineMap reads = copy.getIndexingMapsArray()[0];
  auto type = cast<RankedTensorType>(operand.getType());
  for (auto [i, index] : llvm::enumerate(reads.getResults())) {
    if (type.isDynamicDim(i) && sources.of(operand, i) != sources.of(copied, i))
      return {};
    bool isOne = type.getDimSize(i) == 1 ||
                 sources.of(operand, i) == sources.of(test.getLhs());
    if (index != getAffineDimExpr(i, op.getContext()) && !(index == 0 && isOne))
      return {};
  }
  return operand;
}

void berth::removeIdleBroadcasts(ModuleOp module) {
  Sources sources;
  SmallVector<Operation *> idle;
  module.walk([&](Operation *op) {
    sources.visit(op);
    if (auto branch = dyn_cast<scf::IfOp>(op)) {
      if (Value operand = unchangedOperand(branch, sources)) {
        branch.getResult(0).replaceAllUsesWith(operand);
        idle.push_back(op);
      }
    }
  });
  for (Operation *op : idle)
    op->erase();
}
