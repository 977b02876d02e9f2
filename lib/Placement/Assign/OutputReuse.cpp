// The outputs and the arena are packed as one *joint* problem, whose height the
// solver lowers:
//
//   | output 0 | separator | output 1 | separator | arena ...
//
// Each output is a pinned buffer with the lifetime of its result. A separator
// is pinned and always live, so that no buffer lies across two parts. A buffer
// that some output must not take is also live at a time of its own, after the
// function's end, at which that output is live too.

#include "Placement/Assign/OutputReuse.h"

#include "Builders/MemRefTypes.h"
#include "Placement/Trace.h"
#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral reuseStep = "output reuse";

/// Holes below the separators often keep the height above its lower bound, and
/// the search would then use all its budget. So it gets a small one.
constexpr solver::Work jointSearchBudget = 20'000'000;
/// Each separator is live with every buffer, which limits how many are cheap.
constexpr size_t maxOutputs = 64;
/// This keeps the joint problem within the solver's limit.
constexpr solver::Bytes maxOutputBytes = solver::Bytes(1) << 52;

static bool overlaps(ArrayRef<solver::Span> spans, const PointSet &points) {
  return llvm::any_of(spans, [&](solver::Span span) {
    const auto *next = llvm::partition_point(
        points.ranges(), [&](PointRange r) { return r.last < span.begin; });
    return next != points.ranges().end() && next->first < span.end;
  });
}

namespace {
/// The part of the joint problem that stands for one output.
struct OutputPart {
  const ReusableOutput *output = nullptr;
  /// The buffers that the output could take, each by itself.
  BitVector candidates;
  /// The buffers that it must not take, though the solver would find room.
  BitVector excluded;
  /// The offset of the part in the joint problem.
  solver::Bytes base = 0;
};

/// Buffers are numbered as in the problem of the arena.
class OutputReusePacker {
public:
  OutputReusePacker(PackedArena &arena, const FunctionAnalyses &analyses,
                    PlacementDecision &decision)
      : arena(arena), analyses(analyses), decision(decision),
        buffers(arena.problem.buffers), candidates(buffers.size()) {
    options.threads = analyses.graph.function().getContext()->getNumThreads();
    options.budget = jointSearchBudget;
  }

  void run(ArrayRef<ReusableOutput> outputs) {
    for (const ReusableOutput &output : outputs)
      if (parts.size() < maxOutputs && output.bytes <= maxOutputBytes &&
          output.memorySpace == spaceOf(allocOf(0)))
        addPart(output);
    if (parts.empty())
      return;
    arenaLowerBound = maxLoadOfOthers();
    if (arenaLowerBound >= arena.solution.height)
      return declineCandidates("the buffers that no result can take need all "
                               "of the arena");
    // Sizes are rounded up, so a buffer as large as an output fits only if the
    // output's size is too. That is sound as long as only padding sticks out.
    solveJointly(/*roundOutputsUp=*/true);
    if (someBufferSticksOut())
      solveJointly(/*roundOutputsUp=*/false);
    assert(!someBufferSticksOut() && "separators keep a buffer in its output");

    PackedArena rest = packRemainingBuffers();
    if (rest.solution.height >= arena.solution.height)
      return declineCandidates("the search found no smaller arena");
    decision.plan.savedByResults +=
        arena.solution.height - rest.solution.height;
    for (const OutputPart &part : parts)
      recordBuffersIn(part);
    arena = std::move(rest);
  }

private:
  PlannedBuffer &plannedOf(size_t index) const {
    return decision.plan.buffers[arena.members[index]];
  }
  memref::AllocOp allocOf(size_t index) const {
    return decision.buffers[arena.members[index]]
        .getDefiningOp<memref::AllocOp>();
  }

  void declineCandidates(const char *reason) const {
    for (unsigned index : candidates.set_bits())
      traceDeclined(reuseStep, plannedOf(index).location, reason);
  }

  void addPart(const ReusableOutput &output) {
    OutputPart part{&output, BitVector(buffers.size()),
                    BitVector(buffers.size())};
    solver::Bytes roundedUp = llvm::alignTo(output.bytes, output.alignment);
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      auto decline = [&, location =
                             plannedOf(index).location](const char *reason) {
        traceStep(reuseStep, location,
                  "not in result " + Twine(output.result) + ", since " +
                      reason);
      };
      if (buffer.size && overlaps(buffer.lifetime, output.lifetime)) {
        decline("the two are live at once");
        continue;
      }
      const char *reason =
          *plannedOf(index).bytes > output.bytes
              ? "it is larger"
              : whyNotInOutput(allocOf(index), output, analyses);
      if (!reason) {
        part.candidates.set(index);
        continue;
      }
      decline(reason);
      if (buffer.size <= roundedUp)
        part.excluded.set(index);
    }
    candidates |= part.candidates;
    if (part.candidates.any())
      parts.push_back(std::move(part));
  }

  /// Returns the max load of the buffers that no output can take.
  solver::Bytes maxLoadOfOthers() const {
    LiveBytes liveBytes;
    for (auto [index, buffer] : llvm::enumerate(buffers))
      if (!candidates[index])
        for (solver::Span span : buffer.lifetime)
          liveBytes.add(span.begin, span.end, buffer.size);
    return liveBytes.peak().load;
  }

  /// Returns the time after the function's end that is one buffer's own.
  solver::Span ownTimeOf(size_t index) const {
    solver::Time end = analyses.graph.lastPoint() + 1;
    return {end + solver::Time(index), end + solver::Time(index) + 1};
  }

  /// Adds each output and its separator to `joint`. Sets the `base` of each
  /// part, and `arenaBase`.
  void pinOutputs(solver::Problem &joint, bool roundOutputsUp) {
    solver::Bytes maxAlignment = 1;
    for (const solver::Buffer &buffer : buffers)
      maxAlignment = std::max(maxAlignment, buffer.alignment);
    solver::Span always = {0, ownTimeOf(buffers.size()).begin};

    arenaBase = 0;
    for (OutputPart &part : parts) {
      const ReusableOutput &output = *part.output;
      solver::Bytes size =
          roundOutputsUp ? llvm::alignTo(output.bytes, output.alignment)
                         : llvm::alignDown(output.bytes, output.alignment);
      part.base = arenaBase;
      solver::Bytes end = part.base + size;
      arenaBase =
          llvm::alignTo(end + 1, std::max(maxAlignment, output.alignment));
      std::vector<solver::Span> lifetime;
      for (PointRange range : output.lifetime.ranges())
        lifetime.push_back({range.first, solver::Time(range.last) + 1});
      for (unsigned index : part.excluded.set_bits())
        lifetime.push_back(ownTimeOf(index));
      joint.buffers.push_back({size, 1, std::move(lifetime), part.base});
      joint.buffers.push_back({arenaBase - end, 1, {always}, end});
    }
  }

  /// Sets `jointOffsets`.
  void solveJointly(bool roundOutputsUp) {
    solver::Problem joint = arena.problem;
    pinOutputs(joint, roundOutputsUp);
    BitVector excluded(buffers.size());
    for (const OutputPart &part : parts)
      excluded |= part.excluded;
    for (unsigned index : excluded.set_bits())
      joint.buffers[index].lifetime.push_back(ownTimeOf(index));
    // A buffer that is never used takes no room, but must lie within something.
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      if (buffer.size && !buffer.lifetime.empty())
        continue;
      const OutputPart *part = llvm::find_if(
          parts, [&](const OutputPart &one) { return one.candidates[index]; });
      joint.buffers[index].pin = part == parts.end() ? arenaBase : part->base;
      joint.buffers[index].lifetime.clear();
    }
    // The last buffer only tells the solver how low it can hope to get.
    joint.buffers.push_back({arenaLowerBound, 1, {}, arenaBase});
    jointOffsets = solver::solve(joint, options).offsets;
    jointOffsets.resize(buffers.size());
  }

  /// Returns the part that a buffer lies in, or null if it is in the arena.
  const OutputPart *partOf(size_t index) const {
    if (jointOffsets[index] >= arenaBase)
      return nullptr;
    return std::prev(llvm::partition_point(parts, [&](const OutputPart &part) {
      return part.base <= jointOffsets[index];
    }));
  }

  bool someBufferSticksOut() const {
    return llvm::any_of(llvm::seq(buffers.size()), [&](size_t index) {
      const OutputPart *part = partOf(index);
      return part && jointOffsets[index] + *plannedOf(index).bytes >
                         part->base + part->output->bytes;
    });
  }

  /// Packs the buffers that stay in the arena by themselves, which gives the
  /// arena its max load and its proof. Their joint offsets serve if lower.
  PackedArena packRemainingBuffers() const {
    PackedArena rest;
    std::vector<solver::Bytes> offsets;
    solver::Bytes height = 0;
    for (auto [index, buffer] : llvm::enumerate(buffers)) {
      if (partOf(index))
        continue;
      rest.members.push_back(arena.members[index]);
      rest.problem.buffers.push_back(buffer);
      offsets.push_back(jointOffsets[index] - arenaBase);
      height = std::max(height, offsets.back() + buffer.size);
    }
    rest.solution = solver::solve(rest.problem, options);
    if (height < rest.solution.height) {
      rest.solution.offsets = std::move(offsets);
      rest.solution.height = height;
      rest.solution.proven = height == rest.solution.lowerBound;
    }
    return rest;
  }

  void recordBuffersIn(const OutputPart &part) {
    ReusableOutput output = *part.output;
    bool isReused = false;
    for (unsigned index : part.candidates.set_bits()) {
      if (partOf(index) != &part)
        continue;
      isReused = true;
      PlannedBuffer &buffer = plannedOf(index);
      buffer.arena.reset();
      buffer.inResult = {output.result, jointOffsets[index] - part.base};
      buffer.reason += "; it lies in result " + std::to_string(output.result) +
                       " while that is not live";
      output.alignment = std::max(output.alignment, buffer.alignment);
    }
    if (isReused)
      decision.reusedOutputs.push_back(std::move(output));
  }

  PackedArena &arena;
  const FunctionAnalyses &analyses;
  PlacementDecision &decision;
  ArrayRef<solver::Buffer> buffers;
  solver::Options options;
  /// The outputs that could take some buffer, from the bottom up.
  SmallVector<OutputPart, 2> parts;
  /// The buffers that some output could take.
  BitVector candidates;
  solver::Bytes arenaLowerBound = 0;
  /// The offset of the arena in the joint problem, and that of each buffer.
  solver::Bytes arenaBase = 0;
  std::vector<solver::Bytes> jointOffsets;
};
} // namespace

void berth::reuseOutputs(ArrayRef<ReusableOutput> outputs, PackedArena &arena,
                         const FunctionAnalyses &analyses,
                         PlacementDecision &decision) {
  if (arena.solution.height)
    OutputReusePacker(arena, analyses, decision).run(outputs);
}
