// The ops of `arith`, `math` and `vector` that stock lowering leaves or gets
// wrong, as simpler ones.
//
//   math.isinf %x  =>  arith.cmpf oeq, (math.absf %x), %infinity

#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

/// Workaround vector-leftovers: upstream's conversion takes no mask, no
/// reduction over several dimensions and no scan.
static void expandMasksAndReductions(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<vector::MaskOp, vector::MultiDimReductionOp, vector::ScanOp>(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

/// Returns `type` with integers of `bits` for its elements.
static Type withIntegerElements(Type type, unsigned bits) {
  Type integer = IntegerType::get(type.getContext(), bits);
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(integer) : integer;
}

static unsigned elementWidthOf(Value value) {
  return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
}

/// Workaround signed-zero-extremum: of two equal numbers upstream takes the
/// second, although -0 is less than +0. `Merge` gives the right one from the
/// bits of both.
template <typename Extremum, typename Merge>
static void orderZeros(Extremum op) {
  constexpr bool prefersNegative = std::is_same_v<Extremum, arith::MinimumFOp>;
  APFloat number(0.0);
  if (bitEnumContainsAll(op.getFastmath(), arith::FastMathFlags::nsz) ||
      (matchPattern(op.getLhs(), m_ConstantFloat(&number)) &&
       !number.isZero()) ||
      (matchPattern(op.getRhs(), m_ConstantFloat(&number)) &&
       (!number.isZero() || number.isNegative() == prefersNegative)))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type bits = withIntegerElements(op.getType(), elementWidthOf(op));
  Value left = arith::BitcastOp::create(builder, bits, op.getLhs());
  Value right = arith::BitcastOp::create(builder, bits, op.getRhs());
  Value merged = arith::BitcastOp::create(builder, op.getType(),
                                          Merge::create(builder, left, right));
  Value areEqual = arith::CmpFOp::create(builder, arith::CmpFPredicate::OEQ,
                                         op.getLhs(), op.getRhs());
  op.getRhsMutable().set(
      arith::SelectOp::create(builder, areEqual, merged, op.getRhs()));
}

/// Workaround fpowi-exponent: upstream passes on any exponent, where LLVM takes
/// only one number of 32 bits. Makes it that if it can, and else so wide that
/// `convert-math-to-funcs` takes it.
static void resizeExponent(math::FPowIOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  unsigned bits = isa<VectorType>(op.getType()) ? 64 : 32;
  Type type = withIntegerElements(op.getRhs().getType(), bits);
  if (APInt number; matchPattern(op.getRhs(), m_ConstantInt(&number)) &&
                    number.isSignedIntN(bits))
    op.getRhsMutable().set(createScalarOrSplatConstant(
        builder, op.getLoc(), type, number.sextOrTrunc(bits)));
  else if (elementWidthOf(op.getRhs()) < bits)
    op.getRhsMutable().set(arith::ExtSIOp::create(builder, type, op.getRhs()));
}

/// Workaround math-leftovers: upstream has no lowering to LLVM for `clampf`,
/// `isinf` and `isnormal`.
static void expandMath(Operation *op) {
  if (!isa<math::ClampFOp, math::IsInfOp, math::IsNormalOp>(op))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value number = op->getOperand(0), result;
  if (auto clamp = dyn_cast<math::ClampFOp>(op)) {
    result = arith::MaximumFOp::create(
        builder, arith::MinimumFOp::create(builder, number, clamp.getMax()),
        clamp.getMin());
  } else {
    const llvm::fltSemantics &format =
        cast<FloatType>(getElementTypeOrSelf(number)).getFloatSemantics();
    Value size = math::AbsFOp::create(builder, number);
    auto is = [&](arith::CmpFPredicate predicate,
                  const APFloat &bound) -> Value {
      return arith::CmpFOp::create(
          builder, predicate, size,
          createScalarOrSplatConstant(builder, op->getLoc(), size.getType(),
                                      bound));
    };
    bool asksInfinite = isa<math::IsInfOp>(op);
    result =
        is(asksInfinite ? arith::CmpFPredicate::OEQ : arith::CmpFPredicate::OLT,
           APFloat::getInf(format));
    if (!asksInfinite)
      result =
          arith::AndIOp::create(builder, result,
                                is(arith::CmpFPredicate::OGE,
                                   APFloat::getSmallestNormalized(format)));
  }
  op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

/// Workaround extended-matrix: upstream lowers an extended sum or product only
/// in one dimension. Computes it on the flattened vectors.
static void flattenExtended(Operation *op) {
  if (!isa<arith::AddUIExtendedOp, arith::MulSIExtendedOp,
           arith::MulUIExtendedOp>(op))
    return;
  auto type = dyn_cast<VectorType>(op->getOperand(0).getType());
  if (!type || type.getRank() < 2 || type.isScalable())
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto flat = [&](Value value) {
    return VectorType::get(type.getNumElements(), getElementTypeOrSelf(value));
  };
  for (OpOperand &use : op->getOpOperands())
    use.set(vector::ShapeCastOp::create(builder, flat(use.get()), use.get()));
  builder.setInsertionPointAfter(op);
  for (Value result : op->getResults()) {
    auto back = vector::ShapeCastOp::create(
        builder, cast<VectorType>(result.getType()), result);
    result.replaceAllUsesExcept(back, back);
    result.setType(flat(result));
  }
}

/// Workaround small-argument-functions: upstream computes `exp(x) - 1` and
/// `log(1 + x)`, which lose all digits of a small `x`. The C library keeps
/// them.
static void callSmallArgumentFunctions(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<math::ExpM1Op, math::Log1pOp>(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

void berth::prepareArithmetic(ModuleOp module) {
  callSmallArgumentFunctions(module);
  expandMasksAndReductions(module);
  module.walk(expandMath);
  module.walk(flattenExtended);
  module.walk(resizeExponent);
  module.walk(orderZeros<arith::MaximumFOp, arith::AndIOp>);
  module.walk(orderZeros<arith::MinimumFOp, arith::OrIOp>);
}
