#include "Transforms/AffineStaging/LoopDistribution.h"

#include "Analysis/Labels.h"
#include "Transforms/AffineStaging/Dependences.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

#define DEBUG_TYPE "berth-stage"

/// The most splits of one loop. Each costs a clone of the whole loop.
constexpr size_t maxSplits = 16;

/// Returns, for each node of `body`, whether it or a later one uses a value
/// that comes from an earlier one. Pure ops do not count, since each part gets
/// its own copy. Returns none if an op that is no node has an effect.
static std::optional<llvm::SmallBitVector>
findValueCrossings(ArrayRef<NestNode> body) {
  llvm::SmallBitVector isCrossed(body.size());
  // For each op, the earliest node that its results are computed from.
  DenseMap<Operation *, size_t> earliestSource;
  size_t nextNode = 0;
  for (Operation &op : *body.front().op->getBlock()) {
    bool isNode = nextNode < body.size() && body[nextNode].op == &op;
    if (!isNode && !isMemoryEffectFree(&op))
      return std::nullopt;
    size_t earliest = isNode ? nextNode : body.size();
    op.walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        earliest = std::min(earliest, earliestSource.lookup_or(
                                          operand.getDefiningOp(), earliest));
    });
    earliestSource[&op] = earliest;
    if (isNode) {
      ++nextNode;
      isCrossed.set(earliest + 1, nextNode);
    }
  }
  return isCrossed;
}

/// Whether `loop` carries a dependence from an access at or after `boundary` to
/// one before it. Splitting there would reverse that.
static bool hasBackwardDependence(const NestModel &model,
                                  Dependences &dependences,
                                  const NestNode &loop, unsigned boundary) {
  for (unsigned late : llvm::seq(boundary, loop.endAccess))
    for (unsigned early : model.arrayOf(late).accesses)
      if (loop.firstAccess <= early && early < boundary &&
          dependences.isCarried(late, early, loop.depth))
        return true;
  return false;
}

/// Returns the indices of the nodes of its body before which `loop` is split.
static SmallVector<size_t> findSplitPoints(const NestModel &model,
                                           Dependences &dependences,
                                           const NestNode &loop) {
  ArrayRef<NestNode> body = loop.blocks.front();
  if (body.size() < 2)
    return {};
  auto refuse = [&](const Twine &reason) {
    LDBG() << "the loop at " << labelOf(loop.op->getLoc())
           << " is not distributed: " << reason;
    return SmallVector<size_t>();
  };
  if (loop.op->getNumResults())
    return refuse("it carries values");
  if (std::string obstacle = model.obstacleAround(loop); !obstacle.empty())
    return refuse(obstacle);
  std::optional<llvm::SmallBitVector> isCrossed = findValueCrossings(body);
  if (!isCrossed)
    return refuse("its body has an assertion or a call");

  SmallVector<size_t> points;
  for (size_t i = 1; i < body.size() && points.size() < maxSplits; ++i) {
    if (!body[i - 1].hasLoop && !body[i].hasLoop)
      continue;
    if (isCrossed->test(i))
      LDBG() << "no distribution before " << labelOf(body[i].op->getLoc())
             << ": a loaded value is used across that point";
    else if (hasBackwardDependence(model, dependences, loop,
                                   body[i].firstAccess))
      LDBG() << "no distribution before " << labelOf(body[i].op->getLoc())
             << ": it would reverse a dependence";
    else
      points.push_back(i);
  }
  return points;
}

static void splitLoop(const NestNode &loop, SmallVector<size_t> points) {
  ArrayRef<NestNode> body = loop.blocks.front();
  OpBuilder builder(loop.op);
  points.push_back(body.size());
  size_t begin = 0;
  for (size_t end : points) {
    IRMapping clones;
    auto part = cast<scf::ForOp>(builder.clone(*loop.op, clones));
    DenseSet<Operation *> kept{part.getBody()->getTerminator()};
    for (const NestNode &node : body.slice(begin, end - begin))
      kept.insert(clones.lookup(node.op));
    for (Operation &op :
         llvm::make_early_inc_range(llvm::reverse(*part.getBody())))
      if (!kept.contains(&op) && op.use_empty())
        op.erase();
    begin = end;
  }
  loop.op->erase();
}

static bool distributeIn(const NestModel &model, Dependences &dependences,
                         ArrayRef<NestNode> nodes, unsigned depth) {
  bool isChanged = false;
  for (const NestNode &node : nodes) {
    if (!node.loop || node.depth < depth) {
      for (const std::vector<NestNode> &block : node.blocks)
        isChanged |= distributeIn(model, dependences, block, depth);
      continue;
    }
    SmallVector<size_t> points = findSplitPoints(model, dependences, node);
    if (points.empty())
      continue;
    splitLoop(node, std::move(points));
    isChanged = true;
  }
  return isChanged;
}

bool staging::distributeLoopsAt(const NestModel &model, unsigned depth) {
  Dependences dependences(model);
  return distributeIn(model, dependences, model.nodes, depth);
}

#undef DEBUG_TYPE
