// Spells out a call tree as one plan. Each call's point becomes as many points
// as its callee has.

#include "Plan/Plan.h"
#include "Support/LiveBytes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace berth;

/// A call tree can be exponential in the program. Past these, a callee's arena
/// stays one buffer.
constexpr size_t maxBuffers = 100'000;
constexpr size_t maxDepth = 64;

static int64_t lengthOf(const FunctionPlan &function) {
  int64_t length = 1;
  for (const PlannedBuffer &buffer : function.buffers)
    if (!buffer.lifetime.empty())
      length = std::max(length, buffer.lifetime.back().end);
  return length;
}

/// The arena of a callee is in one piece, so the load may be less than it
/// seemed.
static void measureLoad(FunctionPlan &function, unsigned index) {
  PlannedArena &arena = function.arenas[index];
  LiveBytes loads;
  for (const PlannedBuffer &buffer : function.buffers) {
    if (buffer.arena != index)
      continue;
    int64_t room = llvm::alignTo(buffer.bytes.value_or(0), buffer.alignment);
    for (Interval interval : buffer.lifetime)
      loads.add(interval.begin, interval.end, room);
  }
  LiveBytes::Peak peak = loads.peak();
  arena.maxLoad = peak.load;
  if (peak.load)
    arena.peak = peak.point;
}

static void separateNames(FunctionPlan &function) {
  llvm::StringSet<> names;
  for (auto [number, buffer] : llvm::enumerate(function.buffers))
    while (!names.insert(buffer.name).second)
      buffer.name += "#" + std::to_string(number);
}

using Functions = llvm::SetVector<const FunctionPlan *>;

namespace {
class Inliner {
public:
  explicit Inliner(const Plan &plan) : plan(plan) {}

  const FunctionPlan &of(const FunctionPlan &function) {
    if (auto found = done.find(&function); found != done.end())
      return found->second;
    stack.push_back(&function);
    FunctionPlan whole = build(function);
    stack.pop_back();
    return done[&function] = std::move(whole);
  }

  /// The functions whose buffers are among those of `function`.
  Functions spelledOutIn(const FunctionPlan &function) const {
    Functions all;
    all.insert(&function);
    for (size_t i = 0; i < all.size(); ++i)
      all.insert_range(adoptions.lookup(all[i]));
    return all;
  }

private:
  /// The buffer for each arena of the callee; none if the call has to stay.
  static std::optional<std::vector<const PlannedBuffer *>>
  framesFor(const FunctionPlan &callee,
            llvm::ArrayRef<const PlannedBuffer *> candidates) {
    std::vector<const PlannedBuffer *> frames;
    for (const PlannedArena &arena : callee.arenas) {
      const auto *frame =
          llvm::find_if(candidates, [&](const PlannedBuffer *buffer) {
            return mlir::cast<mlir::MemRefType>(buffer->type)
                       .getMemorySpace() == arena.memorySpace;
          });
      if (frame == candidates.end() ||
          (!(*frame)->arena && !(*frame)->inResult) ||
          (arena.symbolic && (*frame)->bytes))
        return std::nullopt;
      frames.push_back(*frame);
    }
    return frames;
  }

  static PlannedBuffer adopt(PlannedBuffer buffer, llvm::StringRef prefix,
                             int64_t start,
                             llvm::ArrayRef<const PlannedBuffer *> frames) {
    buffer.name = (prefix + buffer.name).str();
    for (Interval &interval : buffer.lifetime)
      interval = {interval.begin + start, interval.end + start};
    if (!buffer.arena)
      return buffer;
    const PlannedBuffer &frame = *frames[*buffer.arena];
    buffer.arena = frame.arena;
    if (frame.inResult) {
      buffer.inResult = frame.inResult;
      buffer.inResult->offset += std::exchange(buffer.offset, {}).value_or(0);
      return buffer;
    }
    buffer.offset = buffer.offset && frame.offset
                        ? std::optional(*buffer.offset + *frame.offset)
                        : std::nullopt;
    if (!buffer.offset && buffer.placement == Placement::Fixed)
      buffer.placement = Placement::Symbolic;
    return buffer;
  }

  FunctionPlan build(const FunctionPlan &function) {
    std::map<int64_t, llvm::SmallVector<const PlannedBuffer *, 1>> framesAt;
    for (const PlannedBuffer &buffer : function.buffers)
      if (!buffer.frameOf.empty() && buffer.lifetime.size() == 1)
        framesAt[buffer.lifetime[0].begin].push_back(&buffer);

    FunctionPlan whole = function;
    whole.calls.clear();
    std::vector<PlannedBuffer> adopted;
    llvm::DenseSet<const PlannedBuffer *> replaced;
    llvm::StringMap<unsigned> callsSoFar;
    // From each point on, how far the points have moved.
    std::map<int64_t, int64_t> shifts = {{0, 0}};
    auto moved = [&](int64_t point) {
      return point + std::prev(shifts.upper_bound(point))->second;
    };
    std::vector<std::optional<int64_t>> peaks(function.arenas.size());
    for (const PlannedCall &call : function.calls) {
      const FunctionPlan *target = &plan.functions[call.callee];
      if (stack.size() > maxDepth || llvm::is_contained(stack, target))
        continue;
      const FunctionPlan &callee = of(*target);
      if (callee.checkpoints) {
        bool isKnown =
            callee.forwardSteps && (whole.forwardSteps || !whole.checkpoints);
        whole.forwardSteps =
            isKnown ? std::optional(whole.forwardSteps.value_or(0) +
                                    *callee.forwardSteps)
                    : std::nullopt;
        whole.checkpoints = callee.checkpoints;
      }
      auto frames = framesFor(callee, framesAt[call.point]);
      if (!frames || callee.buffers.empty() ||
          total + callee.buffers.size() > maxBuffers)
        continue;
      total += callee.buffers.size();
      adoptions[&function].push_back(target);
      llvm::StringRef name = callee.name;
      name.consume_back(".body");
      std::string prefix = ("@" + name).str();
      if (unsigned number = ++callsSoFar[prefix]; number > 1)
        prefix += "#" + std::to_string(number);
      // A function's own body is no callee to its author.
      prefix += "/";
      if (name == function.name && function.calls.size() == 1)
        prefix.clear();
      int64_t start = moved(call.point);
      // The caller lists a result as its own.
      for (const PlannedBuffer &buffer : callee.buffers)
        if (!buffer.isResult)
          adopted.push_back(adopt(buffer, prefix, start, *frames));
      for (auto [frame, arena] : llvm::zip(*frames, callee.arenas)) {
        replaced.insert(frame);
        if (frame->arena && function.arenas[*frame->arena].peak == call.point)
          peaks[*frame->arena] = start + arena.peak;
      }
      shifts[call.point + 1] = start - call.point + lengthOf(callee) - 1;
    }

    whole.buffers.clear();
    llvm::SmallDenseSet<unsigned> changed;
    for (const PlannedBuffer &buffer : function.buffers) {
      if (replaced.contains(&buffer)) {
        if (buffer.arena)
          changed.insert(*buffer.arena);
        continue;
      }
      for (Interval &interval : whole.buffers.emplace_back(buffer).lifetime)
        interval = {moved(interval.begin), moved(interval.end)};
    }
    llvm::append_range(whole.buffers, adopted);
    separateNames(whole);
    for (auto [index, arena] : llvm::enumerate(whole.arenas)) {
      arena.peak = peaks[index].value_or(moved(arena.peak));
      if (arena.symbolic || !changed.contains(index))
        continue;
      measureLoad(whole, index);
      arena.proven = arena.bytes == arena.maxLoad;
    }
    return whole;
  }

  const Plan &plan;
  std::map<const FunctionPlan *, FunctionPlan> done;
  std::vector<const FunctionPlan *> stack;
  llvm::DenseMap<const FunctionPlan *, std::vector<const FunctionPlan *>>
      adoptions;
  size_t total = 0;
};
} // namespace

/// What `callee` allocates by itself: its temporaries on the heap, and each
/// arena that no caller provides.
static std::vector<PlannedBuffer> heapOf(const FunctionPlan &callee) {
  std::vector<PlannedBuffer> heap;
  llvm::SmallDenseSet<unsigned> seen;
  for (const PlannedBuffer &buffer : callee.buffers) {
    if (buffer.placement == Placement::Heap && !buffer.isResult) {
      heap.push_back(buffer);
      heap.back().name = "@" + callee.name + "/" + buffer.name;
    }
    if (!buffer.arena || !seen.insert(*buffer.arena).second)
      continue;
    const PlannedArena &arena = callee.arenas[*buffer.arena];
    if (arena.provider != Provider::Heap)
      continue;
    PlannedBuffer &whole = heap.emplace_back(
        buffer.location,
        mlir::MemRefType::get(
            {arena.symbolic ? mlir::ShapedType::kDynamic : arena.bytes},
            mlir::IntegerType::get(buffer.type.getContext(), 8),
            mlir::AffineMap(), arena.memorySpace));
    whole.name = "@" + callee.name;
    whole.frameOf = callee.name;
    whole.alignment = arena.alignment;
    whole.reason =
        "it is the arena of a callee that is not only called by name";
    if (!arena.symbolic)
      whole.bytes = arena.bytes;
  }
  return heap;
}

FunctionPlan Plan::withCallees(const FunctionPlan &function) const {
  Inliner inliner(*this);
  FunctionPlan whole = inliner.of(function);
  Functions spelledOut = inliner.spelledOutIn(function), reached;
  Interval always = {0, lengthOf(whole)};
  reached.insert(&function);
  for (size_t i = 0; i < reached.size(); ++i) {
    const FunctionPlan *next = reached[i];
    whole.recursesWithBuffers |= next->isRecursive && !next->buffers.empty();
    for (size_t callee : next->callees)
      reached.insert(&functions[callee]);
    if (spelledOut.contains(next))
      continue;
    for (PlannedBuffer &buffer : heapOf(*next)) {
      buffer.lifetime = {always};
      whole.buffers.push_back(std::move(buffer));
    }
  }
  separateNames(whole);
  return whole;
}
