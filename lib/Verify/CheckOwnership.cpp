// Checks that each heap buffer is freed once, after its last use, and that
// nothing else is.
//
// A path that the trace takes may be one that no run can take. Berth writes its
// frees to be right on every path, so there each mishap is a fault. Among the
// program's own frees, it is one only if no path is free of mishaps.

#include "Dialect/Marks.h"
#include "Verify/Findings.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// What is wrong with the buffer, and what to say of the op.
static std::pair<StringRef, StringRef> wordsFor(Mishap::Kind kind) {
  switch (kind) {
  case Mishap::Kind::Leak:
    return {"leaks", "a path through here neither frees nor returns it"};
  case Mishap::Kind::DoubleFree:
    return {"is freed twice", "this is the second free"};
  case Mishap::Kind::UseAfterFree:
    return {"is used after it is freed", "this is the use"};
  case Mishap::Kind::FreeOfBorrowed:
    return {"is freed, though it is not a heap buffer of this function",
            "this is the free"};
  case Mishap::Kind::UseAfterRenewal:
    return {"overlaps its own next instance while both are live",
            "this uses the earlier instance"};
  case Mishap::Kind::FreeUnderTask:
    return {"is freed while a task may still use it", "this is the free"};
  case Mishap::Kind::RenewalUnderTask:
    return {"overlaps its own next instance while a task may still use it",
            "this makes the next instance"};
  case Mishap::Kind::ReturnUnderTask:
    return {"loses its place while a task may still use it",
            "its function returns here"};
  case Mishap::Kind::Lost:
    return {"cannot be followed to its end", "it escapes here"};
  case Mishap::Kind::TooManyPaths:
    return {"can take too many paths to follow", "the check stopped here"};
  }
  llvm_unreachable("every mishap has words");
}

static bool isOurs(Source source) {
  Operation *maker = source.value.getDefiningOp();
  if (source.kind != Source::Kind::Owned)
    return source.kind != Source::Kind::Borrowed;
  return !marks::unmanaged.isOn(maker) &&
         (marks::buffer.isOn(maker) || marks::arena.isOn(maker));
}

void verify::reportMishaps(const Trace &trace, bool lenient,
                           Findings &findings) {
  auto stopsShort = [](const Mishap &mishap) {
    return mishap.kind == Mishap::Kind::Lost ||
           mishap.kind == Mishap::Kind::TooManyPaths;
  };
  // The program may wait for a task in a way that the trace does not see.
  auto mayBeHarmless = [&](const Mishap &mishap) {
    return stopsShort(mishap) || mishap.kind == Mishap::Kind::FreeUnderTask;
  };
  bool unavoidable = !lenient && !trace.hasCleanPath &&
                     llvm::none_of(trace.mishaps, mayBeHarmless);

  for (const Mishap &mishap : trace.mishaps) {
    Source source = mishap.source;
    Operation *maker = source.value.getDefiningOp();
    bool unmanaged =
        source.mayBeUnmanaged || (maker && marks::unmanaged.isOn(maker));
    bool ourFree = mishap.op && marks::free.isOn(mishap.op);
    // A function may free what it is given: that is between it and its caller.
    if (source.kind == Source::Kind::Borrowed && !ourFree &&
        (!maker || stopsShort(mishap)))
      continue;
    bool excused =
        stopsShort(mishap) || (unmanaged && mishap.kind == Mishap::Kind::Leak);
    auto [what, where] = wordsFor(mishap.kind);
    findings.add(!excused && (isOurs(source) || ourFree || unavoidable),
                 source.value.getLoc(), nameOf(source.value) + " " + what,
                 {{mishap.op, where.str()},
                  {mishap.task, "no wait for this task is proven by then"}});
  }
}

/// Groups the sources that may come to share a value.
static SmallVector<SmallVector<Source, 1>>
findFamilies(ArrayRef<Source> sources, const Control &control,
             const Uses &uses) {
  llvm::IntEqClasses classes(sources.size());
  DenseMap<Value, unsigned> firstReachedBy;
  for (auto [index, source] : llvm::enumerate(sources))
    uses.follow(source.value, control, [&](Value value) {
      auto [first, isNew] = firstReachedBy.try_emplace(value, index);
      classes.join(first->second, index);
      return isNew;
    });
  classes.compress();
  SmallVector<SmallVector<Source, 1>> families(classes.getNumClasses());
  for (auto [index, source] : llvm::enumerate(sources))
    families[classes[index]].push_back(source);
  return families;
}

void verify::checkOwnership(const Control &control, const Uses &uses,
                            Findings &findings) {
  SmallVector<Source> ours;
  auto check = [&](Source source, bool lenient) {
    if (isOurs(source) && !isArena(source.value) && !source.mayBeUnmanaged)
      ours.push_back(source);
    else
      reportMishaps(trace(source, control, uses), lenient, findings);
  };
  auto checkBorrowed = [&](Value value) {
    if (isArena(value))
      return;
    for (Value view : uses.follow(value, control))
      for (OpOperand &operand : view.getUses())
        if (uses.of(operand).frees)
          return check({Source::Kind::Borrowed, value}, /*lenient=*/false);
  };

  for (Value argument : control.function().getArguments())
    if (isMemRef(argument))
      checkBorrowed(argument);
  control.function().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<memref::GetGlobalOp, memref::AllocaOp>(op))
      checkBorrowed(op->getResult(0));
    if (isa<memref::AllocOp>(op) ||
        (marks::allocator.isOn(op) && op->getNumResults()))
      findings.verdict.buffers +=
          !marks::arena.isOn(op) && !marks::frame.isOn(op);
    if (isa<memref::AllocOp>(op))
      check({Source::Kind::Owned, op->getResult(0)}, /*lenient=*/false);
    if (!isa<CallOpInterface>(op))
      return;
    for (OpResult result : op->getResults()) {
      Returned returned = isMemRef(result) ? uses.of(result) : Returned();
      if (returned.fresh)
        check({Source::Kind::Owned, result, nullptr, returned.unmanaged},
              returned.foreign);
      else if (returned.lent)
        checkBorrowed(result);
    }
  });
  for (ArrayRef<Source> family : findFamilies(ours, control, uses))
    reportMishaps(trace(family, control, uses), /*lenient=*/false, findings);
}
