#include "Transforms/AffineStaging/AccumulatorsToMemory.h"

#include "Analysis/Labels.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// Rewrites `loop` to keep its one value in the element that `home` stores to.
static void accumulateInMemory(scf::ForOp loop, memref::StoreOp home) {
  ImplicitLocOpBuilder builder(home.getLoc(), loop);
  auto load = [&] {
    return memref::LoadOp::create(builder, home.getMemRef(), home.getIndices());
  };
  auto store = [&](Value value) {
    memref::StoreOp::create(builder, value, home.getMemRef(),
                            home.getIndices());
  };
  store(loop.getInitArgs().front());
  auto plain = scf::ForOp::create(builder, loop.getLowerBound(),
                                  loop.getUpperBound(), loop.getStep());
  plain.setUnsignedCmp(loop.getUnsignedCmp());
  plain.getRegion().takeBody(loop.getRegion());
  Block *body = plain.getBody();
  builder.setInsertionPointToStart(body);
  body->getArgument(1).replaceAllUsesWith(load());
  body->eraseArgument(1);
  builder.setInsertionPoint(body->getTerminator());
  store(body->getTerminator()->getOperand(0));
  body->getTerminator()->eraseOperand(0);

  builder.setInsertionPoint(loop);
  if (home.getValue() == loop.getResult(0) && loop->hasOneUse())
    home.erase();
  else
    loop.getResult(0).replaceAllUsesWith(load());
  loop.erase();
}

/// Why the element of the last of `nodes`, a store, cannot hold the value that
/// the first, a loop, carries; empty if it can.
static std::string obstacleToAccumulating(const NestModel &model,
                                          ArrayRef<NestNode> nodes) {
  const NestNode &loop = nodes.front(), &home = nodes.back();
  auto store = cast<memref::StoreOp>(home.op);
  if (store.getValue().getType() != loop.op->getResultTypes()[0])
    return "the next store has another type";
  DominanceInfo dominance;
  for (Value index : store.getIndices())
    if (!dominance.properlyDominates(index, loop.op))
      return "the subscripts of the next store are not known before it";
  for (unsigned other : model.arrayOf(home.firstAccess).accesses)
    if (loop.firstAccess <= other && other < home.firstAccess)
      return "the array of the next store is accessed in between";
  return model.obstacleAround(nodes);
}

/// Maps each store in `nodes` to the last loop before it whose value it can
/// hold.
static void findAccumulators(const NestModel &model, ArrayRef<NestNode> nodes,
                             llvm::MapVector<Operation *, Operation *> &loops) {
  for (auto [index, node] : llvm::enumerate(nodes)) {
    for (const std::vector<NestNode> &block : node.blocks)
      findAccumulators(model, block, loops);
    if (!node.loop || !node.depth || node.op->getNumResults() != 1)
      continue;
    const NestNode *home =
        llvm::find_if(nodes.drop_front(index), [](const NestNode &later) {
          return isa<memref::StoreOp>(later.op);
        });
    if (home == nodes.end())
      continue;
    std::string obstacle = obstacleToAccumulating(model, {&node, home + 1});
    if (obstacle.empty())
      loops[home->op] = node.op;
    else
      LDBG() << "the loop at " << labelOf(node.op->getLoc())
             << " keeps its accumulator: " << obstacle;
  }
}

bool staging::moveAccumulatorsToMemory(const NestModel &model) {
  llvm::MapVector<Operation *, Operation *> loops;
  findAccumulators(model, model.nodes, loops);
  for (auto [home, loop] : loops)
    accumulateInMemory(cast<scf::ForOp>(loop), cast<memref::StoreOp>(home));
  return !loops.empty();
}

#undef DEBUG_TYPE
