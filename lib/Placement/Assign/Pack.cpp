#include "Placement/Assign/Pack.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Placement/Assign/BufferStack.h"
#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;

FailureOr<PackedArena> berth::packArena(unsigned index,
                                        const FunctionAnalyses &analyses,
                                        PlacementDecision &decision) {
  FunctionPlan &plan = decision.plan;
  PlannedArena &arena = plan.arenas[index];
  PackedArena packed;
  int64_t total = 0;
  for (auto [number, buffer] : llvm::enumerate(plan.buffers)) {
    if (buffer.arena != index)
      continue;
    if (buffer.alignment > Policy::maxAlignment)
      return emitError(buffer.location)
             << "an alignment of " << buffer.alignment
             << " is above the limit of " << Policy::maxAlignment;
    arena.alignment = std::max(arena.alignment, buffer.alignment);
    arena.symbolic |= !buffer.bytes;

    packed.members.push_back(number);
    solver::Buffer &item = packed.problem.buffers.emplace_back();
    item.size = llvm::alignTo(
        analyses.reservations.at(decision.buffers[number]).typicalBytes,
        buffer.alignment);
    item.alignment = buffer.alignment;
    for (Interval interval : buffer.lifetime)
      item.lifetime.push_back({interval.begin, interval.end});
    total += item.size + item.alignment;
    if (total >= maxBytes)
      return emitError(buffer.location)
             << "with this " << buffer.type << ", the buffers of '" << plan.name
             << "' pass the limit of 2^60 bytes";
  }

  solver::Options options;
  options.threads = analyses.graph.function().getContext()->getNumThreads();
  packed.solution = solver::solve(packed.problem, options);
  return packed;
}

/// Returns the first program point at which the most bytes are live.
static int64_t findPeak(const solver::Problem &problem) {
  LiveBytes liveBytes;
  for (const solver::Buffer &buffer : problem.buffers)
    for (solver::Span span : buffer.lifetime)
      liveBytes.add(span.begin, span.end, buffer.size);
  return liveBytes.peak().point;
}

/// Orders the buffers of a packed arena by their offsets. In a symbolic arena,
/// the inputs and results of constant size come first, so that they get offsets
/// that the caller can know.
static void sortBottomUp(MutableArrayRef<size_t> members, bool isSymbolic,
                         const PointsTo &pointsTo,
                         const PlacementDecision &decision) {
  auto keyOf = [&](size_t member) {
    const PlannedBuffer &buffer = decision.plan.buffers[member];
    bool comesFirst = isSymbolic && buffer.bytes &&
                      pointsTo.ioOrigins().intersects(
                          pointsTo.originsOf(decision.buffers[member]));
    return std::tuple(!comesFirst, buffer.offset, member);
  };
  llvm::sort(members, [&](size_t a, size_t b) { return keyOf(a) < keyOf(b); });
}

static void setSymbolicOffset(size_t member, SizeExpr offset,
                              PlacementDecision &decision) {
  decision.symbolicOffsets[member] = offset;
  PlannedBuffer &buffer = decision.plan.buffers[member];
  buffer.offset = offset.asConstant();
  if (!buffer.offset && buffer.placement == PlacementKind::Fixed) {
    buffer.placement = PlacementKind::Symbolic;
    buffer.reason +=
        "; it lies above a buffer whose size follows from the arguments";
  }
}

/// Lets each buffer rest on those below it, whatever their sizes are. Returns
/// the size of the arena.
static SizeExpr stackSymbolically(ArrayRef<size_t> bottomUp,
                                  const FunctionAnalyses &analyses,
                                  PlacementDecision &decision) {
  SizeContext &context = analyses.sizes.context();
  ArrayRef<PlannedBuffer> buffers = decision.plan.buffers;
  // Each end is a multiple of the least alignment, which so needs no rounding.
  int64_t leastAlignment = Policy::maxAlignment;
  for (size_t member : bottomUp)
    leastAlignment = std::min(leastAlignment, buffers[member].alignment);

  DenseMap<size_t, SizeExpr> ends;
  auto highestEndOf = [&](ArrayRef<size_t> members) {
    SizeExpr highest = context.constant(0);
    llvm::SmallDenseSet<SizeExpr> seen;
    for (size_t member : members)
      if (SizeExpr end = ends.at(member); seen.insert(end).second)
        highest = context.make<arith::MaxUIOp>(highest, end);
    return highest;
  };
  BufferStack stack;
  for (size_t member : bottomUp) {
    const PlannedBuffer &buffer = buffers[member];
    SizeExpr offset = highestEndOf(llvm::map_to_vector(
        stack.push(member, buffer), std::mem_fn(&BufferBelow::buffer)));
    if (buffer.alignment > leastAlignment)
      offset = roundUp(offset, buffer.alignment);
    ends[member] = offset + analyses.reservations.at(decision.buffers[member])
                                .alignedBytes(context, buffer.alignment);
    setSymbolicOffset(member, offset, decision);
  }
  return highestEndOf(stack.tops());
}

ArenaLayout berth::assignOffsets(unsigned index, const PackedArena &packed,
                                 const FunctionAnalyses &analyses,
                                 PlacementDecision &decision) {
  FunctionPlan &plan = decision.plan;
  PlannedArena &arena = plan.arenas[index];
  const solver::Solution &solution = packed.solution;
  arena.bytes = solution.height;
  arena.maxLoad = solution.maxLoad;
  arena.proven = solution.proven && !arena.symbolic;
  arena.peak = findPeak(packed.problem);
  for (auto [member, offset] :
       llvm::zip_equal(packed.members, solution.offsets))
    plan.buffers[member].offset = offset;

  ArenaLayout layout{analyses.sizes.context().constant(arena.bytes),
                     packed.members};
  sortBottomUp(layout.bottomUp, arena.symbolic, analyses.pointsTo, decision);
  if (arena.symbolic)
    layout.size = stackSymbolically(layout.bottomUp, analyses, decision);
  return layout;
}
