#include "Placement/Deallocate/WriteFrees.h"

#include "Builders/AllocOps.h"
#include "Dialect/Marks.h"
#include "Placement/Deallocate/Guards.h"

using namespace mlir;
using namespace berth;

void berth::writeMarkedFree(OpBuilder &builder, Location location,
                            Value buffer) {
  marks::free.set(writeFree(builder, location, buffer));
}

static void writeFreeAtEndOf(Operation *task, Value buffer) {
  for (Block &block : task->getRegion(0)) {
    if (!block.hasNoSuccessors())
      continue;
    OpBuilder builder(block.getTerminator());
    writeMarkedFree(builder, buffer.getLoc(), buffer);
  }
}

static void requestOwnershipValues(const Deallocation &free,
                                   OwnershipValueWriter &ownershipValues) {
  if (free.needsIndicator)
    ownershipValues.request(free.owner, OwnershipValue::Indicator);
  if (!free.needsBasePointers)
    return;
  ownershipValues.request(free.owner, OwnershipValue::BasePointer);
  for (Value retained : free.retained)
    ownershipValues.request(retained, OwnershipValue::BasePointer);
}

static void writeGroup(const DeallocationGroup &group,
                       OwnershipValueWriter &ownershipValues) {
  OpBuilder builder(group.deallocations.front().owner.getContext());
  setInsertionPoint(builder, group.point);
  for (const Deallocation &free : group.deallocations) {
    OpBuilder guarded = writeIfLastOwner(builder, free, ownershipValues);
    writeMarkedFree(guarded, free.owner.getLoc(), free.owner);
  }
}

void berth::writeFrees(const PointsTo &pointsTo,
                       const StorageAssignment &assignment) {
  OriginSet freedByProgram = pointsTo.freedOrigins();
  for (auto [index, origin, choice] :
       llvm::enumerate(pointsTo.origins(), assignment.choices))
    if (choice.isFreedByTask && !freedByProgram.test(index))
      writeFreeAtEndOf(choice.cause, origin.value);

  OwnershipValueWriter ownershipValues(pointsTo,
                                       heapOriginsOf(assignment.choices));
  for (const DeallocationGroup &group : assignment.deallocations)
    for (const Deallocation &free : group.deallocations)
      requestOwnershipValues(free, ownershipValues);

  // An ownership value goes right after its memref, and so before a free that
  // is there already. It must travel along an edge before that is split.
  for (const DeallocationGroup &group : assignment.deallocations)
    if (group.point.kind != DeallocationPoint::Kind::Edge)
      writeGroup(group, ownershipValues);
  ownershipValues.connect();
  for (const DeallocationGroup &group : assignment.deallocations)
    if (group.point.kind == DeallocationPoint::Kind::Edge)
      writeGroup(group, ownershipValues);
  ownershipValues.finish();
}
