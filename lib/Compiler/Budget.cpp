#include "Compiler/Budget.h"

#include "Support/Printable.h"
#include "Support/Quantities.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"

using namespace mlir;
using namespace berth;

/// How many buffers a diagnostic names.
constexpr size_t maxBuffersListed = 8;

/// Returns the buffers in the default memory space that are no results and pass
/// `test`, the largest first.
static auto temporariesThat(const FunctionPlan &function,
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
  return buffer.placement == PlacementKind::Heap;
}

static bool isUnbounded(const PlannedBuffer &buffer) { return !buffer.bytes; }

bool berth::isBounded(const FunctionPlan &function) {
  const PlannedArena *arena = function.arenaIn({});
  return !(arena && arena->symbolic) && !function.recursesWithBuffers &&
         temporariesThat(function, isUnbounded).empty();
}

int64_t berth::arenaBytes(const FunctionPlan &function) {
  const PlannedArena *arena = function.arenaIn({});
  return arena ? arena->bytes : 0;
}

/// Adds a note for each of the first few `buffers`.
static void listBuffers(InFlightDiagnostic &diagnostic,
                        ArrayRef<const PlannedBuffer *> buffers,
                        bool withReason) {
  for (const PlannedBuffer *buffer : buffers.take_front(maxBuffersListed)) {
    Diagnostic &note = diagnostic.attachNote(buffer->location);
    note << printable(buffer->name) << ", " << buffer->type;
    if (buffer->bytes)
      note << ", " << countText(*buffer->bytes, "byte");
    if (withReason)
      note << ": " << buffer->reason;
  }
  if (buffers.size() > maxBuffersListed)
    diagnostic.attachNote()
        << "and "
        << countText(buffers.size() - maxBuffersListed, "more buffer");
}

LogicalResult berth::checkBudget(const FunctionPlan &function, int64_t budget,
                                 bool isRewritten, Location location) {
  std::string name = "'" + printable(function.name) + "'";
  if (function.recursesWithBuffers) {
    InFlightDiagnostic error = emitError(location);
    error << name << " does not fit any budget: it reaches a recursion that "
          << "allocates, and whose depth is unbounded; write that as a loop";
    listBuffers(error, temporariesThat(function, isOnHeap),
                /*withReason=*/true);
    return error;
  }
  if (!isBounded(function)) {
    InFlightDiagnostic error = emitError(location);
    error << name << " does not fit any budget while a buffer's size is "
          << "unbounded; give --bound for the sizes that its arguments set";
    listBuffers(error, temporariesThat(function, isUnbounded),
                /*withReason=*/true);
    return error;
  }

  if (arenaBytes(function) > budget) {
    const PlannedArena &arena = *function.arenaIn({});
    bool isProven = !isRewritten && (arena.proven || arena.maxLoad > budget);
    InFlightDiagnostic error = emitError(location);
    error << name << " does not fit in " << countText(budget, "byte")
          << ": the least arena reached is " << countText(arena.bytes, "byte")
          << " (" << sizeText(arena.bytes) << "). "
          << (isProven ? "That none fits is proven at -O1, but -O2 may lower it"
                       : "That none fits is not proven")
          << "; these buffers set the size:";
    listBuffers(error,
                temporariesThat(function,
                                [&](const PlannedBuffer &buffer) {
                                  return buffer.arena &&
                                         buffer.isLiveAt(arena.peak);
                                }),
                /*withReason=*/false);
    return error;
  }

  auto onHeap = temporariesThat(function, isOnHeap);
  if (!onHeap.empty()) {
    InFlightDiagnostic warning = emitWarning(location);
    warning << "the arena of " << name
            << " fits, but the budget does not count "
            << countText(onHeap.size(), "buffer") << " on the heap";
    listBuffers(warning, onHeap, /*withReason=*/true);
  }
  return success();
}
