#include "Compiler/Scratchpad.h"

#include "Builders/MemRefTypes.h"
#include "Support/LiveBytes.h"
#include "Support/Quantities.h"
#include "Transforms/AffineStaging/StageNestsPass.h"

using namespace mlir;
using namespace berth;

/// Returns the function's arena in `space`, plus the peak of its heap buffers
/// there.
static ScratchpadUse useOfSpace(const FunctionPlan &function, Attribute space) {
  ScratchpadUse use;
  LiveBytes onHeap;
  for (const PlannedBuffer &buffer : function.buffers) {
    if (cast<BaseMemRefType>(buffer.type).getMemorySpace() != space)
      continue;
    bool isLarger =
        !use.largest || !buffer.bytes || buffer.bytes > use.largest->bytes;
    if (use.isBounded() && isLarger)
      use.largest = buffer;
    if (buffer.arena || buffer.reusesOutput())
      continue;
    int64_t bytes = llvm::alignTo(buffer.bytes.value_or(0), buffer.alignment);
    for (Interval interval : buffer.lifetime)
      onHeap.add(interval.begin, interval.end, bytes);
  }
  use.bytes = onHeap.peak().load;
  if (const PlannedArena *arena = function.arenaIn(space))
    use.bytes += arena->bytes;
  return use;
}

ScratchpadUse berth::scratchpadUseOf(const Plan &plan, MLIRContext *context) {
  DenseSet<size_t> called;
  for (const FunctionPlan &function : plan.functions)
    for (const PlannedCall &call : function.calls)
      called.insert(call.callee);
  ScratchpadUse highest;
  for (auto [index, function] : llvm::enumerate(plan.functions)) {
    if (!function.isPublic && called.contains(index))
      continue;
    ScratchpadUse use =
        useOfSpace(plan.withCallees(function), scratchpadSpace(context));
    if (highest.isBounded() && (!use.isBounded() || use.bytes > highest.bytes))
      highest = std::move(use);
  }
  return highest;
}

void berth::reportOwnBuffers(const ScratchpadUse &use, int64_t capacity) {
  const PlannedBuffer &buffer = *use.largest;
  InFlightDiagnostic error = emitScratchpadTooSmall(buffer.location, capacity);
  if (use.isBounded())
    error << "the program's own buffers in memory space 1, such as this "
          << buffer.type << ", need " << countText(use.bytes, "byte");
  else
    error << "the size of this " << buffer.type
          << " is unbounded; give --bound";
}
