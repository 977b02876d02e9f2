#include "Compiler/Scratchpad.h"

#include "Builders/StockOps.h"
#include "Placement/Place.h"
#include "Report/Text.h"
#include "Support/LiveBytes.h"
#include "Transforms/AffineStaging/Stage.h"

using namespace mlir;
using namespace berth;

constexpr int maxStagingTries = 6;

namespace {
/// The most that one call from outside has in the scratchpad.
struct Use {
  int64_t bytes = 0;
  /// The largest buffer of it, or one that has no bound.
  std::optional<PlannedBuffer> culprit;

  bool isBounded() const { return !culprit || culprit->bytes; }
};
} // namespace

static Use useOf(const FunctionPlan &function, Attribute space) {
  Use use;
  LiveBytes loads;
  for (const PlannedBuffer &buffer : function.buffers) {
    if (cast<BaseMemRefType>(buffer.type).getMemorySpace() != space)
      continue;
    if (use.isBounded() &&
        (!use.culprit || !buffer.bytes || buffer.bytes > use.culprit->bytes))
      use.culprit = buffer;
    if (buffer.arena || buffer.isGuest())
      continue;
    int64_t bytes = llvm::alignTo(buffer.bytes.value_or(0), buffer.alignment);
    for (Interval interval : buffer.lifetime)
      loads.add(interval.begin, interval.end, bytes);
  }
  use.bytes = loads.peak().load;
  if (const PlannedArena *arena = function.arenaIn(space))
    use.bytes += arena->bytes;
  return use;
}

static Use useOf(const Plan &plan, Attribute space) {
  DenseSet<size_t> called;
  for (const FunctionPlan &function : plan.functions)
    for (const PlannedCall &call : function.calls)
      called.insert(call.callee);
  Use most;
  for (auto [index, function] : llvm::enumerate(plan.functions)) {
    if (!function.isPublic && called.contains(index))
      continue;
    Use use = useOf(plan.withCallees(function), space);
    if (most.isBounded() && (!use.isBounded() || use.bytes > most.bytes))
      most = std::move(use);
  }
  return most;
}

static InFlightDiagnostic tooSmall(Location location, int64_t capacity) {
  return emitError(location)
         << "a scratchpad of " << countText(capacity, "byte")
         << " is too small: ";
}

static std::string needText(int64_t bytes) {
  return "no nest fits. This one needs the least, " + countText(bytes, "byte") +
         " with tags and alignment; a lower --align 1=N makes that less";
}

LogicalResult berth::stageOnly(ModuleOp module, const CompileOptions &options) {
  if (!options.scratchpad)
    return emitError(module.getLoc())
           << "staging needs a capacity: give 'scratchpad=SIZE'";
  if (failed(unplan(module)))
    return failure();
  if (std::optional<Shortfall> shortfall =
          stage(module, options.policy, *options.scratchpad))
    return tooSmall(shortfall->location, *options.scratchpad)
           << needText(shortfall->bytes);
  return success();
}

FailureOr<Plan> berth::stageAndPlace(ModuleOp module,
                                     const CompileOptions &options,
                                     function_ref<void()> retract,
                                     bool &isTooSmall) {
  if (failed(unplan(module)))
    return failure();
  OwningOpRef<ModuleOp> original = module.clone();
  int64_t capacity = *options.scratchpad;
  std::optional<Shortfall> shortfall;
  FailureOr<Plan> plan = failure();
  Use use;
  auto attempt = [&](int64_t room) {
    if (succeeded(plan)) {
      retract();
      module.getBodyRegion().takeBody(
          OwningOpRef<ModuleOp>(original->clone())->getBodyRegion());
    }
    shortfall = stage(module, options.policy, room);
    plan = place(module, options);
    if (succeeded(plan))
      use = useOf(*plan, scratchpadSpace(module.getContext()));
    return failed(plan) ||
           (!shortfall && use.isBounded() && use.bytes <= capacity);
  };
  auto refuse = [&](Location location) {
    retract();
    isTooSmall = true;
    return tooSmall(location, capacity);
  };

  // With no room, what is left is the program's own.
  if (attempt(capacity) || attempt(0))
    return plan;
  if (!use.isBounded())
    return refuse(use.culprit->location)
           << "the size of this " << use.culprit->type
           << " is unbounded; give --bound";
  if (use.bytes > capacity)
    return refuse(use.culprit->location)
           << "the program's own buffers in memory space 1, such as this "
           << use.culprit->type << ", need " << countText(use.bytes, "byte");
  int64_t room = capacity - use.bytes;
  for (int tries = 1; !attempt(room); ++tries) {
    if (shortfall)
      return refuse(shortfall->location)
             << needText(capacity - room + shortfall->bytes);
    // The arena has gaps. The same excess may well come back, so each step is
    // longer.
    int64_t step = (use.bytes - capacity) << tries;
    room = tries < maxStagingTries ? std::max<int64_t>(room - step, 0) : 0;
  }
  return plan;
}
