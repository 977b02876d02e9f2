// Sums up for a function's callers what it does with buffers.

#include "Analysis/Access.h"
#include "Analysis/PointsTo.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace berth;

template <typename T>
static bool addAll(SmallVectorImpl<T> &into, ArrayRef<T> items) {
  size_t before = into.size();
  for (const T &item : items)
    if (!llvm::is_contained(into, item))
      into.push_back(item);
  return into.size() != before;
}

bool CallEffects::join(const CallEffects &other) {
  bool changed = false;
  auto add = [&](bool &flag, bool more) {
    changed |= more && !flag;
    flag |= more;
  };
  for (auto [mine, theirs] : llvm::zip(arguments, other.arguments)) {
    add(mine.escapes, theirs.escapes);
    add(mine.freed, theirs.freed);
    add(mine.addressReturned, theirs.addressReturned);
    add(mine.takesEntries, theirs.takesEntries);
    add(mine.reachesFree, theirs.reachesFree);
    add(mine.mayReachFree, theirs.mayReachFree);
    add(mine.givenOut, theirs.givenOut);
    add(mine.usedUnseen, theirs.usedUnseen);
    changed |= addAll<ReturnedSignals>(mine.tasks, theirs.tasks);
  }
  for (auto [mine, theirs] : llvm::zip(results, other.results)) {
    add(mine.handed, theirs.handed);
    add(mine.unknown, theirs.unknown);
    add(mine.shifted, theirs.shifted);
    add(mine.givenOut, theirs.givenOut);
    add(mine.inUse, theirs.inUse);
    changed |= addAll<unsigned>(mine.arguments, theirs.arguments);
    changed |= addAll<unsigned>(mine.earlierResults, theirs.earlierResults);
    changed |= addAll<memref::GlobalOp>(mine.globals, theirs.globals);
  }
  return changed;
}

OriginSet PointsTo::freedOrigins() const {
  OriginSet freed;
  for (OpOperand *use : allFrees)
    freed |= originsOf(use->get());
  return freed;
}

bool PointsTo::areFreesInSight() const {
  return llvm::all_of(allFrees, [&](OpOperand *use) {
    return llvm::all_of(originsOf(use->get()), [&](unsigned index) {
      const Origin &origin = allOrigins[index];
      if (origin.isOwned())
        return !origin.escapesAt;
      // Only its address tells an argument from the rest.
      return origin.kind != Origin::Kind::Unknown &&
             (origin.kind != Origin::Kind::Argument ||
              !hasOffsetBase(use->get()) ||
              isa<bufferization::DeallocOp>(use->getOwner()));
    });
  });
}

CallEffects PointsTo::summarize() const {
  FunctionOpInterface function = graph.function();
  CallEffects effects;
  effects.arguments.resize(function.getNumArguments());
  effects.results.resize(function.getNumResults());

  OriginSet freed = freedOrigins();
  for (auto [index, origin] : llvm::enumerate(allOrigins))
    if (origin.kind == Origin::Kind::Argument)
      effects.arguments[origin.argumentNumber()] = {
          .escapes = origin.escapesAt != nullptr,
          .freed = origin.freedByCall != nullptr || freed.test(index),
          .addressReturned = origin.addressReturned,
          .takesEntries = takesEntries(index, freed),
          .reachesFree = origin.escape == Origin::Escape::Free,
          .mayReachFree = origin.mayBeFreedAt != nullptr,
          .givenOut = origin.givenOutAt != nullptr,
          .usedUnseen = origin.usedUnseenAt != nullptr,
          .tasks = origin.tasks};

  for (Block &block : function.getFunctionBody()) {
    if (block.empty() || !graph.isReturn(&block.back()))
      continue;
    DenseMap<unsigned, SmallVector<unsigned>> returnedAs;
    for (auto [number, value, may] :
         llvm::zip(llvm::seq<unsigned>(function.getNumResults()),
                   block.back().getOperands(), effects.results)) {
      if (!isMemRef(value))
        continue;
      may.shifted |= hasOffsetBase(value);
      for (unsigned index : originsOf(value)) {
        const Origin &origin = allOrigins[index];
        if (origin.kind != Origin::Kind::Argument) {
          may.givenOut |= origin.givenOutAt != nullptr;
          may.inUse |= !origin.tasks.empty();
        }
        if (origin.kind == Origin::Kind::Argument) {
          addAll<unsigned>(may.arguments, origin.argumentNumber());
        } else if (origin.kind == Origin::Kind::Global) {
          addAll<memref::GlobalOp>(may.globals, origin.global);
        } else if (origin.isOwned() && !origin.escapesAt) {
          may.handed = true;
          addAll<unsigned>(may.earlierResults, returnedAs[index]);
          returnedAs[index].push_back(number);
        } else {
          may.unknown = true;
        }
      }
    }
  }
  return effects;
}
