// Expands a call tree into one plan, as if its calls were inlined. The program
// point of each call becomes as many points as its callee has, and the buffer
// that is the callee's workspace gives way to the buffers that lie in it.

#include "Plan/Plan.h"
#include "Support/LiveBytes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace berth;

/// A call tree can be exponential in the program. Past these limits, a callee's
/// workspace stays one buffer.
constexpr size_t maxExpandedBuffers = 100'000;
constexpr size_t maxCallDepth = 64;

/// For each arena of a callee, the caller's buffer that provides it.
using CalleeWorkspaces = std::vector<const PlannedBuffer *>;
using FunctionPlanSet = llvm::SetVector<const FunctionPlan *>;

/// Returns the number of program points up to the end of the last lifetime.
static int64_t pointCountOf(const FunctionPlan &function) {
  int64_t count = 1;
  for (const PlannedBuffer &buffer : function.buffers)
    if (!buffer.lifetime.empty())
      count = std::max(count, buffer.lifetime.back().end);
  return count;
}

/// Measures the max load of an arena again. A workspace counted as live in full
/// for the whole call, so the max load of its buffers may be less.
static void remeasureMaxLoad(FunctionPlan &function, unsigned arenaIndex) {
  LiveBytes liveBytes;
  for (const PlannedBuffer &buffer : function.buffers) {
    if (buffer.arena != arenaIndex)
      continue;
    int64_t bytes = llvm::alignTo(buffer.bytes.value_or(0), buffer.alignment);
    for (Interval interval : buffer.lifetime)
      liveBytes.add(interval.begin, interval.end, bytes);
  }
  LiveBytes::Peak peak = liveBytes.peak();
  PlannedArena &arena = function.arenas[arenaIndex];
  arena.maxLoad = peak.load;
  if (peak.load)
    arena.peak = peak.point;
  arena.proven = arena.bytes == arena.maxLoad;
}

static void makeNamesUnique(FunctionPlan &function) {
  llvm::StringSet<> names;
  for (auto [number, buffer] : llvm::enumerate(function.buffers))
    while (!names.insert(buffer.name).second)
      buffer.name += "#" + std::to_string(number);
}

/// Adds the checkpoints and forward steps of one call to those of its caller.
static void addReplayCounts(FunctionPlan &caller, const FunctionPlan &callee) {
  if (!callee.checkpoints)
    return;
  bool callerIsKnown = caller.forwardSteps || !caller.checkpoints;
  if (callerIsKnown && callee.forwardSteps)
    caller.forwardSteps =
        caller.forwardSteps.value_or(0) + *callee.forwardSteps;
  else
    caller.forwardSteps.reset();
  caller.checkpoints = callee.checkpoints;
}

/// Returns `buffer` of a callee with its offset and lifetime in the caller's
/// terms, for a call whose first program point is `start`.
static PlannedBuffer relocate(PlannedBuffer buffer, int64_t start,
                              const CalleeWorkspaces &workspaces) {
  for (Interval &interval : buffer.lifetime)
    interval = {interval.begin + start, interval.end + start};
  if (!buffer.arena)
    return buffer;
  const PlannedBuffer &workspace = *workspaces[*buffer.arena];
  buffer.arena = workspace.arena;
  if (workspace.inResult) {
    buffer.inResult = workspace.inResult;
    buffer.inResult->offset += buffer.offset.value_or(0);
    buffer.offset.reset();
  } else if (buffer.offset && workspace.offset) {
    *buffer.offset += *workspace.offset;
  } else {
    buffer.offset.reset();
    if (buffer.placement == PlacementKind::Fixed)
      buffer.placement = PlacementKind::Symbolic;
  }
  return buffer;
}

namespace {
/// The plan of one function while its calls are expanded, in their order.
class CallerExpansion {
public:
  explicit CallerExpansion(const FunctionPlan &caller)
      : caller(caller), peaksInCallees(caller.arenas.size()) {
    for (const PlannedBuffer &buffer : caller.buffers)
      if (!buffer.workspaceOf.empty() && buffer.lifetime.size() == 1)
        workspacesAt[buffer.lifetime[0].begin].push_back(&buffer);
  }

  /// Returns the workspaces of a call, or none if the callee's buffers cannot
  /// be located in them.
  std::optional<CalleeWorkspaces> findWorkspaces(const PlannedCall &call,
                                                 const FunctionPlan &callee) {
    llvm::ArrayRef<const PlannedBuffer *> candidates = workspacesAt[call.point];
    CalleeWorkspaces workspaces;
    for (const PlannedArena &arena : callee.arenas) {
      const auto *found =
          llvm::find_if(candidates, [&](const PlannedBuffer *buffer) {
            return mlir::cast<mlir::MemRefType>(buffer->type)
                       .getMemorySpace() == arena.memorySpace;
          });
      if (found == candidates.end())
        return std::nullopt;
      const PlannedBuffer *workspace = *found;
      bool isOnHeap = !workspace->arena && !workspace->inResult;
      bool isKnownOnlyToCaller = arena.symbolic && workspace->bytes;
      if (isOnHeap || isKnownOnlyToCaller)
        return std::nullopt;
      workspaces.push_back(workspace);
    }
    return workspaces;
  }

  /// Puts the buffers of `callee` in the place of the call's `workspaces`.
  void expand(const PlannedCall &call, const FunctionPlan &callee,
              const CalleeWorkspaces &workspaces) {
    std::string prefix = makePrefix(callee.name);
    int64_t start = renumber(call.point);
    for (const PlannedBuffer &buffer : callee.buffers) {
      // The caller lists a result as its own.
      if (buffer.isResult)
        continue;
      calleeBuffers.push_back(relocate(buffer, start, workspaces));
      calleeBuffers.back().name.insert(0, prefix);
    }
    for (auto [workspace, arena] : llvm::zip(workspaces, callee.arenas)) {
      expandedWorkspaces.insert(workspace);
      if (workspace->arena &&
          caller.arenas[*workspace->arena].peak == call.point)
        peaksInCallees[*workspace->arena] = start + arena.peak;
    }
    pointShifts[call.point + 1] = start - call.point + pointCountOf(callee) - 1;
  }

  /// Writes the buffers and arenas into `whole`, a copy of the caller's plan.
  void finish(FunctionPlan &whole) const {
    whole.calls.clear();
    whole.buffers.clear();
    llvm::SmallDenseSet<unsigned> changedArenas;
    for (const PlannedBuffer &buffer : caller.buffers) {
      if (!expandedWorkspaces.contains(&buffer)) {
        for (Interval &interval : whole.buffers.emplace_back(buffer).lifetime)
          interval = {renumber(interval.begin), renumber(interval.end)};
      } else if (buffer.arena) {
        changedArenas.insert(*buffer.arena);
      }
    }
    llvm::append_range(whole.buffers, calleeBuffers);
    makeNamesUnique(whole);
    for (auto [index, arena] : llvm::enumerate(whole.arenas)) {
      arena.peak = peaksInCallees[index].value_or(renumber(arena.peak));
      if (!arena.symbolic && changedArenas.contains(index))
        remeasureMaxLoad(whole, index);
    }
  }

private:
  /// Returns the number that a program point of the caller has once the calls
  /// before it are expanded.
  int64_t renumber(int64_t point) const {
    return point + std::prev(pointShifts.upper_bound(point))->second;
  }

  /// Returns what the names of a callee's buffers start with: `@f/` for the
  /// first call of `f`, and `@f#2/` for the second.
  std::string makePrefix(llvm::StringRef callee) {
    callee.consume_back(".body");
    // The author of a function that was split did not write that call.
    if (callee == caller.name && caller.calls.size() == 1)
      return "";
    std::string prefix = ("@" + callee).str();
    if (unsigned number = ++callCounts[callee]; number > 1)
      prefix += "#" + std::to_string(number);
    return prefix + "/";
  }

  const FunctionPlan &caller;
  /// The callee workspaces that are live at each program point.
  std::map<int64_t, llvm::SmallVector<const PlannedBuffer *, 1>> workspacesAt;
  llvm::DenseSet<const PlannedBuffer *> expandedWorkspaces;
  std::vector<PlannedBuffer> calleeBuffers;
  llvm::StringMap<unsigned> callCounts;
  /// How far the program points have moved, from each key on.
  std::map<int64_t, int64_t> pointShifts = {{0, 0}};
  /// The new peak of each arena whose peak was at an expanded call.
  std::vector<std::optional<int64_t>> peaksInCallees;
};

/// Expands the calls of each function once, callees first.
class CallTreeExpander {
public:
  explicit CallTreeExpander(const Plan &plan) : plan(plan) {}

  /// Returns the plan of `function` with its calls expanded.
  const FunctionPlan &expand(const FunctionPlan &function) {
    if (auto found = expanded.find(&function); found != expanded.end())
      return found->second;
    callStack.push_back(&function);
    FunctionPlan whole = expandCalls(function);
    callStack.pop_back();
    return expanded[&function] = std::move(whole);
  }

  /// Returns the functions whose buffers the expanded `function` lists.
  FunctionPlanSet functionsExpandedIn(const FunctionPlan &function) const {
    FunctionPlanSet all;
    all.insert(&function);
    for (size_t i = 0; i < all.size(); ++i)
      all.insert_range(expandedCallees.lookup(all[i]));
    return all;
  }

private:
  FunctionPlan expandCalls(const FunctionPlan &function) {
    FunctionPlan whole = function;
    CallerExpansion expansion(function);
    for (const PlannedCall &call : function.calls) {
      const FunctionPlan *target = &plan.functions[call.callee];
      if (callStack.size() > maxCallDepth ||
          llvm::is_contained(callStack, target))
        continue;
      const FunctionPlan &callee = expand(*target);
      addReplayCounts(whole, callee);
      std::optional<CalleeWorkspaces> workspaces =
          expansion.findWorkspaces(call, callee);
      if (!workspaces || callee.buffers.empty() ||
          bufferCount + callee.buffers.size() > maxExpandedBuffers)
        continue;
      bufferCount += callee.buffers.size();
      expandedCallees[&function].push_back(target);
      expansion.expand(call, callee, *workspaces);
    }
    expansion.finish(whole);
    return whole;
  }

  const Plan &plan;
  std::map<const FunctionPlan *, FunctionPlan> expanded;
  std::vector<const FunctionPlan *> callStack;
  llvm::DenseMap<const FunctionPlan *, std::vector<const FunctionPlan *>>
      expandedCallees;
  size_t bufferCount = 0;
};
} // namespace

/// Describes an arena that `callee` allocates as one buffer on the heap.
static PlannedBuffer describeHeapArena(const FunctionPlan &callee,
                                       const PlannedArena &arena,
                                       mlir::Location location) {
  PlannedBuffer buffer(
      location, mlir::MemRefType::get(
                    {arena.symbolic ? mlir::ShapedType::kDynamic : arena.bytes},
                    mlir::IntegerType::get(location.getContext(), 8),
                    mlir::AffineMap(), arena.memorySpace));
  buffer.name = "@" + callee.name;
  buffer.workspaceOf = callee.name;
  buffer.alignment = arena.alignment;
  buffer.reason = "it is the arena of a callee that is not only called by name";
  if (!arena.symbolic)
    buffer.bytes = arena.bytes;
  return buffer;
}

/// Returns what `callee` allocates by itself: its temporaries on the heap, and
/// each arena that no caller provides.
static std::vector<PlannedBuffer> heapBuffersOf(const FunctionPlan &callee) {
  std::vector<PlannedBuffer> heap;
  llvm::SmallDenseSet<unsigned> seenArenas;
  for (const PlannedBuffer &buffer : callee.buffers) {
    if (buffer.placement == PlacementKind::Heap && !buffer.isResult) {
      heap.push_back(buffer);
      heap.back().name = "@" + callee.name + "/" + buffer.name;
    }
    if (!buffer.arena || !seenArenas.insert(*buffer.arena).second)
      continue;
    const PlannedArena &arena = callee.arenas[*buffer.arena];
    if (arena.provider == ArenaProvider::Heap)
      heap.push_back(describeHeapArena(callee, arena, buffer.location));
  }
  return heap;
}

FunctionPlan Plan::withCallees(const FunctionPlan &function) const {
  CallTreeExpander expander(*this);
  FunctionPlan whole = expander.expand(function);
  FunctionPlanSet expanded = expander.functionsExpandedIn(function), reached;
  Interval wholeCall = {0, pointCountOf(whole)};
  reached.insert(&function);
  for (size_t i = 0; i < reached.size(); ++i) {
    const FunctionPlan *next = reached[i];
    whole.recursesWithBuffers |= next->isRecursive && !next->buffers.empty();
    for (size_t callee : next->callees)
      reached.insert(&functions[callee]);
    if (expanded.contains(next))
      continue;
    for (PlannedBuffer &buffer : heapBuffersOf(*next)) {
      buffer.lifetime = {wholeCall};
      whole.buffers.push_back(std::move(buffer));
    }
  }
  makeNamesUnique(whole);
  return whole;
}
