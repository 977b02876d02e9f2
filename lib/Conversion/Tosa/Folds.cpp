// The folds of TOSA ops that keep every value: of ops that only move elements,
// of the reciprocal of a splat, and of arithmetic that leaves its operand as it
// is.
//
// Workaround tosa-inexact-folds: stock MLIR folds x * 0, x + 0 and -(-x),
// though infinities, signed zeros and saturation tell them apart, and folds
// casts of 0.5 to `false` and of `true` to -1.0.
//
// Workaround tosa-fold-dynamic-result: it folds splats into constants of a
// dynamic size, which are invalid.
//
// Workaround tosa-fold-resource: its folds crash on a dense_resource.

#include "Conversion/Tosa/Steps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

/// Whether `op` gives its other operand, when `value` is its second.
static bool isNeutral(Operation *op, Value value) {
  if (isa<tosa::AddOp>(op))
    return matchPattern(value, m_Zero()) ||
           matchPattern(value, m_NegZeroFloat());
  if (isa<tosa::SubOp>(op))
    return matchPattern(value, m_Zero()) ||
           matchPattern(value, m_PosZeroFloat());
  if (auto multiply = dyn_cast<tosa::MulOp>(op);
      multiply && !matchPattern(multiply.getShift(), m_Zero()))
    return false;
  return matchPattern(value, m_One()) || matchPattern(value, m_OneFloat());
}

static Value unchangedOperand(Operation *op) {
  Value a = op->getOperand(0), b = op->getOperand(1);
  Type type = op->getResult(0).getType();
  if (a.getType() == type && isNeutral(op, b))
    return a;
  bool commutes = isa<tosa::AddOp, tosa::MulOp>(op);
  return commutes && b.getType() == type && isNeutral(op, a) ? b : Value();
}

Value berth::foldExactly(TosaWriter &writer, Operation *op) {
  if (isa<tosa::IdentityOp>(op))
    return op->getOperand(0);
  if (isa<tosa::AddOp, tosa::SubOp, tosa::MulOp, tosa::IntDivOp>(op))
    return unchangedOperand(op);

  bool foldsConstants = isa<tosa::ReciprocalOp, tosa::ConcatOp, tosa::PadOp,
                            tosa::ReshapeOp, tosa::ReverseOp, tosa::SelectOp,
                            tosa::SliceOp, tosa::TileOp, tosa::TransposeOp>(op);
  // Without constants, these fold only to an operand. The sum of -0 is +0.
  bool mayBeIdle =
      isa<tosa::AbsOp, tosa::CastOp, tosa::ReduceAllOp, tosa::ReduceAnyOp,
          tosa::ReduceMaxOp, tosa::ReduceMinOp, tosa::ReduceProductOp>(op) ||
      (isa<tosa::ReduceSumOp>(op) &&
       getElementTypeOrSelf(op->getResult(0)).isInteger());
  if (!foldsConstants && !mayBeIdle)
    return {};

  auto type = cast<TensorType>(op->getResult(0).getType());
  // Two dynamic sizes may be different ones, and either may be broadcast.
  if (!type.hasStaticShape() && isa<tosa::SelectOp>(op))
    return {};
  auto constantOf = [&](Value operand) -> Attribute {
    bool isShape = isa<tosa::shapeType>(operand.getType());
    return isShape || (foldsConstants && type.hasStaticShape())
               ? denseConstant(operand)
               : nullptr;
  };
  SmallVector<OpFoldResult> folded;
  while (folded.empty())
    if (failed(op->fold(llvm::map_to_vector(op->getOperands(), constantOf),
                        folded)))
      return {};
  if (auto value = dyn_cast<Value>(folded.front()))
    return value.getType() == type ? value : Value();
  auto elements = cast<ElementsAttr>(cast<Attribute>(folded.front()));
  if (elements.getType() != type)
    return {};
  return tosa::ConstOp::create(writer, type, elements);
}
