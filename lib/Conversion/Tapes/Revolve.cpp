#include "Conversion/Tapes/Revolve.h"

#include "Analysis/Access.h"
#include "Builders/AllocOps.h"
#include "Builders/CopyOps.h"
#include "Builders/ViewOps.h"
#include "Conversion/Tapes/BinomialSchedule.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;
using enum arith::CmpIPredicate;

/// Whether a later op in the block of `op` may see what `op` writes to
/// `memref`.
static bool mayBeReadAfter(Value memref, Operation *op) {
  return llvm::any_of(memref.getUsers(), [&](Operation *user) {
    if (std::optional<ViewInfo> view = describeView(user))
      return mayBeReadAfter(view->result, op);
    Operation *peer = op->getBlock()->findAncestorOpInBlock(*user);
    return peer && peer != op &&
           (op->isBeforeInBlock(peer) || isa<PushOp>(user) ||
            user->hasTrait<OpTrait::IsTerminator>() ||
            llvm::any_of(user->getResults(), isMemRef));
  });
}

namespace {
struct StatePart {
  /// The value or the buffer within the forward loop.
  Value original;
  /// A buffer for the working copy, and one with a row for each checkpoint.
  Value working, checkpoints;
};

class CheckpointRewriter {
public:
  CheckpointRewriter(const Replay &replay, int64_t checkpoints,
                     const Policy &policy)
      : replay(replay), loop(replay.sweep.forward),
        reverse(replay.sweep.reverse), checkpoints(checkpoints),
        policy(policy) {}

  CheckpointedLoop run() {
    for (Operation *free : replay.frees)
      free->erase();
    count = ContainerWriter(loop).tripCountOf(loop);
    allocateState();
    rewriteReverseLoop();
    rewriteForwardLoop();
    return {runsOwnStep, {*numTaken, *nextStop}};
  }

private:
  /// A buffer that can hold `like`, or if `copies` is not 0, so many rows of
  /// that.
  Value allocateLike(ContainerWriter &writer, StringRef name, Value like,
                     int64_t copies = 0) {
    auto given = dyn_cast<MemRefType>(like.getType());
    MemRefType type = given ? given : MemRefType::get({}, like.getType());
    SmallVector<Value> sizes;
    if (given)
      sizes = sequence::dynamicSizesOf(type, writer.sizesOf(like));
    SmallVector<int64_t> shape(type.getShape());
    if (copies)
      shape.insert(shape.begin(), copies);
    type = MemRefType::get(shape, type.getElementType(), nullptr,
                           type.getMemorySpace());
    return writeAlloc(writer,
                      NameLoc::get(writer.getStringAttr(name), like.getLoc()),
                      policy, type, sizes);
  }

  void allocateState() {
    ContainerWriter writer(loop);
    auto add = [&](Value original, Value like) {
      parts.push_back({original, allocateLike(writer, "replayed", like),
                       allocateLike(writer, "checkpoints", like, checkpoints)});
    };
    for (auto [current, first] :
         llvm::zip(loop.getRegionIterArgs(), loop.getInits()))
      add(current, first);
    for (Value buffer : replay.stateBuffers)
      add(buffer, buffer);
    for (Value buffer : replay.savedBuffers) {
      Value copy = allocateLike(writer, "saved", buffer);
      writeCopy(writer, buffer.getLoc(), policy, buffer, copy);
      saved.map(buffer, copy);
    }
    checkpointSteps =
        allocateLike(writer, "checkpoint steps", count, checkpoints);
    numTaken.emplace(writer);
    nextStop.emplace(writer);
  }

  /// A view of the row of `part` in the checkpoint with that number.
  Value checkpointOf(ContainerWriter &writer, const StatePart &part,
                     Value number) {
    auto all = cast<MemRefType>(part.checkpoints.getType());
    auto one = cast<MemRefType>(part.working.getType());
    SmallVector<OpFoldResult> sizes =
        mixAsTyped(writer, one.getShape(), writer.sizesOf(part.working));
    sizes.insert(sizes.begin(), writer.getIndexAttr(1));
    auto type = MemRefType::get(
        one.getShape(), one.getElementType(),
        StridedLayoutAttr::get(
            one.getContext(), ShapedType::kDynamic,
            ArrayRef(all.getStridesAndOffset().first).drop_front()),
        one.getMemorySpace());
    return memref::SubViewOp::create(
        writer, type, part.checkpoints, writer.sliceOffsets(all, 0, number),
        sizes, SmallVector<OpFoldResult>(sizes.size(), writer.getIndexAttr(1)));
  }

  void copyInto(ContainerWriter &writer, Value value, Value into) {
    if (isMemRef(value))
      writeCopy(writer, writer.getLoc(), policy, value, into);
    else
      memref::StoreOp::create(writer, value, into, ValueRange());
  }

  /// Saves the state before `step` as the next checkpoint: the working copy in
  /// a
  /// replay, and otherwise the original.
  void save(ContainerWriter &writer, Value step, bool isReplay) {
    Value number = numTaken->load(writer);
    for (const StatePart &part : parts)
      copyInto(writer, isReplay ? part.working : part.original,
               checkpointOf(writer, part, number));
    memref::StoreOp::create(writer, step, checkpointSteps, number);
    numTaken->store(writer, writer.add(number, writer.index(1)));
  }

  /// The step at which to stop next, from the last checkpoint at `step`.
  Value stopAfter(ContainerWriter &writer, Value step, Value end) {
    Value available =
        writer.subtract(writer.index(checkpoints + 1), numTaken->load(writer));
    return writer.add(
        step, writeAdvance(writer, writer.subtract(end, step), available));
  }

  void rewriteForwardLoop() {
    for (PushOp push : opsIn<PushOp>(loop))
      if (llvm::is_contained(replay.sweep.tapes, push.getTape()))
        push.erase();
    ContainerWriter writer(&loop.getBody()->front());
    writer.setLoc(loop.getLoc());
    Value step = writer.iterationNumberOf(loop);
    writer.ifThen(writer.compare(eq, step, nextStop->load(writer)), [&] {
      Value last = writer.subtract(count, writer.index(1));
      // The first reverse iteration needs no checkpoint to restore from.
      writer.ifThen(writer.compare(eq, step, last), [&] {
        for (const StatePart &part : parts)
          copyInto(writer, part.original, part.working);
      });
      writer.ifThen(writer.compare(ne, step, last), [&] {
        save(writer, step, /*isReplay=*/false);
        nextStop->store(writer, stopAfter(writer, step, count));
      });
    });
  }

  /// Clones the body to run on the working state, and returns the clones of its
  /// outermost ops. These push only on their own tapes and those in `mapping`.
  SmallVector<Operation *> copyStep(ContainerWriter &writer, Value step,
                                    IRMapping &mapping) {
    mapping.map(loop.getInductionVar(), writer.inductionValueAt(loop, step));
    for (const StatePart &part : parts)
      mapping.map(part.original, isMemRef(part.original)
                                     ? part.working
                                     : memref::LoadOp::create(
                                           writer, part.working, ValueRange()));
    for (Operation &op : loop.getBody()->without_terminator())
      writer.clone(op, mapping);
    loop.getBody()->walk([&](Operation *op) {
      auto push = dyn_cast<PushOp>(op);
      if (replay.outputWrites.contains(op) || isa<memref::DeallocOp>(op) ||
          (push && !mapping.contains(push.getTape()))) {
        mapping.lookup(op)->erase();
        mapping.erase(op);
      }
    });
    SmallVector<Operation *> copies;
    for (Operation &op : loop.getBody()->without_terminator())
      if (Operation *copy = mapping.lookupOrNull(&op))
        copies.push_back(copy);
    return copies;
  }

  /// Replays one whole step, and makes its results the working state.
  void advance(ContainerWriter &writer, Value step) {
    IRMapping mapping = saved;
    copyStep(writer, step, mapping);
    SmallVector<Value> values;
    for (Value yielded : loop.getYieldedValues()) {
      Value value = mapping.lookupOrDefault(yielded);
      // Unless the step has allocated it, the buffer may be a part of the
      // working state that is about to be overwritten.
      if (isMemRef(value) && !(value.getDefiningOp<memref::AllocOp>() &&
                               value.getParentBlock() == writer.getBlock())) {
        Value copy = allocateLike(writer, "swapped", value);
        copyInto(writer, value, copy);
        value = copy;
      }
      values.push_back(value);
    }
    for (auto [part, value] : llvm::zip(parts, values))
      copyInto(writer, value, part.working);
  }

  /// Brings the working state to that before `step`.
  void restore(ContainerWriter &writer, Value step) {
    Value one = writer.index(1);
    Value top = writer.subtract(numTaken->load(writer), one);
    Value from = memref::LoadOp::create(writer, checkpointSteps, top);
    for (const StatePart &part : parts)
      copyInto(writer, checkpointOf(writer, part, top), part.working);
    // A checkpoint at this very step is not needed again.
    writer.ifThen(writer.compare(eq, from, step),
                  [&] { numTaken->store(writer, top); });
    scf::WhileOp::create(
        writer, from.getType(), from,
        [&](OpBuilder &builder, Location location, ValueRange current) {
          ContainerWriter inside(location, builder);
          scf::ConditionOp::create(
              inside, inside.compare(ult, current[0], step), current);
        },
        [&](OpBuilder &builder, Location location, ValueRange current) {
          ContainerWriter inside(location, builder);
          Value stop = stopAfter(inside, current[0], inside.add(step, one));
          inside.forLoop(inside.subtract(stop, current[0]), {},
                         [&](Value i, ValueRange) {
                           advance(inside, inside.add(current[0], i));
                           return SmallVector<Value>();
                         });
          inside.ifThen(inside.compare(ult, stop, step),
                        [&] { save(inside, stop, /*isReplay=*/true); });
          scf::YieldOp::create(inside, stop);
        });
  }

  /// Whether `inner`, which is `op` or within it, pushes, pops or writes to a
  /// buffer that may be read after `op`.
  bool hasVisibleEffect(Operation *inner, Operation *op) const {
    if (isa<PushOp, PopOp>(inner))
      return true;
    auto call = dyn_cast<func::CallOp>(inner);
    return llvm::any_of(inner->getOpOperands(), [&](OpOperand &use) {
      if (!isMemRef(use.get()) || !mayWrite(use))
        return false;
      if (call && replay.readOnlyArguments.contains(
                      {call.getCalleeAttr(), use.getOperandNumber()}))
        return false;
      Value root = stripViews(use.get());
      return !root.getDefiningOp<memref::AllocOp>() || mayBeReadAfter(root, op);
    });
  }

  /// Whether a push that has not been erased needs what `op` does.
  bool isNeeded(Operation *op) const {
    auto visit = [&](Operation *inner) {
      return hasVisibleEffect(inner, op) ? WalkResult::interrupt()
                                         : WalkResult::advance();
    };
    return !op->use_empty() || op->walk(visit).wasInterrupted();
  }

  void rewriteReverseLoop() {
    ContainerWriter writer(&reverse.getBody()->front());
    writer.setLoc(loop.getLoc());
    Value number = writer.iterationNumberOf(reverse);
    Value step =
        writer.subtract(writer.subtract(count, writer.index(1)), number);
    writer.ifThen(writer.compare(ne, number, writer.index(0)),
                  [&] { restore(writer, step); });

    IRMapping mapping = saved;
    for (Value tape : replay.sweep.tapes) {
      Value own = CreateOp::create(writer, tape.getLoc(), tape.getType());
      tape.replaceUsesWithIf(own, [&](OpOperand &use) {
        return reverse->isAncestor(use.getOwner());
      });
      mapping.map(tape, own);
    }
    SmallVector<Operation *> copies = copyStep(writer, step, mapping);
    DenseSet<Operation *> stateDefinitions;
    for (Value yielded : loop.getYieldedValues())
      if (mapping.contains(yielded))
        stateDefinitions.insert(mapping.lookup(yielded).getDefiningOp());
    for (Operation *op : llvm::reverse(copies)) {
      if (!isNeeded(op))
        op->erase();
      else
        runsOwnStep |= stateDefinitions.contains(op) || isStepWork(op);
    }
  }

  /// Whether `op` counts as work of a step. Copying the state for a tape does
  /// not.
  static bool isStepWork(Operation *op) {
    return !isMemoryEffectFree(op) &&
           !isa<PushOp, memref::AllocOp, memref::CopyOp, memref::LoadOp>(op);
  }

  const Replay &replay;
  scf::ForOp loop, reverse;
  int64_t checkpoints;
  const Policy &policy;
  SmallVector<StatePart> parts;
  /// The copy of each of `replay.savedBuffers`.
  IRMapping saved;
  /// The trip count of the loops.
  Value count;
  /// A buffer with the step of each checkpoint.
  Value checkpointSteps;
  /// The number of checkpoints in use, and the step at which the forward loop
  /// next saves its state.
  std::optional<IndexVariable> numTaken, nextStop;
  bool runsOwnStep = false;
};
} // namespace

CheckpointedLoop tape::insertCheckpoints(const Replay &replay,
                                         int64_t checkpoints,
                                         const Policy &policy) {
  return CheckpointRewriter(replay, checkpoints, policy).run();
}
