#include "Verify/OffsetProver.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace berth::verify;

static std::optional<uint64_t> naturalOf(Value value) {
  std::optional<int64_t> number = getConstantIntValue(value);
  return number && *number >= 0 ? std::optional<uint64_t>(*number)
                                : std::nullopt;
}

/// Returns `x`, if `value` is `(x + a - 1) & -a` for a power of two.
static Value beforeRounding(Value value) {
  auto mask = value.getDefiningOp<arith::AndIOp>();
  auto sum = mask ? mask.getLhs().getDefiningOp<arith::AddIOp>() : nullptr;
  std::optional<uint64_t> excess = sum ? naturalOf(sum.getRhs()) : std::nullopt;
  return excess && llvm::isPowerOf2_64(*excess + 1) &&
                 isConstantIntValue(mask.getRhs(), int64_t(~*excess))
             ? sum.getLhs()
             : Value();
}

SmallVector<Value, 2> OffsetProver::asserted(Value value, unsigned side,
                                             Operation *op) const {
  SmallVector<Value, 2> others;
  for (OpOperand &use : value.getUses()) {
    auto test = dyn_cast<arith::CmpIOp>(use.getOwner());
    if (test && use.getOperandNumber() == side &&
        test.getPredicate() == arith::CmpIPredicate::sle &&
        llvm::any_of(test->getUsers(), [&](Operation *user) {
          return isa<cf::AssertOp>(user) &&
                 dominance.properlyDominates(user, op);
        }))
      others.push_back(test->getOperand(1 - side));
  }
  return others;
}

SmallVector<Value, 2> OffsetProver::assertedAbove(Value value,
                                                  Operation *op) const {
  return asserted(value, 0, op);
}

SmallVector<Value, 2> OffsetProver::assertedBelow(Value value,
                                                  Operation *op) const {
  return asserted(value, 1, op);
}

namespace {
/// A constant times some values that are not taken apart.
struct SizeProduct {
  uint64_t factor = 1;
  SmallVector<const void *, 4> atoms;

  void multiply(Value value) {
    // Squares of squares would take exponential time to spell out.
    constexpr size_t maxSteps = 64;
    SmallVector<Value> work = {value};
    for (size_t steps = 0; !work.empty(); ++steps) {
      Value next = work.pop_back_val();
      Operation *op = steps < maxSteps ? next.getDefiningOp() : nullptr;
      if (std::optional<uint64_t> number = naturalOf(next))
        factor = llvm::SaturatingMultiply(factor, *number);
      else if (isa_and_nonnull<arith::MulIOp>(op))
        llvm::append_range(work, op->getOperands());
      else if (isa_and_nonnull<arith::MaxSIOp>(op) &&
               isZeroInteger(op->getOperand(1)))
        work.push_back(op->getOperand(0));
      else
        atoms.push_back(next.getAsOpaquePointer());
    }
    llvm::sort(atoms);
  }
};
} // namespace

/// Whether `sofar` times `dimensions` is surely at most `room`. It tries each
/// bound of each dimension.
static bool isAtMost(const SizeProduct &sofar,
                     ArrayRef<SmallVector<Value, 2>> dimensions,
                     const SizeProduct &room) {
  if (!sofar.factor || dimensions.empty())
    return !sofar.factor ||
           (sofar.atoms == room.atoms && sofar.factor <= room.factor);
  return llvm::any_of(dimensions.front(), [&](Value bound) {
    SizeProduct more = sofar;
    more.multiply(bound);
    return std::includes(room.atoms.begin(), room.atoms.end(),
                         more.atoms.begin(), more.atoms.end()) &&
           isAtMost(more, dimensions.drop_front(), room);
  });
}

/// Whether `room` is surely at least `taken` plus `size`.
static bool covers(Value room, const SymbolicSize &size, uint64_t taken = 0) {
  Value unrounded = beforeRounding(room);
  SizeProduct product;
  product.multiply(unrounded ? unrounded : room);
  if (taken && (!product.atoms.empty() || product.factor < taken))
    return false;
  product.factor -= taken;
  return isAtMost({size.factor, {}}, size.dimensions, product);
}

bool OffsetProver::endsBy(Value offset, const SymbolicSize &size, Value limit) {
  std::optional<uint64_t> start = naturalOf(offset);
  auto isOffset = [&](Value value) {
    return value == offset || (start && naturalOf(value) >= start);
  };
  // Each of these is at most the limit.
  SetVector<Value> lower;
  lower.insert(limit);
  for (size_t i = 0; i < lower.size(); ++i) {
    Value value = lower[i];
    Operation *op = value.getDefiningOp();
    if ((start && covers(value, size, *start)) ||
        (!size.factor && value == offset))
      return true;
    if (isa_and_nonnull<arith::AddIOp>(op))
      for (unsigned side : {0, 1})
        if (isOffset(op->getOperand(side)) &&
            covers(op->getOperand(1 - side), size))
          return true;
    if (Value unrounded = beforeRounding(value))
      lower.insert(unrounded);
    else if (isa_and_nonnull<arith::AddIOp, arith::MaxUIOp>(op) &&
             getConstantIntValue(op->getOperand(1)).value_or(0) >= 0)
      lower.insert_range(op->getOperands());
  }
  return false;
}

OffsetProver::OffsetFacts OffsetProver::factsOf(Value root) {
  constexpr uint64_t sampleSize = 1009;
  SmallVector<Value> work = {root};
  while (!work.empty()) {
    Value value = work.back(), unrounded = beforeRounding(value);
    Operation *op = value.getDefiningOp();
    SmallVector<Value, 2> inputs;
    if (unrounded)
      inputs = {unrounded, op->getOperand(1)};
    else if (isa_and_nonnull<arith::AddIOp, arith::MulIOp, arith::MaxUIOp>(op))
      inputs = op->getOperands();
    // Unreachable code may compute a value from itself.
    if (known.try_emplace(value).second && !inputs.empty()) {
      llvm::copy_if(inputs, std::back_inserter(work),
                    [&](Value input) { return !known.contains(input); });
      continue;
    }
    work.pop_back();
    if (inputs.empty()) {
      std::optional<int64_t> number = getConstantIntValue(value);
      known[value] = {number ? unsigned(llvm::countr_zero(uint64_t(*number)))
                             : 0,
                      number && *number >= 0 ? uint64_t(*number) : sampleSize};
      continue;
    }
    OffsetFacts a = known.lookup(inputs[0]), b = known.lookup(inputs[1]);
    if (unrounded)
      known[value] = {std::max(a.alignment, b.alignment), a.sample};
    else if (isa<arith::MulIOp>(op))
      known[value] = {std::min(a.alignment + b.alignment, 64U),
                      llvm::SaturatingMultiply(a.sample, b.sample)};
    else
      known[value] = {std::min(a.alignment, b.alignment),
                      isa<arith::AddIOp>(op)
                          ? llvm::SaturatingAdd(a.sample, b.sample)
                          : std::max(a.sample, b.sample)};
  }
  return known.lookup(root);
}

unsigned OffsetProver::alignmentOf(Value value) {
  return factsOf(value).alignment;
}

uint64_t OffsetProver::sampleOf(Value value) { return factsOf(value).sample; }
