#include "Transforms/AffineStaging/Stage.h"

#include "Analysis/Labels.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Builders/MemRefTypes.h"
#include "Transforms/AffineStaging/SlowAccesses.h"
#include "Transforms/AffineStaging/StagingCandidate.h"
#include "Transforms/Boundary/BoundChecks.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// Loops are distributed only if that lowers the cost to this share.
constexpr double maxDistributedCostShare = 0.98;

/// Returns `bytes` of scratchpad, at an alignment that suits the policy, the
/// tags, and the elements of each array of `model`.
static ScratchpadCapacity capacityFor(const NestModel &model, Operation *nest,
                                      const Policy &policy, int64_t bytes) {
  ScratchpadCapacity capacity{
      std::clamp<int64_t>(bytes, 0, maxScratchpadBytes),
      policy.alignmentIn(scratchpadSpace(nest->getContext()))};
  DataLayout layout = DataLayout::closest(nest);
  auto alignFor = [&](Type type) {
    if (std::optional<ElementLayout> element = elementLayout(type, layout))
      capacity.alignment = std::max(capacity.alignment, element->alignment);
  };
  alignFor(Builder(nest).getI32Type());
  for (const NestArray &array : model.arrays)
    alignFor(array.type.getElementType());
  return capacity;
}

namespace {
/// The two candidates for some sibling nests, and the choice between them.
struct StagingAlternatives {
  StagingAlternatives(const SiblingNests &siblings, Program &program,
                      const StagingAliases &aliases, const Policy &policy,
                      int64_t bytes)
      : asWritten(siblings, aliases, program.symbolTables()),
        distributed(siblings, aliases, program.symbolTables()),
        capacity(capacityFor(asWritten.model(), siblings.ops.front(), policy,
                             bytes)) {
    asWritten.decide(capacity);
    if (!distributed.distributeLoops())
      return;
    distributed.decide(capacity);
    double before = asWritten.decision().cost;
    double after = distributed.decision().cost;
    LDBG() << "distributing the loops of " << labelOf(siblings.ops.front())
           << " takes the cost from " << before << " to " << after;
    if (after < maxDistributedCostShare * before)
      best = &distributed;
  }

  StagingCandidate asWritten, distributed;
  ScratchpadCapacity capacity;
  StagingCandidate *best = &asWritten;
};
} // namespace

static void remarkOnDecision(const StagingCandidate &candidate,
                             Operation *firstNest) {
  for (const SlowAccess &slow :
       findSlowAccesses(candidate.model(), candidate.decision()))
    emitRemark(slow.location) << slow.message;
  if (!candidate.decision().isEmpty() && !candidate.guard().isEmpty())
    emitRemark(firstNest->getLoc())
        << "this '" << firstNest->getName() << "' stays in slow memory "
        << "whenever its arrays overlap, which is tested as it starts";
}

std::optional<ScratchpadShortfall>
berth::stage(ModuleOp module, const Policy &policy, int64_t capacity,
             FunctionOpInterface entry, ArrayRef<Bound> bounds) {
  Program program(module);
  StagingAliases aliases(program);
  // The analyses of the program refer to these nests, so they go last.
  SmallVector<Operation *> replaced;
  std::optional<ScratchpadShortfall> shortfall;
  bool reliesOnBounds = false;
  for (const SiblingNests &siblings :
       findSiblingNests(program, capacity, entry, bounds)) {
    StagingAlternatives alternatives(siblings, program, aliases, policy,
                                     capacity);
    StagingCandidate &best = *alternatives.best;
    LDBG_OS([&](raw_ostream &out) { best.print(out); });
    remarkOnDecision(best, siblings.ops.front());
    if (!best.decision().isEmpty()) {
      best.apply(policy);
      llvm::append_range(replaced, siblings.ops);
      reliesOnBounds |= siblings.areMaximaStated;
    } else if (replaced.empty()) {
      std::optional<int64_t> needed =
          alternatives.asWritten.search().findMinCapacity(
              alternatives.capacity);
      if (needed && (!shortfall || *needed < shortfall->bytes))
        shortfall = {siblings.location(), *needed};
    }
  }
  for (Operation *nest : llvm::reverse(replaced))
    nest->erase();
  if (reliesOnBounds)
    writeBoundChecks(entry, bounds, BoundCheckLifetime::Permanent);
  return replaced.empty() ? shortfall : std::nullopt;
}

void berth::printStaging(raw_ostream &out, ModuleOp module,
                         const Policy &policy, int64_t capacity,
                         FunctionOpInterface entry, ArrayRef<Bound> bounds) {
  Program program(module);
  StagingAliases aliases(program);
  for (const SiblingNests &siblings :
       findSiblingNests(program, capacity, entry, bounds))
    StagingAlternatives(siblings, program, aliases, policy, capacity)
        .best->print(out);
}

#undef DEBUG_TYPE
