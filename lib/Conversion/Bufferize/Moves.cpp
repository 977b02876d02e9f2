#include "Conversion/Bufferize/Moves.h"

#include "Analysis/Ownership.h"
#include "Analysis/Program.h"

using namespace mlir;
using namespace berth;

static bool isInControlFlow(memref::CopyOp copy) {
  return !isa<FunctionOpInterface>(copy->getParentOp()) ||
         !copy->getParentRegion()->hasOneBlock();
}

/// Whether nothing uses the buffer of `alloc` before `copy`.
static bool isFirstUse(memref::CopyOp copy, memref::AllocOp alloc,
                       const FlowGraph &graph) {
  return alloc->getBlock() == copy->getBlock() && copy.getSource() != alloc &&
         llvm::all_of(alloc->getUsers(), [&](Operation *user) {
           Point point = graph.pointsOf(user).first;
           return point < graph.pointsOf(alloc).first ||
                  point >= graph.pointsOf(copy).first;
         });
}

/// Whether nothing else can reach the buffer of `source` once `copy` has run.
static bool isLastUse(Value source, memref::CopyOp copy, const OriginSet &freed,
                      const FunctionModel &model, const Ownership &ownership) {
  const PointsTo &pointsTo = *model.pointsTo;
  const OriginSet &origins = pointsTo.originsOf(source);
  auto isPlain = [&](unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    auto alloc =
        origin.value ? origin.value.getDefiningOp<memref::AllocOp>() : nullptr;
    bool isAligned =
        !alloc ||
        alloc.getAlignment() >=
            copy.getTarget().getDefiningOp<memref::AllocOp>().getAlignment();
    return origin.isOwned() && isAligned && !origin.isExposed() &&
           !origin.freedByCall;
  };
  if (!llvm::all_of(origins, isPlain) || origins.intersects(freed) ||
      !llvm::all_of(pointsTo.originsOf(copy.getTarget()), isPlain) ||
      pointsTo.originsOf(copy.getTarget()).intersects(freed) ||
      pointsTo.hasOffsetBase(source))
    return false;
  Point point = model.graph->pointsOf(copy).last;
  return llvm::none_of(ownership.liveAt(point, origins), [&](Value owner) {
    return ownership.isLiveAfter(owner, point) &&
           ownership.mayOwnSameInstance(owner, source);
  });
}

static SmallVector<memref::CopyOp>
findMoves(const FunctionModel &model,
          function_ref<bool(memref::CopyOp)> isWanted) {
  std::optional<Ownership> ownership;
  OriginSet freed = model.pointsTo->freedOrigins();
  SmallVector<memref::CopyOp> moves;
  for (Operation *op : model.graph->ops()) {
    auto copy = dyn_cast<memref::CopyOp>(op);
    auto alloc =
        copy ? copy.getTarget().getDefiningOp<memref::AllocOp>() : nullptr;
    if (!alloc || alloc.getType() != copy.getSource().getType() ||
        !isWanted(copy) || !isFirstUse(copy, alloc, *model.graph))
      continue;
    if (!ownership)
      ownership.emplace(*model.graph, *model.pointsTo);
    if (isLastUse(copy.getSource(), copy, freed, model, *ownership))
      moves.push_back(copy);
  }
  return moves;
}

void berth::moveBuffers(ModuleOp module, bool everywhere) {
  auto isWanted = [&](memref::CopyOp copy) {
    return everywhere || isInControlFlow(copy);
  };
  auto stopAtWanted = [&](memref::CopyOp copy) {
    return isWanted(copy) ? WalkResult::interrupt() : WalkResult::advance();
  };
  if (!module.walk(stopAtWanted).wasInterrupted())
    return;
  Program program(module);
  for (const FunctionModel &model : program.functions()) {
    for (memref::CopyOp copy : findMoves(model, isWanted)) {
      Operation *alloc = copy.getTarget().getDefiningOp();
      copy.getTarget().replaceAllUsesWith(copy.getSource());
      copy.erase();
      alloc->erase();
    }
  }
}
