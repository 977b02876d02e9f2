// Moves each allocation down to the first op that needs it, together with its
// initializers: the leading ops that write it and nothing else.
//
// Buffers are decided from last to first, before anything moves. An op that is
// going to move then counts as standing where it will be, so that what it reads
// can follow it down.

#include "Transforms/BufferOpt/Buffers.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Load.h"
#include "Transforms/BufferOpt/Substitutes.h"
#include "Transforms/BufferOpt/Workshop.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

namespace {
/// An op that reads `buffer` in order to initialize another.
struct Source {
  Buffer *buffer;
  Operation *reader;
};

struct Move {
  Buffer *buffer = nullptr;
  SmallVector<Operation *, 2> initializers;
  SmallVector<Source, 2> sources;
  /// The views that go along.
  SmallVector<Operation *, 2> views;
  Operation *target = nullptr;
};

class Sinking {
public:
  explicit Sinking(Workshop &shop)
      : shop(shop), ledger(shop.ledger), graph(ledger.graph) {}

  void run() {
    std::vector<Move> moves;
    for (Buffer &buffer : ledger.locals())
      if (buffer.isAllocated() && !buffer.entries.empty())
        findInitializers(moves.emplace_back(Move{&buffer, {}, {}, {}}));
    llvm::sort(moves, [&](const Move &a, const Move &b) {
      return pointOf(lastOf(a)) > pointOf(lastOf(b));
    });
    for (Move &move : moves)
      decide(move);
    SmallVector<Move *> moved;
    for (Move &move : moves)
      if (move.target && apply(move))
        moved.push_back(&move);
    for (Move *move : moved) {
      shop.editor.noteChange();
      shop.editor.foldSizes(*move->buffer);
      shop.editor.eraseFrees(*move->buffer);
      // An initializer may have passed the free of what it reads.
      for (const Source &source : move->sources)
        shop.editor.eraseFrees(*source.buffer);
    }
  }

private:
  Point pointOf(Operation *op) const { return graph.pointsOf(op).first; }

  static Operation *lastOf(const Move &move) {
    return move.initializers.empty() ? move.buffer->holder.getDefiningOp()
                                     : move.initializers.back();
  }

  bool initializes(Operation *op, Move &move) const {
    if (op->getNumResults() || endsBlock(op))
      return false;
    SmallVector<Source, 2> sources;
    auto visit = [&](Operation *nested) {
      if (!onlyReadsAndWrites(nested))
        return WalkResult::interrupt();
      for (Buffer *buffer : ledger.buffersAt(nested)) {
        if (buffer == move.buffer)
          continue;
        if (buffer->entries.at(pointOf(nested)).writes)
          return WalkResult::interrupt();
        sources.push_back({buffer, op});
      }
      // The ledger does not know how long a shared buffer lives.
      for (Value operand : nested->getOperands())
        if (isa<BaseMemRefType>(operand.getType()) &&
            !ledger.isGiven(operand) &&
            !llvm::all_of(ledger.buffersOf(operand),
                          std::mem_fn(&Buffer::isLocal)))
          return WalkResult::interrupt();
      return WalkResult::advance();
    };
    if (!move.buffer->isWrittenIn(graph.pointsOf(op)) ||
        op->walk<WalkOrder::PreOrder>(visit).wasInterrupted())
      return false;
    llvm::append_range(move.sources, sources);
    return true;
  }

  void findInitializers(Move &move) const {
    Block *home = move.buffer->home();
    std::map<Point, Entry> &entries = move.buffer->entries;
    for (auto next = entries.begin(); next != entries.end();) {
      Operation *op = home->findAncestorOpInBlock(*next->second.op);
      if (!op || !initializes(op, move))
        return;
      move.initializers.push_back(op);
      next = entries.upper_bound(graph.pointsOf(op).last);
    }
  }

  /// The op before which `op` is going to stand, if it moves, or else itself.
  Operation *standIn(Operation *op, Block *home) const {
    Operation *result = op;
    for (; op != graph.function(); op = op->getParentOp()) {
      if (Operation *target = targets.lookup(op))
        result = target;
      if (op->getBlock() == home)
        break;
    }
    return result;
  }

  void findNeeds(Value memref, Move &move, const DenseSet<Operation *> &moving,
                 SmallVectorImpl<Operation *> &needs) const {
    Block *home = move.buffer->home();
    for (OpOperand &use : memref.getUses()) {
      Operation *op = use.getOwner();
      if (onlyFrees(use) || asksKnownSize(op) ||
          moving.contains(home->findAncestorOpInBlock(*op)))
        continue;
      if (isViewed(use) && op->getBlock() == home && op->getNumResults() == 1) {
        move.views.push_back(op);
        findNeeds(op->getResult(0), move, moving, needs);
      } else {
        needs.push_back(standIn(op, home));
      }
    }
  }

  /// The last place before all needs that runs no more often than the
  /// allocation does.
  Operation *findTarget(Move &move) const {
    move.views.clear();
    SmallVector<Operation *> needs;
    findNeeds(move.buffer->holder, move,
              {move.initializers.begin(), move.initializers.end()}, needs);
    if (needs.empty())
      return nullptr;
    Block *home = move.buffer->home();
    Operation *target = graph.commonDominatorOf(needs);
    Operation *inHome = target;
    constexpr int maxSteps = 64;
    for (int steps = 0; inHome->getBlock() != home; ++steps) {
      Block *block = inHome->getBlock();
      inHome = graph.lastDominatorOf(block);
      if (steps == maxSteps)
        return nullptr;
      if (block->isEntryBlock() ? !isBranch(inHome)
                                : !block->getSinglePredecessor())
        target = inHome;
    }
    // A result is built in its argument only if it is made in the first block.
    bool staysHome = move.buffer->isReturned ||
                     move.buffer->madeBy<memref::AllocaOp>() ||
                     hasMeasuredView(move.buffer->holder) ||
                     llvm::any_of(move.views, [&](Operation *view) {
                       return pointOf(view) > pointOf(inHome);
                     });
    if (pointOf(lastOf(move)) >= pointOf(inHome))
      return nullptr;
    return staysHome ? inHome : target;
  }

  /// Whether the initializers would read the same at the target, and the load
  /// can bear what they keep alive. If so, it is entered in the load.
  bool admit(const Move &move, Operation *target) {
    const Buffer &buffer = *move.buffer;
    auto next = buffer.entries.upper_bound(graph.pointsOf(lastOf(move)).last);
    if (next == buffer.entries.end() || next->second.overwrites)
      return false;

    Block *home = buffer.home();
    bool inOrder = home->findAncestorOpInBlock(*target);
    Point end = pointOf(target);
    // The blocks on the way to another need not lie between the two.
    auto barrier = ledger.barriers.lower_bound(
        inOrder ? pointOf(move.initializers[0]) : 0);
    if (barrier != ledger.barriers.end() && (!inOrder || *barrier < end))
      return false;
    llvm::SmallSetVector<Buffer *, 2> kept;
    for (auto [source, reader] : move.sources) {
      if (inOrder ? source->isWrittenIn({pointOf(reader), end - 1})
                  : source->isLocal() || !source->writes.empty())
        return false;
      if (source->isLocal() && !ledger.isNeededAt(*source, target, end))
        kept.insert(source);
    }
    if (kept.empty())
      return true;

    // The buffer makes room for them only if it is live all the way.
    if (target->getBlock() != home ||
        std::any_of(std::next(buffer.entries.begin()), next,
                    [](auto &entry) { return entry.second.overwrites; }))
      return false;
    // Keeping its like gains nothing, which is known without the load.
    if (llvm::any_of(kept, [&](Buffer *source) {
          return source->holder.getType() == buffer.holder.getType();
        }))
      return false;
    if (!load)
      load.emplace(ledger);
    int64_t bytes = 0, saved = load->bytesOf(buffer);
    for (Buffer *source : kept) {
      if (source->isReturned)
        return false;
      bytes += load->bytesOf(*source);
    }
    if (bytes >= saved || !load->hasRoom({end, end}, bytes))
      return false;
    Point start = graph.pointsOf(move.initializers.front()).last;
    load->add({start + 1, end - 1}, bytes - saved);
    load->add({end, end}, bytes);
    return true;
  }

  void decide(Move &move) {
    Operation *target = findTarget(move);
    // Initializers that cannot move are the first need.
    if (!move.initializers.empty() && (!target || !admit(move, target))) {
      move.initializers.clear();
      move.sources.clear();
      target = findTarget(move);
    }
    move.target = target;
    if (target)
      for (Operation *op : move.initializers)
        targets[op] = target;
  }

  /// Says whether anything has moved.
  bool apply(Move &move) {
    SmallVector<Operation *> ops = {move.buffer->holder.getDefiningOp()};
    llvm::append_range(ops, move.initializers);
    bool inHome = move.target->getBlock() == ops.front()->getBlock();
    for (Operation *view : move.views)
      if (!inHome || pointOf(view) < pointOf(move.target))
        ops.push_back(view);
    llvm::sort(ops, [&](Operation *a, Operation *b) {
      return pointOf(a) > pointOf(b);
    });

    Operation *&front =
        fronts.try_emplace(move.target, move.target).first->second;
    bool hasMoved = false;
    for (Operation *op : ops) {
      if (op->getNextNode() != front) {
        op->moveBefore(front);
        hasMoved = true;
      }
      front = op;
    }
    return hasMoved;
  }

  Workshop &shop;
  Ledger &ledger;
  const FlowGraph &graph;
  std::optional<Load> load;
  /// For each initializer that moves, where to.
  DenseMap<Operation *, Operation *> targets;
  /// For each target, the first of the ops that have been put before it.
  DenseMap<Operation *, Operation *> fronts;
};
} // namespace

bool berth::sinkBuffers(Program &program, const CompileOptions &options) {
  return rewriteFunctions(program, options,
                          llvm::IsaPred<memref::AllocOp, memref::AllocaOp>,
                          [](Workshop &shop) { Sinking(shop).run(); });
}
