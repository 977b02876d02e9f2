#include "Schedule/ExplainStorage.h"

#include "Analysis/Labels.h"
#include "Schedule/Graph/PrintGraph.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Returns where a schedule first reaches its max load.
static std::string placeOfMaxLoad(const FunctionSchedule &schedule) {
  int64_t load = schedule.maxLoad();
  for (const RegionSchedule &scheduled : schedule.regions) {
    const FusionRegion &region = scheduled.region;
    for (const BodyStep &step : scheduled.body->steps())
      if (region.outsideBytes + scheduled.body->peakOf(step) >= load)
        return (step.loop ? "in the loop that ends with " : "at ") +
               labelOf(region.graph.nodes[step.end - 1].sourceOp);
  }
  return "outside the fusion regions";
}

StorageExplainer::StorageExplainer(const FunctionSchedule &schedule,
                                   const RegionSchedule &scheduled)
    : schedule(schedule), scheduled(scheduled), dims(*scheduled.dims),
      maxLoad(schedule.maxLoad()), maxLoadPlace(placeOfMaxLoad(schedule)),
      nominal(TileNest(dims, TimeEstimate::Nominal), scheduled.plan.loops),
      allSteps(nominal.steps()),
      search(dims, TimeEstimate::Nominal,
             scheduleLimitsFor(SlowdownLimit::Any).effort) {}

/// Returns what is stored of `tensor`, in the innermost body that stores it.
static Shape windowShapeOf(const TiledBody &body, int tensor) {
  for (const TiledBody &inner : body.inner)
    if (inner.nest.stores(tensor))
      return windowShapeOf(inner, tensor);
  return body.nest.storedShape(tensor, body.nest.loops().size());
}

/// Returns the tensor whose buffer `tensor` takes, or `none`.
static int overwrittenTensorOf(const TiledBody &body, int tensor) {
  int writer = body.nest.dims.users.writersOf(tensor).front();
  for (const TiledBody &inner : body.inner) {
    if (writer < inner.nest.begin || writer >= inner.nest.end)
      continue;
    for (const InPlaceWrite &write : inner.nest.inPlaceWrites)
      if (write.to == tensor)
        return write.from;
    return overwrittenTensorOf(inner, tensor);
  }
  std::optional<InPlaceWrite> write = body.nest.inPlaceWriteAt(writer);
  return write && write->to == tensor ? write->from : none;
}

std::string StorageExplainer::explain(int tensor) {
  Shape window = windowShapeOf(nominal, tensor);
  std::string text =
      window == dims.shapeOf(tensor)
          ? "not tiled: " + whyNotTiled(tensor)
          : llvm::formatv("tiled: a window of {0} of {1} is stored, {2} bytes",
                          shapeText(window), shapeText(dims.shapeOf(tensor)),
                          dims.graph.bytesOf(tensor, product(window)))
                .str();
  if (int old = overwrittenTensorOf(nominal, tensor); old != none)
    text += "; it takes the buffer of t" + std::to_string(old);
  return text;
}

std::string StorageExplainer::whyNotTiled(int tensor) {
  if (dims.graph.tensors[tensor].outlives) {
    const RegionBarrier &barrier = scheduled.region.barrier;
    std::string text = "it is needed after the fusion region";
    return barrier.op ? text + ", which ends at " + labelOf(barrier.op) : text;
  }
  if (StringRef obstacle = dims.whyUntileable(tensor); !obstacle.empty())
    return "not tileable, since " + obstacle.str();

  Interval lifetime = dims.users.lifetimeOf(tensor);
  ArrayRef<BodyStep> steps =
      ArrayRef(allSteps)
          .drop_while([&](BodyStep step) { return step.end <= lifetime.begin; })
          .take_while([&](BodyStep step) { return step.begin < lifetime.end; });
  int64_t liveBytes = 0;
  for (const BodyStep &step : steps)
    liveBytes = std::max(liveBytes, nominal.peakOf(step));
  int64_t load = scheduled.region.outsideBytes + liveBytes;
  if (std::optional<int64_t> target = schedule.objective.targetLoad;
      target && load <= *target)
    return llvm::formatv("no need, since at most {0} bytes are live with it, "
                         "and {1} may be",
                         load, *target);
  if (load < maxLoad)
    return llvm::formatv("no gain, since at most {0} bytes are live with it, "
                         "and the max load of {1} is {2}",
                         load, maxLoad, maxLoadPlace);
  return tryLoopAround(tensor, steps, liveBytes);
}

/// Searches for one loop in place of `steps` that would need less than their
/// `liveBytes`, with no slowdown limit, and returns what speaks against it.
std::string StorageExplainer::tryLoopAround(int tensor,
                                            ArrayRef<BodyStep> steps,
                                            int64_t liveBytes) {
  int begin = steps.front().begin, end = steps.back().end;
  std::string nodes = llvm::formatv("n{0} to n{1}", begin, end - 1);
  if (end - begin > maxNodesInLoop)
    return llvm::formatv("a loop around {0} would span more than {1} nodes",
                         nodes, maxNodesInLoop);
  double untiled = search.untiledCycles();
  double anyLimit = scheduleLimitsFor(SlowdownLimit::Any).tilingSlowdown;
  std::optional<TilePlan> plan =
      search.findLoop(begin, end, liveBytes - 1, anyLimit * untiled);
  if (!plan)
    return "no gain, since no loop around " + nodes +
           " was found that needs fewer bytes";
  TiledBody tried(nominal.nest, plan->loops);
  if (windowShapeOf(tried, tensor) == dims.shapeOf(tensor))
    return "not tileable, since each trip of the best loop around " + nodes +
           " needs all of it";

  double cycles = nominal.cycles() + tried.cycles() - untiled;
  for (const BodyStep &step : steps)
    cycles -=
        nominal.cyclesOf(step) - nominal.nest.cyclesOf(step.begin, step.end);
  double slowdown = cycles / untiled - 1;
  double limit =
      scheduleLimitsFor(schedule.objective.slowdownLimit).tilingSlowdown;
  int64_t outside = scheduled.region.outsideBytes;
  std::string effect = llvm::formatv(
      "a loop around {0} would lower the live bytes there from {1} to {2}",
      nodes, outside + liveBytes, outside + plan->peak);
  if (slowdown >= limit)
    return llvm::formatv("too slow, since {0}, but tiles would then add {1:P1} "
                         "to the nominal time, and the limit is {2:P1}",
                         effect, slowdown, limit);
  return "no gain, since " + effect +
         ", but the search found no lower max load for the whole function";
}
