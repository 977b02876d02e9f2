// Checks the ops that give each instance of a buffer its own bytes: a choice
// among slots, or a slice for each iteration.

#include "Dialect/Marks.h"
#include "Verify/Checks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

namespace {
/// A chain of selects that takes the first slot which none of some live values
/// has. With more slots than such values, there is one.
struct SlotSelection {
  Operation *op;
  SmallVector<Value> slots;
  AvoidedValues avoided;
  /// The first op of the choice, at which all those values are still live.
  Operation *start;
};
} // namespace

/// Matches `condition` as "none of `avoided` has `slot`", adds those, and moves
/// `start` back to the first op of the test. Returns whether it matches.
static bool matchAvoided(Value condition, Value slot, AvoidedValues &avoided,
                         Operation *&start) {
  if (auto both = condition.getDefiningOp<arith::AndIOp>())
    return matchAvoided(both.getLhs(), slot, avoided, start) &&
           matchAvoided(both.getRhs(), slot, avoided, start);
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  if (!test)
    return false;
  bool byRange = test.getPredicate() == arith::CmpIPredicate::uge;
  Operation *pair = byRange ? test.getLhs().getDefiningOp<arith::SubIOp>()
                            : test.getOperation();
  if (!pair || (!byRange && test.getPredicate() != arith::CmpIPredicate::ne))
    return false;
  auto other = pair->getOperand(0)
                   .getDefiningOp<memref::ExtractAlignedPointerAsIndexOp>();
  auto mine = pair->getOperand(1)
                  .getDefiningOp<memref::ExtractAlignedPointerAsIndexOp>();
  if (!other || !mine || mine.getSource() != slot ||
      other->getBlock() != start->getBlock())
    return false;
  avoided.push_back({other.getSource(), byRange});
  if (other->isBeforeInBlock(start))
    start = other;
  return true;
}

static std::optional<SlotSelection> readChoice(Operation *op) {
  SlotSelection choice{op, {}, {}, op};
  Value value = isa<memref::CastOp, memref::ReinterpretCastOp>(op)
                    ? op->getOperand(0)
                    : op->getResult(0);
  while (auto select = value.getDefiningOp<arith::SelectOp>()) {
    AvoidedValues avoided;
    if (!matchAvoided(select.getCondition(), select.getTrueValue(), avoided,
                      choice.start) ||
        (!choice.slots.empty() && avoided != choice.avoided))
      return std::nullopt;
    choice.avoided = avoided;
    choice.slots.push_back(select.getTrueValue());
    value = select.getFalseValue();
  }
  choice.slots.push_back(value);
  return value == op->getResult(0) ? std::nullopt : std::optional(choice);
}

static void checkChoices(ArrayRef<Operation *> ops, const ControlFlow &control,
                         const UseModel &uses, Findings &findings) {
  std::vector<SlotSelection> choices;
  DenseMap<Value, size_t> firstChoosers;
  llvm::IntEqClasses sharing(ops.size());
  for (Operation *op : ops) {
    std::optional<SlotSelection> choice = readChoice(op);
    if (!choice) {
      findings.add(false, op->getLoc(),
                   "this is no choice of a slot that can be followed");
      continue;
    }
    if (DenseSet<Value>(choice->slots.begin(), choice->slots.end()).size() <=
        choice->avoided.size())
      findings.add(true, op->getLoc(),
                   "this buffer may find each of its slots taken");
    for (Value slot : choice->slots)
      sharing.join(
          firstChoosers.try_emplace(slot, choices.size()).first->second,
          choices.size());
    choices.push_back(std::move(*choice));
  }
  llvm::MapVector<unsigned, SmallVector<const SlotSelection *>> groups;
  for (auto [index, choice] : llvm::enumerate(choices))
    groups[sharing.findLeader(index)].push_back(&choice);
  for (ArrayRef<const SlotSelection *> group :
       llvm::make_second_range(groups)) {
    SlotChoices slotChoices;
    SmallVector<TraceSource> sources;
    for (const SlotSelection *choice : group) {
      slotChoices.try_emplace(choice->start, &choice->avoided);
      sources.push_back(
          {TraceSource::Kind::Chosen, choice->op->getResult(0), &slotChoices});
    }
    reportViolations(trace(sources, control, uses), /*lenient=*/false,
                     findings);
  }
}

/// Returns the values that a loop's variable takes, or none if they are not few
/// and known.
static std::optional<SmallVector<int64_t>> valuesOf(Value variable) {
  constexpr size_t maxValues = 1024;
  Operation *op = variable.getParentBlock()->getParentOp();
  unsigned number = cast<BlockArgument>(variable).getArgNumber();
  std::optional<int64_t> first, end, step;
  if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    AffineMap lower = loop.getLowerBoundMap(number),
              upper = loop.getUpperBoundMap(number);
    if (!lower.isSingleConstant() || !upper.isSingleConstant())
      return std::nullopt;
    first = lower.getSingleConstantResult();
    end = upper.getSingleConstantResult();
    step = loop.getSteps()[number];
  } else if (auto loop = dyn_cast<LoopLikeOpInterface>(op)) {
    auto constantOf = [&](std::optional<SmallVector<OpFoldResult>> all) {
      return all && number < all->size() ? getConstantIntValue((*all)[number])
                                         : std::nullopt;
    };
    first = constantOf(loop.getLoopLowerBounds());
    end = constantOf(loop.getLoopUpperBounds());
    step = constantOf(loop.getLoopSteps());
  }
  if (!first || !end || !step || *step <= 0)
    return std::nullopt;
  SmallVector<int64_t> values;
  for (int64_t value = *first; value < *end && values.size() <= maxValues;) {
    values.push_back(value);
    if (llvm::AddOverflow(value, *step, value))
      break;
  }
  return values.size() <= maxValues ? std::optional(values) : std::nullopt;
}

/// The value of each loop variable.
using LoopIteration = llvm::SmallMapVector<Value, int64_t, 4>;

/// Returns what `value` is in `iteration`. A variable that `iteration` lacks is
/// added to it, as 0.
static std::optional<uint64_t> evaluate(Value value, LoopIteration &iteration,
                                        unsigned depth = 64) {
  if (std::optional<int64_t> number = getConstantIntValue(value))
    return *number;
  Operation *op = value.getDefiningOp();
  if (!op)
    return iteration[value];
  if (!depth ||
      !isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::DivUIOp>(op))
    return std::nullopt;
  std::optional<uint64_t> a = evaluate(op->getOperand(0), iteration, depth - 1);
  std::optional<uint64_t> b =
      a ? evaluate(op->getOperand(1), iteration, depth - 1) : a;
  if (!b || (isa<arith::DivUIOp>(op) && !*b))
    return std::nullopt;
  return isa<arith::AddIOp>(op)   ? *a + *b
         : isa<arith::SubIOp>(op) ? *a - *b
         : isa<arith::MulIOp>(op) ? *a * *b
                                  : *a / *b;
}

/// Returns the offset of `slice` in each iteration that may have an instance of
/// its own.
static std::optional<SmallVector<uint64_t>> offsetsOf(memref::ViewOp slice) {
  constexpr size_t maxIterations = 4096;
  LoopIteration variables;
  if (!evaluate(slice.getByteShift(), variables))
    return std::nullopt;
  for (Operation *op = slice;
       op->getParentRegion() != slice.getSource().getParentRegion();) {
    Block *body = op->getBlock();
    op = op->getParentOp();
    if (ControlFlow::isOrdered(op))
      continue;
    if (!isa<LoopLikeOpInterface>(op))
      return std::nullopt;
    for (Value variable : body->getArguments())
      variables.try_emplace(variable);
  }

  SmallVector<LoopIteration> iterations(1);
  for (Value variable : llvm::make_first_range(variables)) {
    std::optional<SmallVector<int64_t>> values = valuesOf(variable);
    if (!values || values->size() * iterations.size() > maxIterations)
      return std::nullopt;
    for (const LoopIteration &sofar : std::exchange(iterations, {}))
      for (int64_t value : *values)
        iterations.emplace_back(sofar)[variable] = value;
  }
  SmallVector<uint64_t> offsets;
  for (LoopIteration &iteration : iterations)
    offsets.push_back(
        evaluate(slice.getByteShift(), iteration).value_or(UINT64_MAX));
  llvm::sort(offsets);
  return offsets;
}

static void checkSlice(memref::ViewOp slice, Findings &findings) {
  CheckedBuffer buffer = measure(slice, OffsetProver(), /*bounded=*/true);
  std::optional<SmallVector<uint64_t>> offsets = offsetsOf(slice);
  MemRefType whole = slice.getSource().getType();
  if (!offsets || !buffer.bytes || !whole.hasStaticShape())
    return findings.add(false, slice.getLoc(),
                        "the slices of this buffer cannot be listed");
  uint64_t free = 0;
  for (uint64_t offset : *offsets) {
    StringRef fault;
    uint64_t end = llvm::SaturatingAdd<uint64_t>(offset, *buffer.bytes);
    if (offset < std::exchange(free, end))
      fault = " overlap";
    else if (end > uint64_t(whole.getNumElements()))
      fault = " pass its end";
    else if (offset % buffer.alignment)
      fault = " are misaligned";
    if (!fault.empty())
      return findings.add(true, slice.getLoc(),
                          "the slices that the iterations take of " +
                              nameOf(slice.getSource()) + fault);
  }
}

void verify::checkInstances(const ControlFlow &control, const UseModel &uses,
                            Findings &findings) {
  SmallVector<Operation *> choices;
  control.function().walk([&](Operation *op) {
    if (!marks::instance.isOn(op) || op->getNumResults() != 1 ||
        !isMemRef(op->getResult(0)))
      return;
    if (auto slice = dyn_cast<memref::ViewOp>(op))
      checkSlice(slice, findings);
    else
      choices.push_back(op);
  });
  checkChoices(choices, control, uses, findings);
}
