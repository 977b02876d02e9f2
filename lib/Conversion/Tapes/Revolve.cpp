#include "Conversion/Tapes/Revolve.h"

#include "Analysis/Access.h"
#include "Builders/StockOps.h"
#include "Conversion/Tapes/Schedule.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;
using enum arith::CmpIPredicate;

static void writeIf(Writer &writer, Value condition,
                    function_ref<void()> body) {
  auto branch = scf::IfOp::create(writer, condition);
  OpBuilder::InsertionGuard guard(writer);
  writer.setInsertionPointToStart(branch.thenBlock());
  body();
}

static Value read(Writer &writer, Value counter) {
  return memref::LoadOp::create(writer, counter, ValueRange());
}

static void write(Writer &writer, Value value, Value counter) {
  memref::StoreOp::create(writer, value, counter, ValueRange());
}

/// Whether anything after `op`, in its block, may see what it writes to
/// `memref`.
static bool isSeenAfter(Value memref, Operation *op) {
  return llvm::any_of(memref.getUsers(), [&](Operation *user) {
    if (auto view = dyn_cast<ViewLikeOpInterface>(user))
      return isSeenAfter(view.getViewDest(), op);
    Operation *peer = op->getBlock()->findAncestorOpInBlock(*user);
    return peer && peer != op &&
           (op->isBeforeInBlock(peer) || isa<PushOp>(user) ||
            user->hasTrait<OpTrait::IsTerminator>() ||
            llvm::any_of(user->getResults(), isMemRef));
  });
}

namespace {
/// One part of the state.
struct Part {
  /// It is this within the forward loop.
  Value original;
  Value working, checkpoints;
};

class Rewriter {
public:
  Rewriter(const Replay &replay, int64_t checkpoints, const Policy &policy)
      : replay(replay), loop(replay.sweep.forward),
        reverse(replay.sweep.reverse), checkpoints(checkpoints),
        policy(policy) {}

  Revolved run() {
    for (Operation *free : replay.frees)
      free->erase();
    count = writeCount(loop);
    allocate();
    writeReplay();
    writeSweep();
    return {runsOwnStep, {taken, next}};
  }

private:
  Value allocate(Writer &writer, StringRef name, Value like,
                 int64_t copies = 0) {
    auto given = dyn_cast<MemRefType>(like.getType());
    MemRefType type = given ? given : MemRefType::get({}, like.getType());
    Writer::Values sizes;
    if (given)
      sizes = Writer::dynamicOf(type, writer.sizesOf(like));
    SmallVector<int64_t> shape(type.getShape());
    if (copies)
      shape.insert(shape.begin(), copies);
    type = MemRefType::get(shape, type.getElementType(), nullptr,
                           type.getMemorySpace());
    return writeAlloc(writer,
                      NameLoc::get(writer.getStringAttr(name), like.getLoc()),
                      policy, type, sizes);
  }

  void allocate() {
    Writer writer(loop);
    auto add = [&](Value original, Value like) {
      parts.push_back({original, allocate(writer, "replayed", like),
                       allocate(writer, "checkpoints", like, checkpoints)});
    };
    for (auto [current, first] :
         llvm::zip(loop.getRegionIterArgs(), loop.getInits()))
      add(current, first);
    for (Value buffer : replay.changed)
      add(buffer, buffer);
    for (Value buffer : replay.saved) {
      Value copy = allocate(writer, "saved", buffer);
      writeCopy(writer, buffer.getLoc(), policy, buffer, copy);
      saved.map(buffer, copy);
    }
    steps = allocate(writer, "checkpoint steps", count, checkpoints);
    taken = writeCounter(writer);
    next = writeCounter(writer);
  }

  Value checkpointOf(Writer &writer, const Part &part, Value number) {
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
        writer, type, part.checkpoints, writer.offsetsIn(all, 0, number), sizes,
        SmallVector<OpFoldResult>(sizes.size(), writer.getIndexAttr(1)));
  }

  void put(Writer &writer, Value value, Value into) {
    if (isMemRef(value))
      writeCopy(writer, writer.getLoc(), policy, value, into);
    else
      write(writer, value, into);
  }

  /// Saves the state before step `step` as the next checkpoint.
  void save(Writer &writer, Value step, Value Part::*source) {
    Value number = read(writer, taken);
    for (const Part &part : parts)
      put(writer, part.*source, checkpointOf(writer, part, number));
    memref::StoreOp::create(writer, step, steps, number);
    write(writer, writer.add(number, writer.index(1)), taken);
  }

  /// The step at which to stop next, from the last checkpoint at `step`.
  Value stopAfter(Writer &writer, Value step, Value end) {
    Value free =
        writer.subtract(writer.index(checkpoints + 1), read(writer, taken));
    return writer.add(step,
                      writeAdvance(writer, writer.subtract(end, step), free));
  }

  void writeSweep() {
    for (PushOp push : opsIn<PushOp>(loop))
      if (llvm::is_contained(replay.sweep.tapes, push.getTape()))
        push.erase();
    Writer writer(&loop.getBody()->front());
    writer.setLoc(loop.getLoc());
    Value step = writeNumber(writer, loop);
    writeIf(writer, writer.compare(eq, step, read(writer, next)), [&] {
      Value last = writer.subtract(count, writer.index(1));
      writeIf(writer, writer.compare(eq, step, last), [&] {
        for (const Part &part : parts)
          put(writer, part.original, part.working);
      });
      writeIf(writer, writer.compare(ne, step, last), [&] {
        save(writer, step, &Part::original);
        write(writer, stopAfter(writer, step, count), next);
      });
    });
  }

  /// Copies the body to run on the working state. It pushes only on the tapes
  /// that `mapping` has, and on its own. Gives the copies of its outermost ops.
  SmallVector<Operation *> copyStep(Writer &writer, Value step,
                                    IRMapping &mapping) {
    mapping.map(loop.getInductionVar(), writeVariable(writer, loop, step));
    for (const Part &part : parts)
      mapping.map(part.original, isMemRef(part.original)
                                     ? part.working
                                     : read(writer, part.working));
    for (Operation &op : loop.getBody()->without_terminator())
      writer.clone(op, mapping);
    loop.getBody()->walk([&](Operation *op) {
      auto push = dyn_cast<PushOp>(op);
      if (replay.outputs.contains(op) || isa<memref::DeallocOp>(op) ||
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

  void advance(Writer &writer, Value step) {
    IRMapping mapping = saved;
    copyStep(writer, step, mapping);
    Writer::Values values;
    for (Value yielded : loop.getYieldedValues()) {
      Value value = mapping.lookupOrDefault(yielded);
      // It may be a part of the working state that is about to be overwritten.
      if (isMemRef(value) && !(value.getDefiningOp<memref::AllocOp>() &&
                               value.getParentBlock() == writer.getBlock())) {
        Value copy = allocate(writer, "swapped", value);
        put(writer, value, copy);
        value = copy;
      }
      values.push_back(value);
    }
    for (auto [part, value] : llvm::zip(parts, values))
      put(writer, value, part.working);
  }

  /// Brings the working state to that before `step`.
  void restore(Writer &writer, Value step) {
    Value one = writer.index(1);
    Value top = writer.subtract(read(writer, taken), one);
    Value from = memref::LoadOp::create(writer, steps, top);
    for (const Part &part : parts)
      put(writer, checkpointOf(writer, part, top), part.working);
    writeIf(writer, writer.compare(eq, from, step),
            [&] { write(writer, top, taken); });
    scf::WhileOp::create(
        writer, from.getType(), from,
        [&](OpBuilder &builder, Location location, ValueRange at) {
          Writer inside(location, builder);
          scf::ConditionOp::create(inside, inside.compare(ult, at[0], step),
                                   at);
        },
        [&](OpBuilder &builder, Location location, ValueRange at) {
          Writer inside(location, builder);
          Value stop = stopAfter(inside, at[0], inside.add(step, one));
          inside.loop(inside.subtract(stop, at[0]), {},
                      [&](Value i, ValueRange) {
                        advance(inside, inside.add(at[0], i));
                        return Writer::Values();
                      });
          writeIf(inside, inside.compare(ult, stop, step),
                  [&] { save(inside, stop, &Part::working); });
          scf::YieldOp::create(inside, stop);
        });
  }

  /// Whether a push that has not been erased needs what `op` does.
  bool isNeeded(Operation *op) const {
    auto serves = [&](Operation *inner) {
      auto push = dyn_cast<PushOp>(inner);
      bool matters = push || isa<PopOp>(inner);
      for (OpOperand &use : inner->getOpOperands()) {
        auto call = dyn_cast<func::CallOp>(inner);
        if (!isMemRef(use.get()) || !mayWrite(use) ||
            (call && replay.onlyRead.contains(
                         {call.getCalleeAttr(), use.getOperandNumber()})))
          continue;
        Value root = stripViews(use.get());
        matters |=
            !root.getDefiningOp<memref::AllocOp>() || isSeenAfter(root, op);
      }
      return WalkResult(success(!matters));
    };
    return !op->use_empty() || op->walk(serves).wasInterrupted();
  }

  void writeReplay() {
    Writer writer(&reverse.getBody()->front());
    writer.setLoc(loop.getLoc());
    Value number = writeNumber(writer, reverse);
    Value step =
        writer.subtract(writer.subtract(count, writer.index(1)), number);
    writeIf(writer, writer.compare(ne, number, writer.index(0)),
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
    DenseSet<Operation *> makers;
    for (Value yielded : loop.getYieldedValues())
      if (mapping.contains(yielded))
        makers.insert(mapping.lookup(yielded).getDefiningOp());
    for (Operation *op : llvm::reverse(copies)) {
      if (!isNeeded(op))
        op->erase();
      else
        runsOwnStep |= makers.contains(op) || isStepWork(op);
    }
  }

  /// Copying the state for the tape is no part of a step.
  static bool isStepWork(Operation *op) {
    return !isMemoryEffectFree(op) &&
           !isa<PushOp, memref::AllocOp, memref::CopyOp, memref::LoadOp>(op);
  }

  const Replay &replay;
  scf::ForOp loop, reverse;
  int64_t checkpoints;
  const Policy &policy;
  SmallVector<Part> parts;
  IRMapping saved;
  /// The iterations, and the step of each checkpoint.
  Value count, steps;
  /// Counters: the checkpoints in use, and the step at which the sweep next
  /// stops.
  Value taken, next;
  bool runsOwnStep = false;
};
} // namespace

Revolved tape::revolve(const Replay &replay, int64_t checkpoints,
                       const Policy &policy) {
  return Rewriter(replay, checkpoints, policy).run();
}
