#include "Conversion/Bufferize/Workarounds/Vectors.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

using vector::CombiningKind;

/// Returns the vector of `type` that changes nothing when it is combined by
/// `kind`.
static Value writeIdentity(ImplicitLocOpBuilder &builder, CombiningKind kind,
                           VectorType type) {
  auto splat = [&](const auto &number) {
    return createScalarOrSplatConstant(builder, builder.getLoc(), type, number);
  };
  if (auto real = dyn_cast<FloatType>(type.getElementType())) {
    const llvm::fltSemantics &format = real.getFloatSemantics();
    if (kind == CombiningKind::ADD)
      return splat(APFloat::getZero(format, /*Negative=*/true));
    if (kind == CombiningKind::MUL)
      return splat(APFloat::getOne(format));
    bool isMax =
        kind == CombiningKind::MAXIMUMF || kind == CombiningKind::MAXNUMF;
    if ((kind == CombiningKind::MAXNUMF || kind == CombiningKind::MINNUMF) &&
        APFloat::semanticsHasNaN(format))
      return splat(APFloat::getQNaN(format));
    return splat(APFloat::semanticsHasInf(format)
                     ? APFloat::getInf(format, isMax)
                     : APFloat::getLargest(format, isMax));
  }
  unsigned bits = type.getElementType().isIndex()
                      ? IndexType::kInternalStorageBitWidth
                      : type.getElementTypeBitWidth();
  switch (kind) {
  case CombiningKind::MUL:
    return splat(APInt(bits, 1));
  case CombiningKind::AND:
  case CombiningKind::MINUI:
    return splat(APInt::getAllOnes(bits));
  case CombiningKind::MINSI:
    return splat(APInt::getSignedMaxValue(bits));
  case CombiningKind::MAXSI:
    return splat(APInt::getSignedMinValue(bits));
  default:
    return splat(APInt::getZero(bits));
  }
}

/// If `op` has a `vector.mask`, puts it in that one's place and returns the
/// mask.
static Value takeMask(Operation *op) {
  auto outer = dyn_cast<vector::MaskOp>(op->getParentOp());
  if (!outer)
    return nullptr;
  Value mask = outer.getMask();
  op->moveBefore(outer);
  outer->replaceAllUsesWith(op);
  outer.erase();
  return mask;
}

/// Returns `lanes` with the identity of `kind` where `mask`, if any, is false.
static Value applyMask(ImplicitLocOpBuilder &builder, Value mask, Value lanes,
                       CombiningKind kind) {
  return mask ? arith::SelectOp::create(
                    builder, mask, lanes,
                    writeIdentity(builder, kind,
                                  cast<VectorType>(lanes.getType())))
              : lanes;
}

/// Workaround masked-reduction: upstream fills the lanes that are masked off
/// with a finite number, which may then be the maximum or the minimum. It folds
/// a reduction over no dimension to its source, without the accumulator, and
/// refuses indices.
template <typename Reduction>
static void unmask(Reduction op) {
  CombiningKind kind = op.getKind();
  bool reducesNothing = op.getType() == op->getOperand(0).getType();
  if (kind != CombiningKind::MAXIMUMF && kind != CombiningKind::MINIMUMF &&
      !reducesNothing && !getElementTypeOrSelf(op.getType()).isIndex())
    return;
  Value mask = takeMask(op);
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  op->setOperand(0, applyMask(builder, mask, op->getOperand(0), kind));
  if (reducesNothing) {
    op.getResult().replaceAllUsesWith(vector::makeArithReduction(
        builder, op.getLoc(), kind, op->getOperand(0), op.getAcc()));
    op.erase();
  }
}

/// Returns `operand`, which `map` indexes, with a lane for each point of
/// `space`.
static Value spread(ImplicitLocOpBuilder &builder, Value operand, AffineMap map,
                    VectorType space) {
  // A broadcast adds its dimensions in front.
  SmallVector<int64_t> order;
  for (int64_t dimension : llvm::seq(space.getRank()))
    if (!map.isFunctionOfDim(dimension))
      order.push_back(dimension);
  for (unsigned i : llvm::seq(map.getNumResults()))
    order.push_back(map.getDimPosition(i));
  Value wide = vector::BroadcastOp::create(
      builder,
      VectorType::get(applyPermutation(space.getShape(), order),
                      space.getElementType()),
      operand);
  return vector::TransposeOp::create(builder, wide,
                                     invertPermutationVector(order));
}

/// Workaround vector-contract: upstream lowers a contraction only if it adds,
/// and if its operands have the type of its result. Extends the operands, and
/// makes one of another kind a product and a reduction.
static void simplify(vector::ContractionOp op) {
  Operation *whole =
      isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op;
  ImplicitLocOpBuilder builder(op.getLoc(), whole);
  Type element = getElementTypeOrSelf(op.getType());
  for (OpOperand *use : {&op.getLhsMutable(), &op.getRhsMutable()})
    if (getElementTypeOrSelf(use->get()) != element &&
        isa<FloatType>(getElementTypeOrSelf(use->get())) ==
            isa<FloatType>(element)) {
      auto type = cast<VectorType>(use->get().getType());
      if (!element.isIntOrFloat() ||
          type.getElementTypeBitWidth() >= element.getIntOrFloatBitWidth())
        return;
      use->set(isa<FloatType>(element)
                   ? Value(arith::ExtFOp::create(builder, type.clone(element),
                                                 use->get()))
                   : arith::ExtSIOp::create(builder, type.clone(element),
                                            use->get()));
    }
  if (op.getKind() == CombiningKind::ADD || op.getLhsType().isScalable() ||
      op.getRhsType().isScalable())
    return;

  Value mask = takeMask(op);
  builder.setInsertionPoint(op);
  SmallVector<int64_t> bounds;
  op.getIterationBounds(bounds);
  auto space = VectorType::get(bounds, element);
  SmallVector<AffineMap, 4> maps = op.getIndexingMapsArray();
  Value left = spread(builder, op.getLhs(), maps[0], space);
  Value right = spread(builder, op.getRhs(), maps[1], space);
  Value products =
      applyMask(builder, mask,
                vector::makeArithReduction(builder, op.getLoc(),
                                           CombiningKind::MUL, left, right),
                op.getKind());
  // The result's dimensions go first, in its order.
  SmallVector<int64_t> order;
  for (unsigned i : llvm::seq(maps[2].getNumResults()))
    order.push_back(maps[2].getDimPosition(i));
  SmallVector<bool> isReduced(order.size(), false);
  isReduced.resize(bounds.size(), true);
  for (int64_t dimension : llvm::seq(space.getRank()))
    if (!maps[2].isFunctionOfDim(dimension))
      order.push_back(dimension);
  op->replaceAllUsesWith(vector::MultiDimReductionOp::create(
      builder, vector::TransposeOp::create(builder, products, order),
      op.getAcc(), isReduced, op.getKind()));
  op.erase();
}

/// Workaround vector-dynamic-row: upstream takes a position that is a value
/// only in a vector's last dimension, and may crash on one in another. Moves
/// the lanes one by one, from or to the flattened vector.
template <typename Move>
static void flatten(Move op, Value whole, Type partType) {
  auto type = cast<VectorType>(whole.getType());
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  if (type.getRank() < 2 || type.isScalable() ||
      llvm::none_of(ArrayRef(position).take_front(type.getRank() - 1),
                    llvm::IsaPred<Value>))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto reshape = [&](Value vector, ArrayRef<int64_t> shape) -> Value {
    return vector::ShapeCastOp::create(
        builder, VectorType::get(shape, type.getElementType()), vector);
  };
  auto plus = [&](Value first, Value count, int64_t stride) {
    return builder.createOrFold<arith::AddIOp>(
        first, builder.createOrFold<arith::MulIOp>(
                   count, arith::ConstantIndexOp::create(builder, stride)));
  };
  Value first = arith::ConstantIndexOp::create(builder, 0);
  for (auto [index, stride] :
       llvm::zip(position, computeStrides(type.getShape())))
    first = plus(first,
                 getValueOrCreateConstantIndexOp(builder, op.getLoc(), index),
                 stride);
  auto part = dyn_cast<VectorType>(partType);
  auto lanes = llvm::map_to_vector(
      llvm::seq(part ? part.getNumElements() : 1), [&](int64_t i) {
        return OpFoldResult(
            plus(first, arith::ConstantIndexOp::create(builder, i), 1));
      });
  Value flat = reshape(whole, type.getNumElements()), result;
  if constexpr (std::is_same_v<Move, vector::ExtractOp>) {
    auto numbers = llvm::map_to_vector(lanes, [&](OpFoldResult lane) -> Value {
      return vector::ExtractOp::create(builder, flat, lane);
    });
    result = part ? vector::FromElementsOp::create(builder, part, numbers)
                  : numbers.front();
  } else {
    Value stored = part ? reshape(op.getValueToStore(), part.getNumElements())
                        : op.getValueToStore();
    for (auto [i, lane] : llvm::enumerate(lanes))
      flat = vector::InsertOp::create(
          builder,
          part ? vector::ExtractOp::create(builder, stored, int64_t(i))
               : stored,
          flat, lane);
    result = reshape(flat, type.getShape());
  }
  op.getResult().replaceAllUsesWith(result);
  op.erase();
}

void berth::simplifyVectorOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_nonnull<vector::VectorDialect>(op->getDialect()) &&
        !isa<vector::MaskOp, vector::YieldOp>(op))
      ops.push_back(op);
  });
  for (Operation *op : ops)
    TypeSwitch<Operation *>(op)
        .Case<vector::ReductionOp, vector::MultiDimReductionOp>(
            [](auto op) { unmask(op); })
        .Case([](vector::ContractionOp op) { simplify(op); })
        .Case([](vector::ExtractOp op) {
          flatten(op, op.getSource(), op.getType());
        })
        .Case([](vector::InsertOp op) {
          flatten(op, op.getDest(), op.getValueToStoreType());
        });
}
