#include "Placement/Rewrite/Rewrite.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Dialect/Marks.h"
#include "Placement/Deallocate/WriteFrees.h"
#include "Placement/Rewrite/Arenas.h"
#include "Placement/Rewrite/Erase.h"
#include "Placement/Rewrite/LayoutOffsets.h"
#include "Placement/Rewrite/ReservationWriter.h"

using namespace mlir;
using namespace berth;

/// Puts `view` in the place of `alloc`. The view stands where the allocation
/// stood: each time it runs, the buffer starts anew.
static void replaceAlloc(memref::AllocOp alloc, const PlannedBuffer &planned,
                         Operation *view) {
  view->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
  marks::alignment.set(view, planned.alignment);
  alloc->replaceAllUsesWith(view);
  alloc.erase();
}

/// Makes `alloc` a view of `bytes`. `offset` is null if the plan has it.
static void replaceByView(memref::AllocOp alloc, const PlannedBuffer &planned,
                          Value bytes, Value offset) {
  OpBuilder builder(alloc);
  if (!offset)
    offset = arith::ConstantIndexOp::create(
        builder, alloc.getLoc(),
        planned.inResult ? planned.inResult->offset : *planned.offset);
  replaceAlloc(alloc, planned,
               memref::ViewOp::create(builder, alloc.getLoc(), alloc.getType(),
                                      bytes, offset, alloc.getDynamicSizes()));
}

/// Makes `alloc` a cast of a result argument, which is not made of bytes and so
/// has no `memref.view`.
static void replaceByCast(memref::AllocOp alloc, const PlannedBuffer &planned,
                          Value argument, const DataLayout &layout) {
  OpBuilder builder(alloc);
  MemRefType type = alloc.getType();
  int64_t offset = planned.inResult->offset /
                   elementLayout(type.getElementType(), layout)->stride;
  auto cast = memref::ReinterpretCastOp::create(
      builder, alloc.getLoc(), addLayoutOffset(type, offset), argument, offset,
      type.getShape(), type.getStridesAndOffset().first);
  replaceAlloc(alloc, planned, cast);
  addLayoutOffsetToViews(cast, offset);
}

LogicalResult berth::applyDecision(const FunctionAnalyses &analyses,
                                   const PlacementDecision &decision) {
  const StorageAssignment &assignment = decision.assignment;
  for (auto [origin, choice] :
       llvm::zip_equal(analyses.pointsTo.origins(), assignment.choices))
    if (choice.storage == StorageClass::Unmanaged)
      marks::unmanaged.set(origin.value);
  writeFrees(analyses.pointsTo, assignment);

  ReservationWriter sizes(analyses.graph.function());
  FailureOr<BackingMemory> memory =
      writeBackingMemory(analyses, decision, sizes);
  if (failed(memory))
    return failure();
  for (auto [buffer, planned, offset] : llvm::zip_equal(
           decision.buffers, decision.plan.buffers, decision.symbolicOffsets)) {
    marks::buffer.set(buffer, planned.name);
    if (!planned.arena && !planned.inResult)
      continue;
    auto alloc = buffer.getDefiningOp<memref::AllocOp>();
    sizes.checkSizes(alloc, analyses.reservations.at(alloc));
    Value backing = planned.arena
                        ? memory->arenas[*planned.arena]
                        : memory->outputs.at(planned.inResult->result);
    if (planned.inResult && isa<BlockArgument>(backing))
      replaceByCast(alloc, planned, backing, analyses.layout);
    else
      replaceByView(alloc, planned, backing,
                    offset ? sizes.materialize(offset) : Value());
  }
  eraseFrees(assignment.replacedFrees.getArrayRef());
  return success();
}
