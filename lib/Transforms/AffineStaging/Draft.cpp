#include "Transforms/AffineStaging/Draft.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;
using namespace berth::staging;

/// Counts the iterations from 0, and keeps each bound linear where it can be.
static void giveUnitStep(scf::ForOp loop) {
  std::optional<int64_t> step = getConstantIntValue(loop.getStep());
  if (!step || *step <= 1 || *step > INT32_MAX || loop.getUnsignedCmp() ||
      !loop.getStep().getType().isIndex())
    return;
  FormReader reader;
  IndexWriter out(loop.getLoc(), loop);
  Value first = loop.getLowerBound(), trips;
  Form low = reader.read(first);
  for (const Form &high : reader.rangeOf(loop).highs) {
    Form span = high - low;
    if (!span.isKnown())
      return;
    Form whole = llvm::divideFloorSigned(span.constant(), *step) + 1;
    for (auto [variable, factor] : span.terms())
      whole = whole.plus(Form::of(variable), factor / *step);
    Value count = (span - span.constant()).divisor() % *step == 0
                      ? out.write(whole, reader.values())
                      : out.divide(out.add(out.write(span, reader.values()),
                                           out.index(*step)),
                                   out.index(*step));
    trips = trips ? out.least(trips, count) : count;
  }
  loop.setLowerBound(out.index(0));
  loop.setUpperBound(trips);
  loop.setStep(out.index(1));

  Value counter = loop.getInductionVar();
  auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  out.setInsertionPointToStart(loop.getBody());
  Value index = out.add(out.multiply(counter, out.index(*step)), first);
  for (OpOperand *use : uses)
    use->set(index);
}

/// Folds the arithmetic, and erases what is unused or computed twice.
static void clean(scf::ExecuteRegionOp holder) {
  IRRewriter rewriter(holder.getContext());
  auto share = [&] {
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, holder);
  };
  share();
  holder->walk([&](Operation *op) {
    SmallVector<Value> folded;
    rewriter.setInsertionPointToStart(&holder.getRegion().front());
    if (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) &&
        succeeded(rewriter.tryFold(op, folded)) && !folded.empty())
      rewriter.replaceOp(op, folded);
  });
  share();
  holder->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != holder && isOpTriviallyDead(op))
      op->erase();
  });
}

/// Moves the ops of `holder` before it, and returns what they yielded.
static SmallVector<Value> dissolve(scf::ExecuteRegionOp holder) {
  Block &body = holder.getRegion().front();
  SmallVector<Value> results(body.getTerminator()->getOperands());
  body.getTerminator()->erase();
  IRRewriter(holder).inlineBlockBefore(&body, holder);
  return results;
}

Draft::Draft(ArrayRef<Operation *> nests) : nests(nests) {
  IRRewriter rewriter(nests.front());
  Location location = nests.front()->getLoc();
  SmallVector<Value> results;
  for (Operation *nest : nests)
    llvm::append_range(results, nest->getResults());
  holder = scf::ExecuteRegionOp::create(rewriter, location,
                                        ValueRange(results).getTypes());
  rewriter.createBlock(&holder->getRegion());
  IRMapping copies;
  for (Operation *nest : nests)
    rewriter.clone(*nest, copies);
  for (Value &result : results)
    result = copies.lookup(result);
  scf::YieldOp::create(rewriter, location, results);

  holder->walk([&](linalg::LinalgOp op) {
    rewriter.setInsertionPoint(op);
    if (op.hasPureBufferSemantics() &&
        succeeded(linalg::linalgOpToLoops(rewriter, op)))
      rewriter.eraseOp(op);
  });
  RewritePatternSet patterns(rewriter.getContext());
  populateAffineToStdConversionPatterns(patterns);
  walkAndApplyPatterns(*holder, std::move(patterns));
  holder->walk<WalkOrder::PreOrder>(giveUnitStep);
  tidy();
}

bool Draft::covers(Operation *op) {
  Operation *sibling = (*holder)->getBlock()->findAncestorOpInBlock(*op);
  return sibling == *holder || llvm::is_contained(nests, sibling);
}

void Draft::tidy() {
  holder->walk([](scf::ForOp loop) { moveLoopInvariantCode(loop); });
  // Before the first nest, a value is there for any transfer to use.
  Operation *first = nullptr;
  for (Operation &op :
       llvm::make_early_inc_range(body().without_terminator())) {
    auto isReady = [&](Value operand) {
      return operand.getParentBlock() != &body() ||
             operand.getDefiningOp()->isBeforeInBlock(first);
    };
    if (op.getNumRegions() || !isPure(&op))
      first = first ? first : &op;
    else if (first && llvm::all_of(op.getOperands(), isReady))
      op.moveBefore(first);
  }
  clean(*holder);
}

void Draft::commit(function_ref<Value(IndexWriter &)> writeCondition) {
  tidy();
  IndexWriter out(holder->getLoc(), *holder);
  OwningOpRef test = scf::ExecuteRegionOp::create(out, out.getI1Type());
  out.createBlock(&test->getRegion());
  scf::YieldOp::create(out, writeCondition(out));
  clean(*test);
  SmallVector<Value> results;
  if (matchPattern(test->getRegion().front().back().getOperand(0), m_One())) {
    results = dissolve(*holder);
  } else {
    out.setInsertionPoint(*holder);
    auto choice = scf::IfOp::create(out, holder->getResultTypes(),
                                    dissolve(*test).front());
    choice.getThenRegion().takeBody(holder->getRegion());
    // As loops of `scf`, they are not staged if the result is compiled again.
    choice.getElseRegion().takeBody(Draft(nests).holder->getRegion());
    results = choice.getResults();
  }
  ArrayRef<Value> rest = results;
  for (Operation *nest : nests) {
    nest->replaceAllUsesWith(rest.take_front(nest->getNumResults()));
    rest = rest.drop_front(nest->getNumResults());
  }
}
