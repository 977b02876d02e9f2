#include "Conversion/Sequences/Lengths.h"

#include "Analysis/Sizes/SymbolicSizes.h"
#include "Analysis/Sizes/TripCounts.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

namespace {
/// The length of the container that an op makes is at most `added` more than
/// that of `from`, or than 0 if that is null.
struct LengthChange {
  Value from;
  int64_t added = 0;
};
using LengthChanges = DenseMap<Operation *, LengthChange>;
} // namespace

static LengthChange lengthChangeOf(Operation *op,
                                   const DenseSet<Value> &containers,
                                   SizeAnalysis &sizes,
                                   SymbolicSizes &symbolic) {
  if (auto insert = dyn_cast<InsertOp>(op))
    return {insert.getSeq(), 1};
  if (auto erase = dyn_cast<EraseOp>(op))
    return {erase.getSeq(), -1};
  if (auto from = dyn_cast<FromTableOp>(op))
    return {Value(), saturatingMaximumOf({from.getTable(), 0}, sizes)};
  auto slots = dyn_cast<SlotsOp>(op);
  if (!slots)
    return {};
  // A program on memrefs inserts by making slots for one more.
  if (auto sum = symbolic.asSymbolPlusConstant(slots.getLength())) {
    auto [symbol, added] = *sum;
    auto length = symbol.value.getDefiningOp<LengthOp>();
    if (length && containers.contains(length.getSeq()) && -unbounded < added &&
        added < unbounded)
      return {length.getSeq(), added};
  }
  return {Value(), saturatingMaximumOf(slots.getLength(), sizes)};
}

/// The greatest length on any path through `changes`, by relaxation. It is
/// unbounded if some cycle adds more than it erases.
static int64_t longestPathLength(const ContainerClass &aliasClass,
                                 const LengthChanges &changes) {
  constexpr int maxRounds = 32;
  DenseMap<Value, int64_t> lengths;
  int64_t longest = 0;
  for (int round = 0; round < maxRounds && longest < unbounded; ++round) {
    bool grew = false;
    for (Value container : aliasClass.containers) {
      LengthChange change = changes.lookup(container.getDefiningOp());
      int64_t length = std::max<int64_t>(
          0, saturatingAdd(lengths.lookup(change.from), change.added));
      for (Value from : aliasClass.incoming.lookup(container))
        length = std::max(length, lengths.lookup(from));
      grew |= std::exchange(lengths[container], length) != length;
      longest = std::max(longest, length);
    }
    if (!grew)
      return longest;
  }
  return unbounded;
}

// There are two bounds: the longest path, and the longest start plus all that
// can ever be added.
LengthBound sequence::boundLength(const ContainerClass &aliasClass,
                                  Block *scope, const FlowGraph &graph,
                                  SizeAnalysis &sizes) {
  DenseSet<Value> containers(llvm::from_range, aliasClass.containers);
  SymbolicSizes symbolic(graph.function().getContext());
  LengthChanges changes;
  LengthBound bound;
  int64_t initial = 0, added = 0;
  for (Operation *op : aliasClass.ops) {
    LengthChange change = lengthChangeOf(op, containers, sizes, symbolic);
    changes[op] = change;
    if (!change.from) {
      initial = std::max(initial, change.added);
    } else if (change.added > 0) {
      int64_t runs =
          constantMaxExecutionsOf(op, scope, graph, sizes).value_or(unbounded);
      added = saturatingAdd(added, saturatingMultiply(change.added, runs));
    }
    if (!bound.cause && saturatingAdd(initial, added) == unbounded)
      bound.cause = op;
  }
  bound.length = std::min(saturatingAdd(initial, added),
                          longestPathLength(aliasClass, changes));
  bound.startsEmpty = initial == 0;
  return bound;
}
