// Decides which buffers go in an arena, which we free, and which we must leave
// alone. Each starts with the best fate that it could have by itself; sharing a
// value or a free with another buffer can only worsen it, so the rounds end.

#include "Analysis/Sizes.h"
#include "Place/Decision.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

static Fate firstFate(const Facts &facts, unsigned index,
                      const PlaceOptions &options) {
  using enum Fate::Kind;
  const Origin &origin = facts.aliases.origins()[index];
  if (!origin.isOwned())
    return {};
  if (origin.escapesAt)
    return {Unmanaged, "it escapes, so it is never freed or reused",
            origin.escapesAt};
  if (origin.freedByCall)
    return {Unmanaged, "a callee frees it", origin.freedByCall};
  if (facts.lifetimes.isReturned(index))
    return {Heap, "it is a result, which the caller frees"};
  if (origin.kind == Origin::Kind::Handed)
    return {Heap, "a callee allocates it"};
  if (!options.useArena)
    return {Heap, "-O0 keeps every buffer on the heap"};

  auto type = cast<MemRefType>(origin.value.getType());
  if (!type.hasStaticShape())
    return {Heap, "its size is not known at compile time"};
  if (!staticBytes(type, facts.layout))
    return {Heap, "the size of its elements is not known"};
  if (!type.getLayout().isIdentity())
    return {Heap, "its layout is not the identity"};
  if (Operation *op = facts.graph.opaqueParentOf(origin.value.getDefiningOp()))
    return {Heap, "its region may run several times at once", op};
  if (facts.recursive)
    return {Heap, "its function is recursive"};
  if (facts.lifetimes.outlivesNextInstance(index))
    return {Heap, "it is still in use when the next iteration allocates again"};
  return {Arena,
          origin.pinnedAt
              ? "its size is static; it is reached without a memref, so "
                "it lives to the end of its scope"
              : "its size is static, and one instance is live at a time"};
}

namespace {
class Settling {
public:
  Settling(const Facts &facts, Decision &decision)
      : facts(facts), fates(decision.fates), replaced(decision.replacedFrees) {
    for (OpOperand *use : facts.aliases.frees())
      freedBy[use->getOwner()] |= facts.aliases.originsOf(use->get());
  }

  void run() {
    do {
      changed = false;
      settleFrees();
      for (Value value : facts.aliases.values())
        if (facts.holders.takesOver(value))
          settleHolder(value);
    } while (changed);
  }

private:
  bool is(unsigned origin, Fate::Kind kind) const {
    return fates[origin].kind == kind;
  }
  bool isManaged(unsigned origin) const {
    return is(origin, Fate::Kind::Arena) || is(origin, Fate::Kind::Heap);
  }
  void worsen(unsigned origin, Fate fate) {
    fates[origin] = std::move(fate);
    changed = true;
  }

  /// A free can go only if all that it may free is ours to free instead.
  void settleFrees() {
    replaced.clear();
    for (auto &[op, origins] : freedBy) {
      auto managed = [&](unsigned origin) { return isManaged(origin); };
      if (isa<memref::DeallocOp, bufferization::DeallocOp>(op) &&
          llvm::all_of(origins, managed)) {
        replaced.insert(op);
        continue;
      }
      freedByProgram |= origins;
      for (unsigned origin : origins)
        if (isManaged(origin))
          worsen(origin,
                 {Fate::Kind::Unmanaged,
                  "the program frees it, by an op that has to stay", op});
    }
  }

  /// Whether comparing addresses tells a buffer of `index` from any other: its
  /// own value must be at hand, and its address never come up again.
  bool isRecognizable(unsigned index) const {
    const Origin &origin = facts.aliases.origins()[index];
    if (freedByProgram.test(index) || origin.freedByCall)
      return false;
    return !origin.value ||
           llvm::all_of(facts.holders.takersOf(index), [&](Value holder) {
             return facts.graph.precedes(origin.value, holder) ||
                    (holder == origin.value && is(index, Fate::Kind::Arena));
           });
  }

  /// When `holder` dies, we must be able to tell whether to free what it holds.
  void settleHolder(Value holder) {
    const OriginSet &origins = facts.aliases.originsOf(holder);
    auto onHeap = [&](unsigned origin) { return is(origin, Fate::Kind::Heap); };
    if (llvm::none_of(origins, onHeap))
      return;
    Operation *where = holder.getDefiningOp();
    if (!where)
      where = holder.getParentBlock()->getParentOp();
    for (unsigned other : origins) {
      if (onHeap(other) || isRecognizable(other))
        continue;
      if (is(other, Fate::Kind::Arena)) {
        worsen(other, {Fate::Kind::Heap,
                       "it shares a value with a buffer on the heap", where});
        continue;
      }
      for (unsigned origin : origins)
        if (onHeap(origin))
          worsen(origin,
                 {Fate::Kind::Unmanaged,
                  "it shares a value with a buffer that must not be freed, and "
                  "the two cannot be told apart",
                  where});
    }
  }

  const Facts &facts;
  std::vector<Fate> &fates;
  llvm::SetVector<Operation *> &replaced;
  llvm::MapVector<Operation *, OriginSet> freedBy;
  OriginSet freedByProgram;
  bool changed = false;
};
} // namespace

void berth::decideFates(const Facts &facts, const PlaceOptions &options,
                        Decision &decision) {
  for (unsigned i = 0; i < facts.aliases.origins().size(); ++i)
    decision.fates.push_back(firstFate(facts, i, options));
  Settling settling(facts, decision);
  std::optional<std::vector<SiteReleases>> releases;
  while (!releases) {
    settling.run();
    releases = findReleases(facts, decision.fates);
  }
  decision.releases = std::move(*releases);
}
