#include "Stage/Distribute.h"

#include "Stage/Dependences.h"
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
        from = std::min(from, earliest.lookup_or(operand.getDefiningOp(), from));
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
