// Checks that each heap buffer is freed once, after its last use, and that
// nothing else is.
//
// A path that the trace takes may be one that no run can take. Berth writes its
// frees to be right on every path, so there each violation is a fault. Among
// the program's own frees, it is one only if no path is free of violations.

#include "Dialect/Marks.h"
#include "Verify/Checks.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// Returns what is wrong with the buffer, and what to say of the op.
static std::pair<StringRef, StringRef> wordsFor(PathViolation::Kind kind) {
  switch (kind) {
  case PathViolation::Kind::Leak:
    return {"leaks", "a path through here neither frees nor returns it"};
  case PathViolation::Kind::DoubleFree:
    return {"is freed twice", "this is the second free"};
  case PathViolation::Kind::UseAfterFree:
    return {"is used after it is freed", "this is the use"};
  case PathViolation::Kind::FreeOfBorrowed:
    return {"is freed, though it is not a heap buffer of this function",
            "this is the free"};
  case PathViolation::Kind::UseAfterReuse:
    return {"overlaps its own next instance while both are live",
            "this uses the earlier instance"};
  case PathViolation::Kind::FreeUnderTask:
    return {"is freed while a task may still use it", "this is the free"};
  case PathViolation::Kind::ReuseUnderTask:
    return {"overlaps its own next instance while a task may still use it",
            "this makes the next instance"};
  case PathViolation::Kind::ReturnUnderTask:
    return {"loses its place while a task may still use it",
            "its function returns here"};
  case PathViolation::Kind::Escaped:
    return {"cannot be followed to its end", "it escapes here"};
  case PathViolation::Kind::TooManyPaths:
    return {"can take too many paths to follow", "the check stopped here"};
  }
  llvm_unreachable("every violation has words");
}

/// Whether Berth answers for the freeing or the place of this buffer.
static bool isOurs(TraceSource source) {
  Operation *maker = source.value.getDefiningOp();
  if (source.kind != TraceSource::Kind::Owned)
    return source.kind != TraceSource::Kind::Borrowed;
  return !marks::unmanaged.isOn(maker) &&
         (marks::buffer.isOn(maker) || marks::arena.isOn(maker));
}

void verify::reportViolations(const Trace &trace, bool lenient,
                              Findings &findings) {
  auto stopsShort = [](const PathViolation &violation) {
    return violation.kind == PathViolation::Kind::Escaped ||
           violation.kind == PathViolation::Kind::TooManyPaths;
  };
  // The program may wait for a task in a way that the trace does not see.
  auto mayBeHarmless = [&](const PathViolation &violation) {
    return stopsShort(violation) ||
           violation.kind == PathViolation::Kind::FreeUnderTask;
  };
  bool unavoidable = !lenient && !trace.hasCleanPath &&
                     llvm::none_of(trace.violations, mayBeHarmless);

  for (const PathViolation &violation : trace.violations) {
    TraceSource source = violation.source;
    Operation *maker = source.value.getDefiningOp();
    bool unmanaged =
        source.mayBeUnmanaged || (maker && marks::unmanaged.isOn(maker));
    bool ourFree = violation.op && marks::free.isOn(violation.op);
    // A function may free what it is given: that is between it and its caller.
    if (source.kind == TraceSource::Kind::Borrowed && !ourFree &&
        (!maker || stopsShort(violation)))
      continue;
    bool excused = stopsShort(violation) ||
                   (unmanaged && violation.kind == PathViolation::Kind::Leak);
    auto [what, where] = wordsFor(violation.kind);
    findings.add(!excused && (isOurs(source) || ourFree || unavoidable),
                 source.value.getLoc(), nameOf(source.value) + " " + what,
                 {{violation.op, where.str()},
                  {violation.task, "no wait for this task is proven by then"}});
  }
}

/// Groups the sources that may come to share a value.
static SmallVector<SmallVector<TraceSource, 1>>
findAliasClasses(ArrayRef<TraceSource> sources, const ControlFlow &control,
                 const UseModel &uses) {
  llvm::IntEqClasses classes(sources.size());
  DenseMap<Value, unsigned> firstReachedBy;
  for (auto [index, source] : llvm::enumerate(sources))
    uses.follow(source.value, control, [&](Value value) {
      auto [first, isNew] = firstReachedBy.try_emplace(value, index);
      classes.join(first->second, index);
      return isNew;
    });
  classes.compress();
  SmallVector<SmallVector<TraceSource, 1>> aliasClasses(
      classes.getNumClasses());
  for (auto [index, source] : llvm::enumerate(sources))
    aliasClasses[classes[index]].push_back(source);
  return aliasClasses;
}

void verify::checkOwnership(const ControlFlow &control, const UseModel &uses,
                            Findings &findings) {
  SmallVector<TraceSource> ours;
  auto check = [&](TraceSource source, bool lenient) {
    if (isOurs(source) && !isArena(source.value) && !source.mayBeUnmanaged)
      ours.push_back(source);
    else
      reportViolations(trace(source, control, uses), lenient, findings);
  };
  auto checkBorrowed = [&](Value value) {
    if (isArena(value))
      return;
    for (Value view : uses.follow(value, control))
      for (OpOperand &operand : view.getUses())
        if (uses.useOf(operand).frees)
          return check({TraceSource::Kind::Borrowed, value}, /*lenient=*/false);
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
      check({TraceSource::Kind::Owned, op->getResult(0)}, /*lenient=*/false);
    if (!isa<CallOpInterface>(op))
      return;
    for (OpResult result : op->getResults()) {
      ReturnedBuffer returned =
          isMemRef(result) ? uses.resultOf(result) : ReturnedBuffer();
      if (returned.fresh)
        check({TraceSource::Kind::Owned, result, nullptr, returned.unmanaged},
              returned.foreign);
      else if (returned.lent)
        checkBorrowed(result);
    }
  });
  for (ArrayRef<TraceSource> aliasClass : findAliasClasses(ours, control, uses))
    reportViolations(trace(aliasClass, control, uses), /*lenient=*/false,
                     findings);
}
