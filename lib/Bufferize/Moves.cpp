#include "Bufferize/Moves.h"

#include "Analysis/Holders.h"
#include "Analysis/Program.h"

using namespace mlir;
using namespace berth;

static bool isInControlFlow(memref::CopyOp copy) {
  return !isa<FunctionOpInterface>(copy->getParentOp()) ||
         !copy->getParentRegion()->hasOneBlock();
}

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
                      const FunctionModel &model, const Holders &holders) {
  const Aliases &aliases = *model.aliases;
  const OriginSet &origins = aliases.originsOf(source);
  auto isPlain = [&](unsigned index) {
    const Origin &origin = aliases.origins()[index];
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
      !llvm::all_of(aliases.originsOf(copy.getTarget()), isPlain) ||
      aliases.originsOf(copy.getTarget()).intersects(freed) ||
      aliases.isShifted(source))
    return false;
  Point point = model.graph->pointsOf(copy).last;
  return llvm::none_of(holders.liveAt(point, origins), [&](Value holder) {
    return holders.isLiveAfter(holder, point) &&
           holders.mayShare(holder, source);
  });
}

static SmallVector<memref::CopyOp>
findMoves(const FunctionModel &model,
          function_ref<bool(memref::CopyOp)> isWanted) {
  std::optional<Holders> holders;
  OriginSet freed = model.aliases->freedOrigins();
  SmallVector<memref::CopyOp> moves;
  for (Operation *op : model.graph->ops()) {
    auto copy = dyn_cast<memref::CopyOp>(op);
    auto alloc =
        copy ? copy.getTarget().getDefiningOp<memref::AllocOp>() : nullptr;
    if (!alloc || alloc.getType() != copy.getSource().getType() ||
        !isWanted(copy) || !isFirstUse(copy, alloc, *model.graph))
      continue;
    if (!holders)
      holders.emplace(*model.graph, *model.aliases);
    if (isLastUse(copy.getSource(), copy, freed, model, *holders))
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
