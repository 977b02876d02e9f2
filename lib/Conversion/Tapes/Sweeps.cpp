#include "Conversion/Tapes/Sweeps.h"

#include "Analysis/Sizes/Iterations.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static bool isPlain(scf::ForOp loop) {
  Type type = loop.getInductionVar().getType();
  return !loop.getUnsignedCmp() &&
         (type.isIndex() || type.isInteger(32) || type.isInteger(64));
}

Value Trips::countOf(scf::ForOp loop, bool isExact) {
  Limit first = limits.of(loop.getLowerBound());
  Limit end = limits.of(loop.getUpperBound()), step = limits.of(loop.getStep());
  SmallVector<Value> parts = {first.lower, end.upper, step.lower};
  if (isExact)
    parts = {first.exact, end.exact, step.exact};
  if (!isPlain(loop) || llvm::is_contained(parts, Value()))
    return {};
  Value zero = formulas.constant(0), one = formulas.constant(1);
  for (Value &part : parts)
    if (!part.getType().isIndex())
      part = formulas.make<arith::IndexCastOp>(zero.getType(), part);
  Value stride = formulas.make<arith::MaxSIOp>(parts[2], one);
  Value span = formulas.make<arith::MaxSIOp>(
      formulas.make<arith::SubIOp>(parts[1], parts[0]), zero);
  return formulas.make<arith::DivUIOp>(
      formulas.make<arith::AddIOp>(span,
                                   formulas.make<arith::SubIOp>(stride, one)),
      stride);
}

bool Trips::areEqual(scf::ForOp a, scf::ForOp b) {
  if (!isPlain(a) || !isPlain(b))
    return false;
  if (llvm::all_of_zip(
          a->getOperands().take_front(3), b->getOperands().take_front(3),
          [](Value x, Value y) { return isEqualConstantIntOrValue(x, y); }))
    return true;
  Value count = countOf(a, /*isExact=*/true);
  return count && count == countOf(b, /*isExact=*/true);
}

using Nest = SmallVector<scf::ForOp, 2>;

/// The loops around each `Op` on `tape` within `block`. None if another op is
/// around one.
template <typename Op>
static std::optional<SmallVector<Nest>> nestsIn(Block *block, Value tape) {
  SmallVector<Nest> nests;
  for (Operation *op : tape.getUsers()) {
    if (!isa<Op>(op) || !block->findAncestorOpInBlock(*op))
      continue;
    Nest &nest = nests.emplace_back();
    for (; op->getBlock() != block; op = op->getParentOp()) {
      auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
      if (!loop)
        return std::nullopt;
      nest.push_back(loop);
    }
  }
  return nests;
}

bool Trips::areBalanced(Value tape, Block *pushing, Block *popping) {
  auto pushes = nestsIn<PushOp>(pushing, tape);
  auto pops = nestsIn<PopOp>(popping, tape);
  auto areAlike = [&](scf::ForOp a, scf::ForOp b) { return areEqual(a, b); };
  return pushes && pops &&
         std::ranges::is_permutation(
             *pushes, *pops, [&](const Nest &a, const Nest &b) {
               return std::ranges::equal(a, b, areAlike);
             });
}

Trips::Runs Trips::runsOf(Operation *op, Block *home) {
  Runs runs{formulas.constant(1)};
  for (; op->getBlock() != home; op = op->getParentOp()) {
    Region *region = op->getParentRegion();
    Operation *parent = op->getParentOp();
    if (graph.mayRepeat(op, region))
      return {};
    if (region == home->getParent())
      return {runs.most, /*isExact=*/false};
    if (!graph.isSequential(parent))
      return {};
    auto loop = dyn_cast<scf::ForOp>(parent);
    Value count = loop ? countOf(loop, /*isExact=*/true) : Value();
    runs.isExact &= bool(count);
    if (loop && !count)
      count = countOf(loop, /*isExact=*/false);
    if (!isRepetitive(*region))
      continue;
    if (std::optional<int64_t> most = maxIterationsOf(*region, limits);
        most && !count)
      count = formulas.constant(*most);
    if (!count)
      return {};
    runs.most = formulas.make<arith::MulIOp>(runs.most, count);
  }
  return runs;
}

static bool hasOnly(Operation *loop, Value tape, bool pushes) {
  return llvm::all_of(tape.getUsers(), [&](Operation *user) {
    return !loop->isAncestor(user) || isa<PushOp>(user) == pushes;
  });
}

/// The loop that undoes `forward` on `tape`, or else null and the cause in
/// `sweep`.
static scf::ForOp reverseOf(Value tape, Sweep &sweep, Trips &trips) {
  scf::ForOp forward = sweep.forward;
  auto refuse = [&](Operation *op, StringRef reason) {
    sweep.obstacle = op;
    sweep.reason = reason;
    return scf::ForOp();
  };
  Operation *next = nullptr;
  for (Operation *user : tape.getUsers()) {
    if (!isa<PushOp, PopOp>(user) || !isDirect(tape))
      return refuse(user, "its tape is passed on");
    if (isa<PopOp>(user) && forward->isAncestor(user))
      return refuse(user, "it pops what was there before");
    Operation *op = forward->getBlock()->findAncestorOpInBlock(*user);
    if (op && forward->isBeforeInBlock(op) &&
        (!next || op->isBeforeInBlock(next)))
      next = op;
  }
  auto reverse = dyn_cast_if_present<scf::ForOp>(next);
  if (!reverse || !hasOnly(reverse, tape, /*pushes=*/false) ||
      !trips.areEqual(forward, reverse))
    return refuse(
        next ? next : tape.getDefiningOp(),
        "what uses its tape next is no loop beside it that only pops, "
        "with as many iterations");
  if (!trips.areBalanced(tape, forward.getBody(), reverse.getBody()))
    return refuse(reverse, "an iteration may not pop as many values as one of "
                           "its own pushes");
  return reverse;
}

SmallVector<Sweep> tape::findSweeps(Trips &trips) {
  SmallVector<Sweep> sweeps;
  for (Operation *op : trips.graph.ops()) {
    auto loop = dyn_cast<scf::ForOp>(op);
    if (!loop)
      continue;
    SetVector<Value> tapes;
    loop.walk([&](PushOp push) {
      if (loop.isDefinedOutsideOfLoop(push.getTape()))
        tapes.insert(push.getTape());
    });
    if (tapes.empty())
      continue;
    Sweep &sweep = sweeps.emplace_back();
    sweep.forward = loop;
    for (Value tape : tapes) {
      scf::ForOp reverse = reverseOf(tape, sweep, trips);
      if (!reverse || (sweep.reverse && sweep.reverse != reverse))
        continue;
      sweep.reverse = reverse;
      sweep.tapes.push_back(tape);
    }
    if (sweep.reverse)
      sweep.obstacle = nullptr;
  }
  return sweeps;
}

static Value asIndex(Writer &writer, Value number) {
  return getValueOrCreateCastToIndexLike(writer, writer.getLoc(),
                                         writer.getIndexType(), number);
}

Value tape::writeCount(scf::ForOp loop) {
  Writer writer(loop);
  Value first = asIndex(writer, loop.getLowerBound());
  Value step = asIndex(writer, loop.getStep());
  Value end = writer.greatest(asIndex(writer, loop.getUpperBound()), first);
  Value span = writer.subtract(end, first);
  return writer.createOrFold<arith::DivUIOp>(
      writer.add(span, writer.subtract(step, writer.index(1))), step);
}

Value tape::writeNumber(Writer &writer, scf::ForOp loop) {
  Value variable = asIndex(writer, loop.getInductionVar());
  Value span = writer.subtract(variable, asIndex(writer, loop.getLowerBound()));
  return writer.createOrFold<arith::DivUIOp>(span,
                                             asIndex(writer, loop.getStep()));
}

Value tape::writeVariable(Writer &writer, scf::ForOp loop, Value number) {
  Value given = getValueOrCreateCastToIndexLike(
      writer, writer.getLoc(), loop.getInductionVar().getType(), number);
  return writer.add(writer.multiply(given, loop.getStep()),
                    loop.getLowerBound());
}
