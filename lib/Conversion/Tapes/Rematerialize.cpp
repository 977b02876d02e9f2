#include "Conversion/Tapes/Rematerialize.h"

#include "Analysis/Labels.h"
#include "Conversion/Sequences/Runtime/ContainerWriter.h"
#include "Support/Quantities.h"
#include "Target/CostModel.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

constexpr size_t maxRematerializedOps = 8;

void SweepRematerialization::print(raw_ostream &out) const {
  for (const TapedValue &value : values) {
    out << "  the value of " << labelOf(value.push);
    if (value.slice)
      out << " is rematerialized by " << countText(value.slice->size(), "op")
          << '\n';
    else
      out << " stays on its tape\n";
  }
}

SmallVector<Sweep> tape::findDisjointSweeps(FunctionOpInterface function) {
  SizeAnalysis sizes(function);
  SmallVector<Sweep> sweeps = findSweeps(function, sizes);
  DenseMap<Value, int> numSweeps;
  for (const Sweep &sweep : sweeps)
    for (Value tape : sweep.tapes)
      ++numSweeps[tape];
  for (Sweep &sweep : sweeps)
    llvm::erase_if(sweep.tapes,
                   [&](Value tape) { return numSweeps[tape] > 1; });
  return sweeps;
}

/// The only push and the only pop of `tape`, if they are directly in the bodies
/// of the two loops.
static std::optional<SweepRematerialization::TapedValue>
tapedValueOf(Value tape, Sweep sweep) {
  SweepRematerialization::TapedValue value;
  for (Operation *user : tape.getUsers()) {
    if (user->getBlock() == sweep.forward.getBody() && !value.push)
      value.push = cast<PushOp>(user);
    else if (user->getBlock() == sweep.reverse.getBody() && !value.pop)
      value.pop = cast<PopOp>(user);
    else
      return std::nullopt;
  }
  return value;
}

static bool canRematerialize(Operation *op) {
  // With fast-math flags, two copies of an op may give different bits.
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  if (fast && fast.getFastMathFlagsAttr() &&
      fast.getFastMathFlagsAttr().getValue() != arith::FastMathFlags::none)
    return false;
  return isCheapToRecompute(op) && isMemoryEffectFree(op) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

/// Adds the ops that make `value` to `slice`, each after its operands. Returns
/// false if one of them is not cheap, or there are too many.
static bool findSlice(Value value, scf::ForOp loop,
                      const DenseSet<Value> &taped,
                      SetVector<Operation *> &slice, size_t depth = 0) {
  if (loop.isDefinedOutsideOfLoop(value) || value == loop.getInductionVar() ||
      taped.contains(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || depth == maxRematerializedOps || !canRematerialize(op))
    return false;
  for (Value operand : op->getOperands())
    if (!findSlice(operand, loop, taped, slice, depth + 1))
      return false;
  slice.insert(op);
  return slice.size() <= maxRematerializedOps;
}

/// Whether the value of `a` is defined before that of `b`. Values that the body
/// does not compute come first, in the order of their pushes.
static bool isDefinedFirst(PushOp a, PushOp b) {
  auto definitionOf = [](PushOp push) {
    Operation *op = push.getValue().getDefiningOp();
    return op && op->getBlock() == push->getBlock() ? op : nullptr;
  };
  Operation *first = definitionOf(a), *second = definitionOf(b);
  if (first == second)
    return a->isBeforeInBlock(b);
  return !first || (second && first->isBeforeInBlock(second));
}

SweepRematerialization tape::decideRematerialization(const Sweep &sweep) {
  SweepRematerialization decision{sweep.forward, sweep.reverse, {}};
  for (Value tape : sweep.tapes)
    if (auto value = tapedValueOf(tape, sweep))
      decision.values.push_back(*value);
  llvm::sort(decision.values, [](const auto &a, const auto &b) {
    return isDefinedFirst(a.push, b.push);
  });
  DenseSet<Value> taped;
  for (SweepRematerialization::TapedValue &value : decision.values) {
    SetVector<Operation *> slice;
    if (findSlice(value.push.getValue(), sweep.forward, taped, slice))
      value.slice.emplace(slice.getArrayRef());
    else
      taped.insert(value.push.getValue());
  }
  return decision;
}

void tape::rematerialize(const SweepRematerialization &decision) {
  scf::ForOp forward = decision.forward, reverse = decision.reverse;
  IRMapping popped;
  for (auto [push, pop, slice] : decision.values) {
    if (!slice) {
      // From there it dominates every slice that may need it.
      pop->moveBefore(&reverse.getBody()->front());
      popped.map(push.getValue(), pop.getResult());
      continue;
    }
    Value count = sequence::ContainerWriter(forward).tripCountOf(forward);
    sequence::ContainerWriter writer(pop);
    Value last = writer.subtract(count, writer.index(1));
    Value iteration = writer.subtract(last, writer.iterationNumberOf(reverse));
    IRMapping mapping = popped;
    mapping.map(forward.getInductionVar(),
                writer.inductionValueAt(forward, iteration));
    for (Operation *op : *slice)
      writer.clone(*op, mapping);
    Operation *create = push.getTape().getDefiningOp();
    pop.replaceAllUsesWith(mapping.lookupOrDefault(push.getValue()));
    pop.erase();
    push.erase();
    create->erase();
  }
}
