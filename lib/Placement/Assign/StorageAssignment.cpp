#include "Placement/Assign/StorageAssignment.h"

#include "Placement/Assign/InitialStorage.h"
#include "Placement/Assign/TaskFrees.h"
#include "Placement/Deallocate/OwnershipValues.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace berth;

namespace {
/// Demotes storage classes until each owner can tell what it has to free.
class StorageDemotion {
public:
  StorageDemotion(const FunctionAnalyses &analyses,
                  StorageAssignment &assignment)
      : graph(analyses.graph), pointsTo(analyses.pointsTo),
        ownership(analyses.ownership), choices(assignment.choices),
        replacedFrees(assignment.replacedFrees) {
    for (OpOperand *use : pointsTo.frees())
      originsFreedBy[use->getOwner()] |= pointsTo.originsOf(use->get());
  }

  /// Runs rounds until one changes nothing. Returns the owners that need an
  /// ownership indicator.
  DenseSet<Value> run() {
    do {
      round = DemotionRound();
      round.heap = heapOriginsOf(choices);
      checkProgramFrees();
      for (const MemRefTable &table : pointsTo.tables())
        checkEntries(table);
      for (Value value : pointsTo.values())
        if (ownership.takesOwnership(value))
          checkOwner(value);
    } while (round.changed);
    return std::move(round.withIndicator);
  }

private:
  bool has(unsigned origin, StorageClass storage) const {
    return choices[origin].storage == storage;
  }
  bool isManaged(unsigned origin) const { return choices[origin].isManaged(); }

  void demote(unsigned origin, StorageChoice choice) {
    assert(choice.storage > choices[origin].storage &&
           "the rounds end only if storage classes never improve");
    choices[origin] = std::move(choice);
    round.changed = true;
  }

  /// Replaces each free of the program's that frees only managed buffers. The
  /// buffers of any other free become unmanaged.
  void checkProgramFrees() {
    replacedFrees.clear();
    for (auto &[free, origins] : originsFreedBy) {
      bool isOwnershipOp = isa<bufferization::DeallocOp>(free);
      bool isErasable =
          isOwnershipOp ? !keepsOwnershipOps : isa<memref::DeallocOp>(free);
      if (isErasable && llvm::all_of(origins, [&](unsigned origin) {
            return isManaged(origin);
          })) {
        replacedFrees.insert(free);
        continue;
      }
      if (isOwnershipOp && !keepsOwnershipOps)
        keepsOwnershipOps = round.changed = true;
      freedByProgram |= origins;
      for (unsigned origin : origins)
        if (isManaged(origin))
          demote(origin, {StorageClass::Unmanaged,
                          "the program frees it, by an op that has to stay",
                          free, "take that free out"});
    }
  }

  /// Leaves the entries of an unmanaged table alone, if the table is carried
  /// out of its scope. The program may carry it on after its own free of it, so
  /// Berth must not read it.
  void checkEntries(const MemRefTable &table) {
    const auto *unmanaged = llvm::find_if(table.allocations, [&](Value alloc) {
      return !isManaged(pointsTo.originsOf(alloc).front());
    });
    if (!table.moves || unmanaged == table.allocations.end())
      return;
    for (Operation *store : table.stores)
      for (unsigned origin : pointsTo.originsOf(store->getOperand(0)))
        if (isManaged(origin))
          demote(origin, {StorageClass::Unmanaged,
                          "it is in a memref that is left to the program",
                          unmanaged->getDefiningOp(), "free it yourself"});
  }

  /// Whether comparing addresses tells a buffer of this origin from any other:
  /// its own value must be in scope, and its address never come up again.
  bool isKnownByAddress(unsigned origin) {
    auto [entry, isNew] = round.knownByAddress.try_emplace(origin);
    if (isNew)
      entry->second = computeKnownByAddress(origin);
    return entry->second;
  }
  bool computeKnownByAddress(unsigned index) const {
    const Origin &origin = pointsTo.origins()[index];
    if (freedByProgram.test(index) || origin.freedByCall)
      return false;
    // A global can be fetched anywhere.
    if (!origin.value)
      return true;
    // A widened points-to set may give an owner an origin that never flows to
    // it, and so need not be in scope there.
    if (pointsTo.widenedOrigins().test(index))
      return origin.kind == Origin::Kind::Argument;
    return llvm::all_of(ownership.ownersOfOrigin(index), [&](Value owner) {
      return graph.precedes(origin.value, owner) ||
             (owner == origin.value && has(index, StorageClass::Arena));
    });
  }

  /// Whether `owner` can tell by its address if it must free a buffer of
  /// `origin`.
  bool canTellByAddress(Value owner, unsigned origin) {
    return has(origin, StorageClass::Heap) ||
           (!pointsTo.hasOffsetBase(owner) && isKnownByAddress(origin));
  }

  bool canHaveIndicator(Value owner) {
    if (!round.withoutIndicator)
      round.withoutIndicator = findMemRefsWithout(
          OwnershipValue::Indicator, pointsTo, heapOriginsOf(choices));
    return !round.withoutIndicator->contains(owner);
  }

  /// Makes sure that `owner` can tell, when it dies, whether to free its
  /// buffer: by addresses, else by an indicator, else by demoting its origins.
  void checkOwner(Value owner) {
    const OriginSet &origins = pointsTo.originsOf(owner);
    if (!origins.intersects(round.heap))
      return;
    OriginSet foreign = origins;
    foreign.subtract(round.heap);
    if (llvm::all_of(foreign, [&](unsigned origin) {
          return canTellByAddress(owner, origin);
        }))
      return;
    if (canHaveIndicator(owner))
      round.withIndicator.insert(owner);
    else
      demoteOriginsOf(owner);
  }

  void demoteOriginsOf(Value owner) {
    const OriginSet &origins = pointsTo.originsOf(owner);
    Operation *cause = owner.getDefiningOp();
    if (!cause)
      cause = owner.getParentBlock()->getParentOp();
    for (unsigned ambiguous : origins) {
      if (canTellByAddress(owner, ambiguous))
        continue;
      if (has(ambiguous, StorageClass::Arena)) {
        demote(ambiguous, {StorageClass::Heap,
                           "it shares a value with a buffer on the heap", cause,
                           "keep the two apart"});
        continue;
      }
      for (unsigned origin : origins)
        if (has(origin, StorageClass::Heap))
          demote(origin,
                 {StorageClass::Unmanaged,
                  "it shares a value with a buffer that must not be freed, and "
                  "the two cannot be told apart",
                  cause, "keep the two apart"});
    }
  }

  /// What one round works out. A demotion may outdate it before the round ends,
  /// but then another round follows, so only that of the last round counts.
  struct DemotionRound {
    bool changed = false;
    OriginSet heap;
    DenseSet<Value> withIndicator;
    /// Caches, filled on demand.
    std::optional<DenseSet<Value>> withoutIndicator;
    DenseMap<unsigned, bool> knownByAddress;
  };

  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const Ownership &ownership;
  std::vector<StorageChoice> &choices;
  llvm::SetVector<Operation *> &replacedFrees;
  llvm::MapVector<Operation *, OriginSet> originsFreedBy;
  /// The origins of the program's frees that stay.
  OriginSet freedByProgram;
  /// Whether all `bufferization.dealloc`s stay. Each tells the next what is
  /// left to free, so if one stays, they all do.
  bool keepsOwnershipOps = false;
  DemotionRound round;
};
} // namespace

StorageAssignment berth::assignStorage(const FunctionAnalyses &analyses) {
  StorageAssignment assignment;
  for (unsigned i = 0; i < analyses.pointsTo.origins().size(); ++i)
    assignment.choices.push_back(chooseInitialStorage(i, analyses));

  StorageDemotion demotion(analyses, assignment);
  FoundDeallocations found;
  do {
    DenseSet<Value> withIndicator = demotion.run();
    found = findDeallocations(analyses, heapOriginsOf(assignment.choices),
                              withIndicator);
    for (auto &[origin, choice] : found.unfreeable)
      assignment.choices[origin] = choice;
  } while (!found.unfreeable.empty());
  assignment.deallocations = std::move(found.groups);

  letTasksFreeTheirBuffers(analyses.pointsTo, assignment.choices);
  return assignment;
}

memref::AllocOp berth::placeableAllocOf(unsigned origin,
                                        const FunctionAnalyses &analyses,
                                        const StorageAssignment &assignment) {
  Value value = analyses.pointsTo.origins()[origin].value;
  if (!assignment.choices[origin].isManaged() ||
      !analyses.reservations.lookup(value))
    return nullptr;
  return value.getDefiningOp<memref::AllocOp>();
}

void berth::remarkOnHeapBuffers(const FunctionAnalyses &analyses,
                                const StorageAssignment &assignment) {
  for (auto [origin, choice] :
       llvm::zip_equal(analyses.pointsTo.origins(), assignment.choices)) {
    if (choice.fixItHint.empty() ||
        (choice.isFreedByTask && analyses.options.level == OptLevel::O0))
      continue;
    InFlightDiagnostic remark = emitRemark(origin.value.getLoc());
    if (choice.storage == StorageClass::Unmanaged && !choice.isFreedByTask)
      remark << "Berth does not free this " << origin.value.getType();
    else
      remark << "this " << origin.value.getType() << " stays on the heap";
    remark << ": " << choice.reason << "; " << choice.fixItHint;
    if (choice.cause)
      remark.attachNote(choice.cause->getLoc())
          << "because of this '" << choice.cause->getName() << "'";
  }
}
