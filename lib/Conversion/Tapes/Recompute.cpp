// A value that a few cheap ops make from the induction variable, from what the
// loop does not change and from other taped values needs no tape of its own.

#include "Conversion/Tapes/Sweeps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

constexpr size_t maxOps = 8;

namespace {
/// The one push of a tape in the forward loop's body, and its one pop.
struct Pair {
  PushOp push;
  PopOp pop;
};
} // namespace

static std::optional<Pair> pairOf(Value tape, Sweep sweep) {
  Pair pair;
  for (Operation *user : tape.getUsers()) {
    if (user->getBlock() == sweep.forward.getBody() && !pair.push)
      pair.push = cast<PushOp>(user);
    else if (user->getBlock() == sweep.reverse.getBody() && !pair.pop)
      pair.pop = cast<PopOp>(user);
    else
      return std::nullopt;
  }
  return pair;
}

static bool isCheap(Operation *op) {
  // With fast-math flags, two copies of an op may give different bits.
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  if (fast && fast.getFastMathFlagsAttr() &&
      fast.getFastMathFlagsAttr().getValue() != arith::FastMathFlags::none)
    return false;
  return isa_and_nonnull<arith::ArithDialect>(op->getDialect()) &&
         !isa<arith::DivFOp, arith::RemFOp>(op) && isMemoryEffectFree(op) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

/// Adds the ops that make `value` to `slice`, each after its operands.
static bool findSlice(Value value, scf::ForOp loop,
                      const DenseMap<Value, PopOp> &taped,
                      SetVector<Operation *> &slice, size_t depth = 0) {
  if (loop.isDefinedOutsideOfLoop(value) || value == loop.getInductionVar() ||
      taped.contains(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || depth == maxOps || !isCheap(op) ||
      !llvm::all_of(op->getOperands(), [&](Value operand) {
        return findSlice(operand, loop, taped, slice, depth + 1);
      }))
    return false;
  slice.insert(op);
  return slice.size() <= maxOps;
}

static void recompute(Sweep sweep) {
  SmallVector<Pair> pairs;
  for (Value tape : sweep.tapes)
    if (std::optional<Pair> pair = pairOf(tape, sweep))
      pairs.push_back(*pair);
  // A value then comes after those that it is made of.
  auto isMadeFirst = [&](Pair a, Pair b) {
    Operation *first = a.push.getValue().getDefiningOp();
    Operation *second = b.push.getValue().getDefiningOp();
    Block *body = sweep.forward.getBody();
    bool isInner = first && first->getBlock() == body;
    bool isOtherInner = second && second->getBlock() == body;
    if (isInner != isOtherInner)
      return isOtherInner;
    return isInner && first != second ? first->isBeforeInBlock(second)
                                      : a.push->isBeforeInBlock(b.push);
  };
  llvm::sort(pairs, isMadeFirst);

  DenseMap<Value, PopOp> taped;
  for (auto [push, pop] : pairs) {
    Value value = push.getValue();
    SetVector<Operation *> slice;
    if (!findSlice(value, sweep.forward, taped, slice)) {
      pop->moveBefore(&sweep.reverse.getBody()->front());
      taped[value] = pop;
      continue;
    }
    Value count = writeCount(sweep.forward);
    Writer writer(pop);
    Value last = writer.subtract(count, writer.index(1));
    Value number = writer.subtract(last, writeNumber(writer, sweep.reverse));
    IRMapping mapping;
    mapping.map(sweep.forward.getInductionVar(),
                writeVariable(writer, sweep.forward, number));
    for (auto [pushed, popped] : taped)
      mapping.map(pushed, popped.getResult());
    for (Operation *op : slice)
      writer.clone(*op, mapping);
    Operation *create = push.getTape().getDefiningOp();
    pop.replaceAllUsesWith(mapping.lookupOrDefault(value));
    pop.erase();
    push.erase();
    create->erase();
  }
}

void tape::recomputeCheapValues(FunctionOpInterface function) {
  SmallVector<Sweep> sweeps;
  {
    Trips trips(function);
    sweeps = findSweeps(trips);
  }
  // A tape that several sweeps use has no one pair.
  DenseMap<Value, int> sweepsOf;
  for (const Sweep &sweep : sweeps)
    for (Value tape : sweep.tapes)
      ++sweepsOf[tape];
  for (Sweep &sweep : sweeps) {
    llvm::erase_if(sweep.tapes, [&](Value tape) { return sweepsOf[tape] > 1; });
    if (!sweep.tapes.empty())
      recompute(sweep);
  }
}
