#include "Placement/Prepare/CopyResults.h"

#include "Analysis/Views.h"
#include "Builders/CopyOps.h"
#include "Placement/Trace.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral copyStep = "copying a result";

/// Whether one run may have two buffers of `origins` that could be in the
/// arena.
static bool mayHaveSeveralPlaceable(const OriginSet &origins,
                                    const FunctionAnalyses &analyses,
                                    const StorageAssignment &assignment) {
  Value first, previous;
  for (unsigned origin : origins) {
    memref::AllocOp alloc = placeableAllocOf(origin, analyses, assignment);
    if (!alloc)
      continue;
    if (analyses.lifetimes.outlivesNextInstance(origin))
      return true;
    if (!first)
      first = alloc;
    else if (analyses.graph.precedes(first, alloc) ||
             analyses.graph.precedes(previous, alloc))
      return true;
    previous = alloc;
  }
  return false;
}

/// Returns why a copy of `result` would be wrong, or null.
static const char *whyNotCopy(OpOperand &result,
                              const FunctionAnalyses &analyses,
                              const StorageAssignment &assignment) {
  for (unsigned origin : analyses.pointsTo.originsOf(result.get()))
    if (!assignment.choices[origin].isManaged())
      return "it may be a buffer that Berth does not manage";
  for (OpOperand &other : result.getOwner()->getOpOperands())
    if (&other != &result && isMemRef(other.get()) &&
        analyses.ownership.mayOwnSameInstance(result.get(), other.get()))
      return "another result may be the same buffer";
  return nullptr;
}

bool berth::copyResults(const FunctionAnalyses &analyses,
                        const StorageAssignment &assignment) {
  SmallVector<OpOperand *> chosen;
  for (OpOperand *result : analyses.returnedMemRefs()) {
    if (!mayHaveSeveralPlaceable(analyses.pointsTo.originsOf(result->get()),
                                 analyses, assignment))
      continue;
    if (const char *reason = whyNotCopy(*result, analyses, assignment))
      traceDeclined(copyStep, result->get().getLoc(), reason);
    else
      chosen.push_back(result);
  }

  for (OpOperand *result : chosen) {
    OpBuilder builder(result->getOwner());
    Location location = result->get().getLoc();
    Value copy = duplicate(builder, result->getOwner()->getLoc(), result->get(),
                           analyses.options.policy);
    if (!copy) {
      traceDeclined(copyStep, location, "no buffer of its type can be made");
      continue;
    }
    traceStep(copyStep, location, "it is one of several buffers");
    result->set(copy);
  }
  return !chosen.empty();
}
