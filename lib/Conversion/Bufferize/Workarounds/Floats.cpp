#include "Conversion/Bufferize/Workarounds/Floats.h"

#include "Conversion/Bufferize/Workarounds/FloatBits.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

using arith::RoundingMode;

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

/// Returns the float `number` with the element type `to`.
static Value convert(ImplicitLocOpBuilder &builder, Value number, FloatType to,
                     RoundingMode mode = RoundingMode::to_nearest_even) {
  if (isSmallFloat(number.getType()))
    number = writeWidening(builder, number);
  unsigned width = getElementTypeOrSelf(number).getIntOrFloatBitWidth();
  if (isSmallFloat(to) ||
      (to.getWidth() < width && mode != RoundingMode::to_nearest_even))
    return writeRounding(builder, number, to, mode);
  Type type = withElement(number.getType(), to);
  if (to.getWidth() < width)
    return arith::TruncFOp::create(builder, type, number);
  return to.getWidth() > width ? arith::ExtFOp::create(builder, type, number)
                               : number;
}

/// Returns the float type in which `op` can be computed and then rounded again.
static FloatType workingType(Operation *op) {
  Builder builder(op);
  // A sum of two numbers of any sizes, or a large integer, takes more bits.
  bool isExactOnlyInF64 =
      isa<math::FmaOp, vector::FMAOp>(op) ||
      (isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
       isa<Float8E8M0FNUType>(getElementTypeOrSelf(op->getResult(0))));
  return isExactOnlyInF64 ? builder.getF64Type() : builder.getF32Type();
}

/// Workaround small-floats: upstream stores these types as integers, and has no
/// lowering for most ops on them.
static void widen(Operation *op) {
  auto mask = dyn_cast<vector::MaskOp>(op->getParentOp());
  Operation *whole = mask ? mask : op;
  ImplicitLocOpBuilder builder(op->getLoc(), whole);
  FloatType wide = workingType(op);
  for (OpOperand &use : op->getOpOperands())
    if (isSmallFloat(use.get().getType()))
      use.set(convert(builder, use.get(), wide));
  if (mask && mask.hasPassthru() && isSmallFloat(mask.getPassthru().getType()))
    mask.getPassthruMutable().assign(
        convert(builder, mask.getPassthru(), wide));
  builder.setInsertionPointAfter(whole);
  for (auto [inner, result] :
       llvm::zip(op->getResults(), whole->getResults())) {
    Type type = result.getType();
    if (!isSmallFloat(type))
      continue;
    auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
    inner.setType(withElement(type, wide));
    result.setType(inner.getType());
    Value rounded =
        convert(builder, result, cast<FloatType>(getElementTypeOrSelf(type)));
    for (OpOperand *use : uses)
      use->set(rounded);
  }
}

/// Workaround truncf-rounding-mode: upstream's lowering only tells LLVM to
/// assume the mode, so that the number is still rounded to the nearest.
static RoundingMode modeOf(Operation *op) {
  auto truncation = dyn_cast<arith::TruncFOp>(op);
  return truncation ? truncation.getRoundingmode().value_or(
                          RoundingMode::to_nearest_even)
                    : RoundingMode::to_nearest_even;
}

/// Whether `op` looks at the value of a small float, and not only at its bits.
static bool computesOnSmallFloats(Operation *op) {
  bool computes =
      isa<vector::ContractionOp, vector::FMAOp, vector::MultiDimReductionOp,
          vector::OuterProductOp, vector::PrintOp, vector::ReductionOp,
          vector::ScanOp>(op) ||
      (isa_and_nonnull<arith::ArithDialect, math::MathDialect>(
           op->getDialect()) &&
       !isa<arith::BitcastOp, arith::ConstantOp, arith::SelectOp>(op));
  return computes && (llvm::any_of(op->getOperandTypes(), isSmallFloat) ||
                      llvm::any_of(op->getResultTypes(), isSmallFloat));
}

static SmallVector<Operation *> findEmulated(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "gpu")
      return WalkResult::skip();
    if (computesOnSmallFloats(op) ||
        isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op) ||
        (modeOf(op) != RoundingMode::to_nearest_even &&
         !getElementTypeOrSelf(op->getResult(0)).isF80()))
      ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

/// The body of a named linalg op follows from its name, and is not printed.
static void generalizeParents(ArrayRef<Operation *> ops) {
  SetVector<Operation *> named;
  for (Operation *op : ops)
    if (Operation *parent = op->getParentOp();
        isa<linalg::LinalgOp>(parent) &&
        !isa<linalg::GenericOp, linalg::MapOp, linalg::ReduceOp>(parent))
      named.insert(parent);
  for (Operation *op : named) {
    IRRewriter rewriter(op);
    (void)linalg::generalizeNamedOp(rewriter, cast<linalg::LinalgOp>(op));
  }
}

void berth::emulateFloats(ModuleOp module) {
  SmallVector<Operation *> ops = findEmulated(module);
  if (ops.empty())
    return;
  generalizeParents(ops);
  RewritePatternSet patterns(module.getContext());
  arith::populateExpandScalingExtTruncPatterns(patterns);
  (void)applyOpPatternsGreedily(
      llvm::filter_to_vector(
          ops, llvm::IsaPred<arith::ScalingExtFOp, arith::ScalingTruncFOp>),
      std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingOps));

  for (Operation *op : findEmulated(module)) {
    if (!isa<arith::ExtFOp, arith::TruncFOp>(op)) {
      widen(op);
      continue;
    }
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    Value result = op->getResult(0);
    result.replaceAllUsesWith(
        convert(builder, op->getOperand(0),
                cast<FloatType>(getElementTypeOrSelf(result)), modeOf(op)));
    op->erase();
  }
}
