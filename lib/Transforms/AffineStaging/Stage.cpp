#include "Transforms/AffineStaging/Stage.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Transforms/AffineStaging/Decide.h"
#include "Transforms/AffineStaging/Distribute.h"
#include "Transforms/AffineStaging/Overlaps.h"
#include "Transforms/AffineStaging/Remarks.h"
#include "Transforms/AffineStaging/Rewrite.h"
#include "Transforms/AffineStaging/Runs.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

constexpr int64_t maxCapacity = int64_t(1) << 40;
/// Loops are split only to lower the cost to this share.
constexpr double worthSplitting = 0.98;

namespace {
/// One form of a run, and the best way to stage that.
struct Candidate {
  Candidate(const Run &run, Provenance &provenance,
            SymbolTableCollection &symbols)
      : draft(run.nests), ceilings(run.ceilings), provenance(provenance),
        symbols(symbols) {
    analyse();
  }

  void analyse() {
    nest.emplace(draft, ceilings, symbols);
    guard = separateArrays(*nest, ceilings, provenance);
    decider.emplace(*nest);
  }

  /// From the innermost loops out. Says whether it split any.
  bool distribute() {
    if (storeAccumulators(*nest))
      analyse();
    size_t depth = 0;
    for (const staging::Access &access : nest->accesses)
      depth = std::max(depth, access.loops.size());
    bool isChanged = false;
    while (depth--) {
      if (!staging::distribute(*nest, depth))
        continue;
      isChanged = true;
      analyse();
    }
    return isChanged;
  }

  Draft draft;
  const Ceilings &ceilings;
  Provenance &provenance;
  SymbolTableCollection &symbols;
  std::optional<Nest> nest;
  Guard guard;
  std::optional<Decider> decider;
  Decision decision;
};
} // namespace

/// None if no room would do.
static std::optional<int64_t> leastRoom(Decider &decider, Room room) {
  auto suffices = [&](int64_t bytes) {
    return !decider.decide({bytes, room.alignment}).isEmpty();
  };
  if (!suffices(maxCapacity))
    return std::nullopt;
  int64_t low = room.bytes, high = room.taken(room.bytes + 1);
  for (; !suffices(high); high = std::min(2 * high, maxCapacity))
    low = high;
  while (high - low > room.alignment) {
    int64_t middle = room.taken(low + (high - low) / 2);
    if (middle >= high)
      break;
    (suffices(middle) ? high : low) = middle;
  }
  return high;
}

std::optional<Shortfall> berth::stage(ModuleOp module, const Policy &policy,
                                      int64_t capacity) {
  Program program(module);
  Provenance provenance(program);
  SymbolTableCollection &symbols = program.symbolTables();
  std::vector<Run> runs = findRuns(program, capacity);
  // The model of the program refers to these, so they stay to the end.
  SmallVector<Operation *> replaced;
  std::optional<Shortfall> shortfall;
  for (const Run &run : runs) {
    Candidate whole(run, provenance, symbols), split(run, provenance, symbols);
    Room room{std::clamp<int64_t>(capacity, 0, maxCapacity),
              policy.alignmentIn(scratchpadSpace(module.getContext()))};
    DataLayout layout = DataLayout::closest(run.nests.front());
    SmallVector<Type> types{Builder(module).getI32Type()};
    for (const Array &array : whole.nest->arrays)
      types.push_back(array.type.getElementType());
    for (Type type : types)
      if (std::optional<ElementLayout> element = elementLayout(type, layout))
        room.alignment = std::max(room.alignment, element->alignment);

    Candidate *best = &whole;
    whole.decision = whole.decider->decide(room);
    if (split.distribute()) {
      split.decision = split.decider->decide(room);
      if (split.decision.cost < worthSplitting * whole.decision.cost)
        best = &split;
    }
    remarkOnSlowAccesses(*best->nest, best->decision);
    if (best->decision.isEmpty()) {
      if (auto bytes =
              replaced.empty() ? leastRoom(*whole.decider, room) : std::nullopt;
          bytes && (!shortfall || *bytes < shortfall->bytes))
        shortfall = {run.nests.front()->getLoc(), *bytes};
      continue;
    }
    llvm::append_range(replaced, run.nests);
    if (!best->guard.isEmpty())
      emitRemark(run.nests.front()->getLoc())
          << "this '" << run.nests.front()->getName()
          << "' stays in slow memory "
          << "whenever its arrays overlap, which is tested as it starts";
    rewrite(*best->nest, best->decision, policy);
    best->draft.commit(
        [&](IndexWriter &out) { return best->guard.write(out); });
  }
  for (Operation *nest : llvm::reverse(replaced))
    nest->erase();
  return replaced.empty() ? shortfall : std::nullopt;
}
