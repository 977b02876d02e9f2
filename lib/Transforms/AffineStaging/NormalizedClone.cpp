#include "Transforms/AffineStaging/NormalizedClone.h"

#include "Transforms/AffineStaging/NestExprReader.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// Writes the trip count of a loop whose last value is at most `span` above its
/// first. The count is linear if `step` divides each coefficient of `span`.
static Value writeTripCount(ArithWriter &out, const NestExpr &span,
                            int64_t step, ArrayRef<Value> values) {
  if ((span - span.constant()).knownDivisor() % step) {
    Value spanValue = writeExpr(out, span, values);
    Value stepValue = out.index(step);
    return out.divide(out.add(spanValue, stepValue), stepValue);
  }
  NestExpr count = llvm::divideFloorSigned(span.constant(), step) + 1;
  for (auto [variable, coefficient] : span.terms())
    count =
        count.plusMultiple(NestExpr::variable(variable), coefficient / step);
  return writeExpr(out, count, values);
}

/// Makes a loop with a constant step count its iterations from 0.
static void giveUnitStep(scf::ForOp loop) {
  std::optional<int64_t> step = getConstantIntValue(loop.getStep());
  if (!step || *step <= 1 || *step > INT32_MAX || loop.getUnsignedCmp() ||
      !loop.getStep().getType().isIndex())
    return;
  NestExprReader reader;
  ArithWriter out(loop.getLoc(), loop);
  Value begin = loop.getLowerBound(), trips;
  NestExpr first = reader.read(begin);
  for (const NestExpr &last : reader.readRange(loop).upper) {
    NestExpr span = last - first;
    if (span.hasOverflowed())
      return;
    Value count = writeTripCount(out, span, *step, reader.values());
    trips = trips ? out.min(trips, count) : count;
  }
  loop.setLowerBound(out.index(0));
  loop.setUpperBound(trips);
  loop.setStep(out.index(1));

  Value counter = loop.getInductionVar();
  auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  out.setInsertionPointToStart(loop.getBody());
  Value index = out.add(out.multiply(counter, out.index(*step)), begin);
  for (OpOperand *use : uses)
    use->set(index);
}

/// Folds the arithmetic in `wrapper`, and erases what is unused or computed
/// twice.
static void simplifyRegion(scf::ExecuteRegionOp wrapper) {
  IRRewriter rewriter(wrapper.getContext());
  auto runCse = [&] {
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, wrapper);
  };
  runCse();
  wrapper->walk([&](Operation *op) {
    SmallVector<Value> folded;
    rewriter.setInsertionPointToStart(&wrapper.getRegion().front());
    if (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) &&
        succeeded(rewriter.tryFold(op, folded)) && !folded.empty())
      rewriter.replaceOp(op, folded);
  });
  runCse();
  wrapper->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != wrapper && isOpTriviallyDead(op))
      op->erase();
  });
}

/// Moves the ops of `wrapper` before it, and returns what they yielded.
static SmallVector<Value> inlineRegion(scf::ExecuteRegionOp wrapper) {
  Block &body = wrapper.getRegion().front();
  SmallVector<Value> results(body.getTerminator()->getOperands());
  body.getTerminator()->erase();
  IRRewriter(wrapper).inlineBlockBefore(&body, wrapper);
  return results;
}

NormalizedClone::NormalizedClone(ArrayRef<Operation *> nests) : nests(nests) {
  IRRewriter rewriter(nests.front());
  Location location = nests.front()->getLoc();
  SmallVector<Value> results;
  for (Operation *nest : nests)
    llvm::append_range(results, nest->getResults());
  wrapper = scf::ExecuteRegionOp::create(rewriter, location,
                                         ValueRange(results).getTypes());
  rewriter.createBlock(&wrapper->getRegion());
  IRMapping clones;
  for (Operation *nest : nests)
    rewriter.clone(*nest, clones);
  for (Value &result : results)
    result = clones.lookup(result);
  scf::YieldOp::create(rewriter, location, results);

  wrapper->walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (op.hasPureBufferSemantics() &&
        succeeded(linalg::linalgOpToLoops(rewriter, op)))
      rewriter.eraseOp(op);
  });
  RewritePatternSet patterns(rewriter.getContext());
  populateAffineToStdConversionPatterns(patterns);
  walkAndApplyPatterns(*wrapper, std::move(patterns));
  wrapper->walk<WalkOrder::PreOrder>(giveUnitStep);
  hoistAndSimplify();
}

bool NormalizedClone::containsInCloneOrNests(Operation *op) {
  Operation *sibling = (*wrapper)->getBlock()->findAncestorOpInBlock(*op);
  return sibling == *wrapper || llvm::is_contained(nests, sibling);
}

void NormalizedClone::hoistAndSimplify() {
  wrapper->walk([](scf::ForOp loop) { moveLoopInvariantCode(loop); });
  // Pure ops go before the first nest, where any transfer can use their values.
  Operation *firstNest = nullptr;
  auto isAvailable = [&](Value operand) {
    return operand.getParentBlock() != &body() ||
           operand.getDefiningOp()->isBeforeInBlock(firstNest);
  };
  for (Operation &op :
       llvm::make_early_inc_range(body().without_terminator())) {
    bool isMovable = !op.getNumRegions() && isPure(&op);
    if (!firstNest && !isMovable)
      firstNest = &op;
    if (firstNest && isMovable && llvm::all_of(op.getOperands(), isAvailable))
      op.moveBefore(firstNest);
  }
  simplifyRegion(*wrapper);
}

void NormalizedClone::commit(
    function_ref<Value(ArithWriter &)> writeCondition) {
  hoistAndSimplify();
  ArithWriter out(wrapper->getLoc(), *wrapper);
  OwningOpRef test = scf::ExecuteRegionOp::create(out, out.getI1Type());
  out.createBlock(&test->getRegion());
  auto yield = scf::YieldOp::create(out, writeCondition(out));
  simplifyRegion(*test);

  SmallVector<Value> results;
  if (matchPattern(yield.getOperand(0), m_One())) {
    results = inlineRegion(*wrapper);
  } else {
    out.setInsertionPoint(*wrapper);
    auto branch = scf::IfOp::create(out, wrapper->getResultTypes(),
                                    inlineRegion(*test).front());
    branch.getThenRegion().takeBody(wrapper->getRegion());
    // The fallback is in `scf` too, so that a later compile does not stage it.
    branch.getElseRegion().takeBody(
        NormalizedClone(nests).wrapper->getRegion());
    results = branch.getResults();
  }
  ArrayRef<Value> rest = results;
  for (Operation *nest : nests) {
    nest->replaceAllUsesWith(rest.take_front(nest->getNumResults()));
    rest = rest.drop_front(nest->getNumResults());
  }
}
