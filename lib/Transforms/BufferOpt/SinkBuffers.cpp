// Moves each allocation down to the first op that users it, together with its
// initializers: the leading ops that write it and nothing else.
//
//     %a = memref.alloc()                  ... other work ...
//     linalg.fill outs(%a)         ->      %a = memref.alloc()
//     ... other work ...                   linalg.fill outs(%a)
//     use(%a)                              use(%a)
//
// Buffers are decided from last to first, before anything moves. An op that is
// going to move then counts as standing where it will be, so that what it reads
// can follow it down.

#include "Transforms/BufferOpt/ArenaLoad.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/RewriteContext.h"
#include "Transforms/BufferOpt/Substitution.h"
#include "Transforms/BufferOpt/Tracing.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

namespace {
/// A buffer that an initializer of another buffer reads.
struct InitializerInput {
  TrackedBuffer *buffer;
  Operation *reader;
};

/// The decision for one buffer.
struct SinkMove {
  TrackedBuffer *buffer = nullptr;
  SmallVector<Operation *, 2> initializers;
  SmallVector<InitializerInput, 2> sources;
  /// The views that go along.
  SmallVector<Operation *, 2> views;
  /// The op before which all of those go, or null if they stay.
  Operation *target = nullptr;
};

class BufferSinker {
public:
  explicit BufferSinker(RewriteContext &context)
      : context(context), lists(context.lists), graph(lists.graph) {}

  void run() {
    std::vector<SinkMove> moves;
    for (TrackedBuffer &buffer : lists.locals())
      if (buffer.isAllocated() && !buffer.accesses.empty())
        findInitializers(moves.emplace_back(SinkMove{&buffer, {}, {}, {}}));
    llvm::sort(moves, [&](const SinkMove &a, const SinkMove &b) {
      return pointOf(lastOf(a)) > pointOf(lastOf(b));
    });
    for (SinkMove &move : moves)
      decide(move);
    SmallVector<SinkMove *> moved;
    for (SinkMove &move : moves)
      if (move.target && apply(move))
        moved.push_back(&move);
    for (SinkMove *move : moved) {
      RewriteAttempt{"sink", move->buffer->owner.getDefiningOp()}.accept();
      context.editor.noteChange();
      context.editor.foldSizes(*move->buffer);
      context.editor.eraseFrees(*move->buffer);
      // An initializer may have passed the free of what it reads.
      for (const InitializerInput &source : move->sources)
        context.editor.eraseFrees(*source.buffer);
    }
  }

private:
  Point pointOf(Operation *op) const { return graph.pointsOf(op).first; }

  /// Returns the last op of `move` that is not a view.
  static Operation *lastOf(const SinkMove &move) {
    return move.initializers.empty() ? move.buffer->owner.getDefiningOp()
                                     : move.initializers.back();
  }

  /// Whether `op` writes the buffer of `move` and nothing else. If so, what it
  /// reads is added to the sources.
  bool initializes(Operation *op, SinkMove &move) const {
    if (op->getNumResults() || endsBlock(op))
      return false;
    SmallVector<InitializerInput, 2> sources;
    auto visit = [&](Operation *nested) {
      if (!onlyReadsAndWrites(nested))
        return WalkResult::interrupt();
      for (TrackedBuffer *buffer : lists.buffersAt(nested)) {
        if (buffer == move.buffer)
          continue;
        if (buffer->accesses.at(pointOf(nested)).writes)
          return WalkResult::interrupt();
        sources.push_back({buffer, op});
      }
      // The access lists do not say how long a part of shared memory lives.
      for (Value operand : nested->getOperands())
        if (isa<BaseMemRefType>(operand.getType()) &&
            !lists.lastsWholeCall(operand) &&
            !llvm::all_of(lists.buffersOf(operand),
                          std::mem_fn(&TrackedBuffer::isLocal)))
          return WalkResult::interrupt();
      return WalkResult::advance();
    };
    if (!move.buffer->isWrittenIn(graph.pointsOf(op)) ||
        op->walk<WalkOrder::PreOrder>(visit).wasInterrupted())
      return false;
    llvm::append_range(move.sources, sources);
    return true;
  }

  void findInitializers(SinkMove &move) const {
    Block *home = move.buffer->home();
    std::map<Point, BufferAccess> &accesses = move.buffer->accesses;
    for (auto next = accesses.begin(); next != accesses.end();) {
      Operation *op = home->findAncestorOpInBlock(*next->second.op);
      if (!op || !initializes(op, move))
        return;
      move.initializers.push_back(op);
      next = accesses.upper_bound(graph.pointsOf(op).last);
    }
  }

  /// Returns the op before which `op` is going to stand, if it moves, or else
  /// itself.
  Operation *finalPlaceOf(Operation *op, Block *home) const {
    Operation *result = op;
    for (; op != graph.function(); op = op->getParentOp()) {
      if (Operation *target = targets.lookup(op))
        result = target;
      if (op->getBlock() == home)
        break;
    }
    return result;
  }

  /// Collects the final places of the users of `memref` that do not move with
  /// it, and the views that do.
  void collectUsers(Value memref, SinkMove &move,
                    const DenseSet<Operation *> &moving,
                    SmallVectorImpl<Operation *> &users) const {
    Block *home = move.buffer->home();
    for (OpOperand &use : memref.getUses()) {
      Operation *op = use.getOwner();
      if (onlyFrees(use) || isFoldableDim(op) ||
          moving.contains(home->findAncestorOpInBlock(*op)))
        continue;
      if (isViewSource(use) && op->getBlock() == home &&
          op->getNumResults() == 1) {
        move.views.push_back(op);
        collectUsers(op->getResult(0), move, moving, users);
      } else {
        users.push_back(finalPlaceOf(op, home));
      }
    }
  }

  /// Returns the last place before all users that runs no more often than the
  /// allocation does; or null if the buffer is there already.
  Operation *findTarget(SinkMove &move) const {
    move.views.clear();
    SmallVector<Operation *> users;
    collectUsers(move.buffer->owner, move,
                 {move.initializers.begin(), move.initializers.end()}, users);
    if (users.empty())
      return nullptr;
    Block *home = move.buffer->home();
    Operation *target = graph.commonDominatorOf(users);
    // The target may lie in a branch, but not in a loop that the allocation is
    // outside of. `inHome` ends as the op of the allocation's block on the way.
    Operation *inHome = target;
    constexpr int maxSteps = 64;
    for (int steps = 0; inHome->getBlock() != home; ++steps) {
      Block *block = inHome->getBlock();
      inHome = graph.lastDominatorOf(block);
      if (steps == maxSteps)
        return nullptr;
      if (block->isEntryBlock() ? !isConditional(inHome)
                                : !block->getSinglePredecessor())
        target = inHome;
    }
    // A result is built in its argument only if it is made in the first block.
    bool staysHome = move.buffer->isReturned ||
                     move.buffer->madeBy<memref::AllocaOp>() ||
                     hasAffineSizeUse(move.buffer->owner) ||
                     llvm::any_of(move.views, [&](Operation *view) {
                       return pointOf(view) > pointOf(inHome);
                     });
    if (pointOf(lastOf(move)) >= pointOf(inHome))
      return nullptr;
    return staysHome ? inHome : target;
  }

  /// Whether the initializers would read the same at `target`, and the load can
  /// bear what they keep alive until then. If so, that is added to the load.
  bool reserveInitializers(const SinkMove &move, Operation *target) {
    RewriteAttempt attempt{"sink initializer", move.initializers.front()};
    const TrackedBuffer &buffer = *move.buffer;
    auto next = buffer.accesses.upper_bound(graph.pointsOf(lastOf(move)).last);
    if (next == buffer.accesses.end() || next->second.overwrites)
      return attempt.refuse("nothing reads what it writes");

    // The blocks on the way to another block need not lie between the two in
    // the order of points, so then the whole function counts as lying between.
    bool inOrder = buffer.home()->findAncestorOpInBlock(*target);
    Point end = pointOf(target);
    auto barrier = lists.barriers.lower_bound(
        inOrder ? pointOf(move.initializers.front()) : 0);
    if (barrier != lists.barriers.end() && (!inOrder || *barrier < end))
      return attempt.refuse("it would pass an op that may be a barrier");
    llvm::SmallSetVector<TrackedBuffer *, 2> extended;
    for (auto [source, reader] : move.sources) {
      if (!inOrder && source->isLocal())
        return attempt.refuse("it would take a local input into another block");
      if (inOrder ? source->isWrittenIn({pointOf(reader), end - 1})
                  : !source->writes.empty())
        return attempt.refuse("it would pass a write of an input");
      if (source->isLocal() && !lists.isNeededAt(*source, target, end))
        extended.insert(source);
    }
    if (extended.empty())
      return true;

    bool hasGap =
        std::any_of(std::next(buffer.accesses.begin()), next,
                    [](auto &access) { return access.second.overwrites; });
    if (target->getBlock() != buffer.home() || hasGap)
      return attempt.refuse("its inputs would live where the buffer did not");
    return reserveInputs(move, extended.getArrayRef(), end) ||
           attempt.refuse("its inputs would take as much memory as it saves");
  }

  /// Whether `inputs` can live until `end` in the place of the buffer of
  /// `move`, and take less room. If so, the load is updated.
  bool reserveInputs(const SinkMove &move, ArrayRef<TrackedBuffer *> inputs,
                     Point end) {
    // An input of the buffer's own type saves nothing. Seeing that first spares
    // most functions the measuring of their load.
    if (llvm::any_of(inputs, [&](TrackedBuffer *input) {
          return input->isReturned ||
                 input->owner.getType() == move.buffer->owner.getType();
        }))
      return false;
    if (!load)
      load.emplace(lists, context.options.policy);
    int64_t bytes = 0, saved = load->bytesOf(*move.buffer);
    for (TrackedBuffer *input : inputs)
      bytes += load->bytesOf(*input);
    if (bytes >= saved || !load->hasRoom({end, end}, bytes))
      return false;
    Point start = graph.pointsOf(move.initializers.front()).last;
    load->add({start + 1, end - 1}, bytes - saved);
    load->add({end, end}, bytes);
    return true;
  }

  void decide(SinkMove &move) {
    Operation *target = findTarget(move);
    // If the initializers cannot move, the allocation moves up to them.
    if (!move.initializers.empty() &&
        (!target || !reserveInitializers(move, target))) {
      move.initializers.clear();
      move.sources.clear();
      target = findTarget(move);
    }
    move.target = target;
    if (target)
      for (Operation *op : move.initializers)
        targets[op] = target;
  }

  /// Carries out `move`. Returns whether any op has moved.
  bool apply(SinkMove &move) {
    SmallVector<Operation *> ops = {move.buffer->owner.getDefiningOp()};
    llvm::append_range(ops, move.initializers);
    bool inHome = move.target->getBlock() == ops.front()->getBlock();
    for (Operation *view : move.views)
      if (!inHome || pointOf(view) < pointOf(move.target))
        ops.push_back(view);
    llvm::sort(ops, [&](Operation *a, Operation *b) {
      return pointOf(a) > pointOf(b);
    });

    Operation *&front =
        firstMovedTo.try_emplace(move.target, move.target).first->second;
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

  RewriteContext &context;
  AccessLists &lists;
  const FlowGraph &graph;
  std::optional<ArenaLoad> load;
  /// For each initializer that moves, where to.
  DenseMap<Operation *, Operation *> targets;
  /// For each target, the first of the ops that have been put before it.
  DenseMap<Operation *, Operation *> firstMovedTo;
};
} // namespace

ChangedFunctions bufferopt::sinkBuffers(const RewriteScope &scope) {
  return rewriteFunctions(
      scope, llvm::IsaPred<memref::AllocOp, memref::AllocaOp>,
      [](RewriteContext &context) { BufferSinker(context).run(); });
}
