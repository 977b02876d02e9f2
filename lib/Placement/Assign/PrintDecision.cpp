// Explains a decision. Live ranges are closed, and byte ranges half-open.
//
//   function @main
//     arena in memory space 0: 320 bytes, aligned to 64, from the heap
//       max load 320 at point 9, memref.copy at net.mlir:19:3
//       proven least
//     buffer b1, memref.alloc at net.mlir:13:8 : memref<32xi32>
//       storage: arena, since its size is static, and one instance is ...
//       size: 128 bytes, aligned to 64
//       live: [9, 10]
//       offset: 192
//         directly above b0 (net.mlir:12:8), which has bytes [0, 192)
//           both are live at point 9, memref.copy at net.mlir:19:3

#include "Analysis/Labels.h"
#include "Placement/Assign/BufferStack.h"
#include "Placement/Assign/PlacementDecision.h"

#include <map>

using namespace mlir;
using namespace berth;

static StringRef nameOf(StorageClass storage) {
  switch (storage) {
  case StorageClass::Borrowed:
    return "borrowed";
  case StorageClass::Arena:
    return "arena";
  case StorageClass::Heap:
    return "heap";
  case StorageClass::Unmanaged:
    return "unmanaged";
  }
  llvm_unreachable("every storage class has a name");
}

static StringRef nameOf(ArenaProvider provider) {
  switch (provider) {
  case ArenaProvider::Heap:
    return "the heap";
  case ArenaProvider::Caller:
    return "the caller";
  case ArenaProvider::Global:
    return "a global";
  }
  llvm_unreachable("every provider has a name");
}

/// Returns the offset of `buffer` in its arena or its result, if it is
/// constant.
static std::optional<int64_t> constantOffsetOf(const PlannedBuffer &buffer) {
  return buffer.inResult ? buffer.inResult->offset : buffer.offset;
}

/// Returns, for each buffer of the plan, those that lie next below it.
static std::vector<SmallVector<BufferBelow>>
findBuffersBelow(const PlacementDecision &decision) {
  ArrayRef<PlannedBuffer> buffers = decision.plan.buffers;
  std::vector<SmallVector<BufferBelow>> below(buffers.size());
  auto stackUp = [&](ArrayRef<size_t> bottomUp) {
    BufferStack stack;
    for (size_t index : bottomUp)
      below[index] = stack.push(index, buffers[index]);
  };
  for (const ArenaLayout &layout : decision.arenaLayouts)
    stackUp(layout.bottomUp);

  std::map<unsigned, SmallVector<size_t>> inResults;
  for (auto [index, buffer] : llvm::enumerate(buffers))
    if (buffer.inResult)
      inResults[buffer.inResult->result].push_back(index);
  for (SmallVector<size_t> &members : llvm::make_second_range(inResults)) {
    llvm::sort(members, [&](size_t a, size_t b) {
      return std::pair(buffers[a].inResult->offset, a) <
             std::pair(buffers[b].inResult->offset, b);
    });
    stackUp(members);
  }
  return below;
}

namespace {
class DecisionPrinter {
public:
  DecisionPrinter(const PlacementDecision &decision,
                  const FunctionAnalyses &analyses, raw_ostream &out)
      : decision(decision), analyses(analyses), plan(decision.plan), out(out),
        points(analyses.graph), buffersBelow(findBuffersBelow(decision)) {}

  void print() {
    out << "function @" << plan.name << "\n";
    for (auto [arena, layout] : llvm::zip(plan.arenas, decision.arenaLayouts))
      printArena(arena, layout);
    for (const ReusableOutput &output : decision.reusedOutputs)
      printOutput(output);
    // The plan lists the origins that the function owns, in their order.
    size_t index = 0;
    for (const StorageChoice &choice : decision.assignment.choices)
      if (choice.storage != StorageClass::Borrowed)
        printBuffer(index++, choice);
    for (const DeallocationGroup &group : decision.assignment.deallocations)
      for (const Deallocation &free : group.deallocations)
        printDeallocation(free, group.point);
  }

private:
  void printPoint(int64_t point) {
    out << "point " << point << ", " << points.labelOf(point);
  }

  void printArena(const PlannedArena &arena, const ArenaLayout &layout) {
    out << "  arena in memory space " << Policy::nameOf(arena.memorySpace)
        << ": " << layout.size << " bytes, aligned to " << arena.alignment
        << ", from " << nameOf(arena.provider) << "\n";
    if (arena.symbolic) {
      out << "    not proven least: it keeps the order that packs typical "
             "sizes into "
          << arena.bytes << " bytes\n";
      return;
    }
    if (arena.maxLoad) {
      out << "    max load " << arena.maxLoad << " at ";
      printPoint(arena.peak);
      out << "\n";
    }
    out << (arena.proven ? "    proven least\n"
                         : "    not proven least: the search ran out\n");
  }

  void printOutput(const ReusableOutput &output) {
    out << "  result " << output.result << " is reused: " << output.bytes
        << " bytes, aligned to " << output.alignment << ", from "
        << (output.argument ? "the caller" : "the heap") << "\n    live:";
    for (PointRange range : output.lifetime.ranges())
      out << " " << range;
    out << "\n";
  }

  void printBuffer(size_t index, const StorageChoice &choice) {
    const PlannedBuffer &buffer = plan.buffers[index];
    out << "  buffer " << buffer.name << ", "
        << labelOf(decision.buffers[index]) << " : " << buffer.type
        << "\n    storage: " << nameOf(choice.storage) << ", since "
        << buffer.reason << "\n";
    if (choice.cause)
      out << "      because of " << labelOf(choice.cause) << "\n";
    if (!choice.fixItHint.empty())
      out << "      hint: " << choice.fixItHint << "\n";
    printSize(index);
    out << "    live:" << (buffer.lifetime.empty() ? " never" : "");
    for (Interval interval : buffer.lifetime)
      out << " [" << interval.begin << ", " << interval.end - 1 << "]";
    out << "\n";
    if (decision.symbolicOffsets[index])
      printSymbolicOffset(index);
    else if (constantOffsetOf(buffer))
      printConstantOffset(index);
  }

  void printSize(size_t index) {
    const PlannedBuffer &buffer = plan.buffers[index];
    const Reservation *reservation =
        analyses.reservations.lookup(decision.buffers[index]);
    out << "    size: ";
    if (buffer.bytes)
      out << *buffer.bytes << " bytes";
    else if (reservation)
      out << reservation->alignedBytes(analyses.sizes.context(), 1) << " bytes";
    else
      out << "not known on entry";
    out << ", aligned to " << buffer.alignment << "\n";
  }

  /// Prints the start of the line that names the buffer `below`.
  void printNeighbour(StringRef relation, const BufferBelow &below) {
    const PlannedBuffer &lower = plan.buffers[below.buffer];
    out << "      " << relation << " " << lower.name << " ("
        << labelOf(lower.location) << ")";
  }
  void printOverlap(const BufferBelow &below) {
    out << "\n        both are live at ";
    printPoint(below.point);
    out << "\n";
  }

  /// Prints why a buffer has nothing below it.
  void printBottom(const PlannedBuffer &buffer) {
    if (buffer.bytes == 0 || buffer.lifetime.empty())
      out << "      it takes no room\n";
    else
      out << "      nothing that is live with it lies below it\n";
  }

  /// In a symbolic arena, any of the buffers below may turn out the highest.
  void printSymbolicOffset(size_t index) {
    out << "    offset: " << decision.symbolicOffsets[index] << "\n";
    if (buffersBelow[index].empty())
      printBottom(plan.buffers[index]);
    for (const BufferBelow &below : buffersBelow[index]) {
      printNeighbour("above", below);
      printOverlap(below);
    }
  }

  void printConstantOffset(size_t index) {
    const PlannedBuffer &buffer = plan.buffers[index];
    int64_t offset = *constantOffsetOf(buffer);
    out << "    offset: " << offset;
    if (buffer.inResult)
      out << " in result " << buffer.inResult->result;
    out << "\n";
    if (buffersBelow[index].empty())
      return printBottom(buffer);

    // The solver rounds each size up to the buffer's own alignment.
    auto paddedEndOf = [&](const BufferBelow &below) {
      const PlannedBuffer &lower = plan.buffers[below.buffer];
      return *constantOffsetOf(lower) +
             int64_t(llvm::alignTo(*lower.bytes, lower.alignment));
    };
    int64_t highest = 0;
    for (const BufferBelow &below : buffersBelow[index])
      highest = std::max(highest, paddedEndOf(below));
    int64_t lowestOffset = llvm::alignTo(highest, buffer.alignment);
    int64_t usedEnd = 0;
    for (const BufferBelow &below : buffersBelow[index]) {
      if (int64_t(llvm::alignTo(paddedEndOf(below), buffer.alignment)) !=
          lowestOffset)
        continue;
      const PlannedBuffer &lower = plan.buffers[below.buffer];
      int64_t begin = *constantOffsetOf(lower), end = begin + *lower.bytes;
      usedEnd = std::max(usedEnd, end);
      printNeighbour(offset == lowestOffset ? "directly above" : "above",
                     below);
      out << ", which has bytes [" << begin << ", " << end << ")";
      printOverlap(below);
    }
    if (usedEnd < lowestOffset)
      out << "      padding for alignment: bytes [" << usedEnd << ", "
          << lowestOffset << ")\n";
    if (lowestOffset < offset)
      out << "      left free by the solver: bytes [" << lowestOffset << ", "
          << offset << ")\n";
  }

  void printDeallocation(const Deallocation &free,
                         const DeallocationPoint &point) {
    using enum DeallocationPoint::Kind;
    out << "  free of " << labelOf(free.owner) << "\n    ";
    if (point.kind == BlockStart)
      out << "at "
          << points.labelOf(analyses.graph.pointsOf(point.block).first);
    else if (point.kind == Edge)
      out << "on edge " << point.successor << " of " << labelOf(point.op);
    else
      out << (point.kind == After ? "after " : "before ") << labelOf(point.op);
    out << "\n";
    if (free.needsIndicator)
      out << "    if its ownership indicator is true\n";
    for (Value retained : free.retained)
      out << "    unless it is the buffer of " << labelOf(retained) << "\n";
    for (memref::GlobalOp global : free.retainedGlobals)
      out << "    unless it is @" << global.getSymName() << "\n";
    for (Value table : free.retainedTables)
      out << "    unless it is an entry of " << labelOf(table) << "\n";
    if (free.needsBasePointers)
      out << "    by base pointers that are carried along\n";
  }

  const PlacementDecision &decision;
  const FunctionAnalyses &analyses;
  const FunctionPlan &plan;
  raw_ostream &out;
  PointLabels points;
  std::vector<SmallVector<BufferBelow>> buffersBelow;
};
} // namespace

void PlacementDecision::print(raw_ostream &out,
                              const FunctionAnalyses &analyses) const {
  DecisionPrinter(*this, analyses, out).print();
}
