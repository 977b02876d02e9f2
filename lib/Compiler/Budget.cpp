#include "Compiler/Budget.h"

#include "Report/Text.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"

using namespace mlir;
using namespace berth;

constexpr size_t maxListed = 8;

static auto buffersThat(const FunctionPlan &function,
                        function_ref<bool(const PlannedBuffer &)> test) {
  SmallVector<const PlannedBuffer *> found;
  for (const PlannedBuffer &buffer : function.buffers)
    if (!buffer.isResult &&
        !cast<BaseMemRefType>(buffer.type).getMemorySpace() && test(buffer))
      found.push_back(&buffer);
  llvm::sort(found, [](const PlannedBuffer *a, const PlannedBuffer *b) {
    return std::pair(b->bytes, a) < std::pair(a->bytes, b);
  });
  return found;
}

static bool isOnHeap(const PlannedBuffer &buffer) {
  return buffer.placement == Placement::Heap;
}

static bool isUnbounded(const PlannedBuffer &buffer) { return !buffer.bytes; }

bool berth::isBounded(const FunctionPlan &function) {
  const PlannedArena *arena = function.arenaIn({});
  return !(arena && arena->symbolic) && !function.recursesWithBuffers &&
         buffersThat(function, isUnbounded).empty();
}

int64_t berth::arenaBytes(const FunctionPlan &function) {
  const PlannedArena *arena = function.arenaIn({});
  return arena ? arena->bytes : 0;
}

static void list(InFlightDiagnostic &diagnostic,
                 ArrayRef<const PlannedBuffer *> buffers, bool withReason) {
  for (const PlannedBuffer *buffer : buffers.take_front(maxListed)) {
    Diagnostic &note = diagnostic.attachNote(buffer->location);
    note << printable(buffer->name) << ", " << buffer->type;
    if (buffer->bytes)
      note << ", " << countText(*buffer->bytes, "byte");
    if (withReason)
      note << ": " << buffer->reason;
  }
  if (buffers.size() > maxListed)
    diagnostic.attachNote()
        << "and " << countText(buffers.size() - maxListed, "more buffer");
}

LogicalResult berth::checkBudget(const FunctionPlan &function, int64_t budget,
                                 bool rewritten, Location location) {
  std::string name = "'" + printable(function.name) + "'";
  if (function.recursesWithBuffers) {
    InFlightDiagnostic error = emitError(location);
    error << name << " does not fit any budget: it reaches a recursion that "
          << "allocates, and whose depth is unbounded; write that as a loop";
    list(error, buffersThat(function, isOnHeap), /*withReason=*/true);
    return error;
  }
  if (!isBounded(function)) {
    InFlightDiagnostic error = emitError(location);
    error << name << " does not fit any budget while a buffer's size is "
          << "unbounded; give --bound for the sizes that its arguments set";
    list(error, buffersThat(function, isUnbounded), /*withReason=*/true);
    return error;
  }

  if (arenaBytes(function) > budget) {
    const PlannedArena &arena = *function.arenaIn({});
    bool isProven = !rewritten && (arena.proven || arena.maxLoad > budget);
    InFlightDiagnostic error = emitError(location);
    error << name << " does not fit in " << countText(budget, "byte")
          << ": the least arena reached is " << countText(arena.bytes, "byte")
          << " (" << sizeText(arena.bytes) << "). "
          << (isProven ? "That none fits is proven at -O1, but -O2 may lower it"
                       : "That none fits is not proven")
          << "; these buffers set the size:";
    list(error,
         buffersThat(function,
                     [&](const PlannedBuffer &buffer) {
                       return buffer.arena && buffer.isLiveAt(arena.peak);
                     }),
         /*withReason=*/false);
    return error;
  }

  auto onHeap = buffersThat(function, isOnHeap);
  if (!onHeap.empty()) {
    InFlightDiagnostic warning = emitWarning(location);
    warning << "the arena of " << name
            << " fits, but the budget does not count "
            << countText(onHeap.size(), "buffer") << " on the heap";
    list(warning, onHeap, /*withReason=*/true);
  }
  return success();
}
