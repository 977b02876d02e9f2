#include "Transforms/AffineStaging/Distribute.h"

#include "Transforms/AffineStaging/Dependences.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth::staging;

/// Each part takes a copy of the whole loop to make.
constexpr size_t maxCuts = 16;

/// The indices of the nodes of its body before which `loop` may be cut.
static SmallVector<size_t> findCuts(const Nest &nest, Dependences &dependences,
                                    const Node &loop) {
  ArrayRef<Node> body = loop.blocks.front();
  if (loop.op->getNumResults() || body.size() < 2 ||
      !nest.obstacleAround(loop).empty())
    return {};
  llvm::SmallBitVector isCrossed(body.size());

  // Pure ops are copied, but a value that comes of a load must stay with it.
  DenseMap<Operation *, size_t> earliest;
  size_t next = 0;
  for (Operation &op : *body.front().op->getBlock()) {
    bool isNode = next < body.size() && body[next].op == &op;
    if (!isNode && !isMemoryEffectFree(&op))
      return {};
    size_t from = isNode ? next : body.size();
    op.walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        from =
            std::min(from, earliest.lookup_or(operand.getDefiningOp(), from));
    });
    earliest[&op] = from;
    if (isNode)
      isCrossed.set(from + 1, ++next);
  }

  SmallVector<size_t> cuts;
  for (size_t cut = 1; cut < body.size() && cuts.size() < maxCuts; ++cut) {
    unsigned middle = body[cut].firstAccess;
    auto runsBackward = [&](unsigned late) {
      return llvm::any_of(nest.arrayOf(late).accesses, [&](unsigned early) {
        return loop.firstAccess <= early && early < middle &&
               dependences.isCarried(late, early, loop.depth);
      });
    };
    if (!isCrossed[cut] && (body[cut - 1].hasLoop || body[cut].hasLoop) &&
        llvm::none_of(llvm::seq(middle, loop.endAccess), runsBackward))
      cuts.push_back(cut);
  }
  return cuts;
}

static void split(const Node &loop, SmallVector<size_t> cuts) {
  ArrayRef<Node> body = loop.blocks.front();
  OpBuilder builder(loop.op);
  cuts.push_back(body.size());
  size_t begin = 0;
  for (size_t end : cuts) {
    IRMapping copies;
    auto copy = cast<scf::ForOp>(builder.clone(*loop.op, copies));
    DenseSet<Operation *> kept{copy.getBody()->getTerminator()};
    for (const Node &node : body.slice(begin, end - begin))
      kept.insert(copies.lookup(node.op));
    for (Operation &op :
         llvm::make_early_inc_range(llvm::reverse(*copy.getBody())))
      if (!kept.contains(&op) && op.use_empty())
        op.erase();
    begin = end;
  }
  loop.op->erase();
}

static bool distributeIn(const Nest &nest, Dependences &dependences,
                         ArrayRef<Node> nodes, unsigned depth) {
  bool isChanged = false;
  for (const Node &node : nodes) {
    if (!node.loop || node.depth < depth) {
      for (const std::vector<Node> &block : node.blocks)
        isChanged |= distributeIn(nest, dependences, block, depth);
    } else if (auto cuts = findCuts(nest, dependences, node); !cuts.empty()) {
      split(node, std::move(cuts));
      isChanged = true;
    }
  }
  return isChanged;
}

bool berth::staging::distribute(const Nest &nest, unsigned depth) {
  Dependences dependences(nest);
  return distributeIn(nest, dependences, nest.nodes, depth);
}

static void accumulateIn(scf::ForOp loop, memref::StoreOp last) {
  ImplicitLocOpBuilder builder(last.getLoc(), loop);
  auto load = [&] {
    return memref::LoadOp::create(builder, last.getMemRef(), last.getIndices());
  };
  auto store = [&](Value value) {
    memref::StoreOp::create(builder, value, last.getMemRef(),
                            last.getIndices());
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
  if (last.getValue() == loop.getResult(0) && loop->hasOneUse())
    last.erase();
  else
    loop.getResult(0).replaceAllUsesWith(load());
  loop.erase();
}

/// The first store after the first of `nodes`, if it can take that loop's
/// value.
static memref::StoreOp findHome(const Nest &nest, ArrayRef<Node> nodes) {
  const Node &loop = nodes.front();
  const Node *last = llvm::find_if(
      nodes, [](const Node &node) { return isa<memref::StoreOp>(node.op); });
  if (!loop.loop || !loop.depth || loop.op->getNumResults() != 1 ||
      last == nodes.end() ||
      !nest.obstacleAround({nodes.begin(), last + 1}).empty())
    return nullptr;
  auto store = cast<memref::StoreOp>(last->op);
  DominanceInfo dominance;
  bool isFree =
      store.getValue().getType() == loop.op->getResultTypes()[0] &&
      llvm::all_of(store.getIndices(),
                   [&](Value index) {
                     return dominance.properlyDominates(index, loop.op);
                   }) &&
      llvm::none_of(
          nest.arrayOf(last->firstAccess).accesses, [&](unsigned other) {
            return loop.firstAccess <= other && other < last->firstAccess;
          });
  return isFree ? store : nullptr;
}

static void findHomes(const Nest &nest, ArrayRef<Node> nodes,
                      llvm::MapVector<Operation *, Operation *> &loops) {
  for (auto [index, node] : llvm::enumerate(nodes)) {
    for (const std::vector<Node> &block : node.blocks)
      findHomes(nest, block, loops);
    if (memref::StoreOp home =
            node.loop ? findHome(nest, nodes.drop_front(index)) : nullptr)
      loops[home] = node.op;
  }
}

bool berth::staging::storeAccumulators(const Nest &nest) {
  // Each store takes the last loop before it.
  llvm::MapVector<Operation *, Operation *> loops;
  findHomes(nest, nest.nodes, loops);
  for (auto [store, loop] : loops)
    accumulateIn(cast<scf::ForOp>(loop), cast<memref::StoreOp>(store));
  return !loops.empty();
}
