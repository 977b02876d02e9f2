#include "Schedule/Tile/FusedLoop.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

using llvm::divideCeilSigned;
using llvm::divideFloorSigned;

/// No useful range or trip count comes near this, and none overflows below it.
constexpr int64_t maxTileRange = int64_t(1) << 24;

const SlidingWindow *FusedLoop::localWindowOf(int tensor) const {
  auto found = windows.find(tensor);
  return found != windows.end() && found->second.isLocal ? &found->second
                                                         : nullptr;
}

Interval FusedLoop::activeTrips(const TileRange &range, int64_t extent) const {
  Interval active{divideFloorSigned(-range.end(), range.step) + 1,
                  divideFloorSigned(extent - 1 - range.begin, range.step) + 1};
  return active.intersect({firstTrip, lastTrip + 1});
}

SmallVector<int> schedule::tileableLoopsOf(const GraphNode &node) {
  SmallVector<int> loops;
  bool hasReduction = false;
  for (int loop : llvm::seq<int>(node.extents.size())) {
    // Tiling any reduction loop but the outermost would reorder the terms.
    if (node.extents[loop] <= 1 || (node.reduces(loop) && hasReduction))
      continue;
    hasReduction |= node.reduces(loop);
    loops.push_back(loop);
  }
  return loops;
}

/// Returns the least range that has both, which must have the same step.
static TileRange hullOf(const TileRange &a, const TileRange &b) {
  int64_t begin = std::min(a.begin, b.begin);
  return {a.step, begin, std::max(a.end(), b.end()) - begin};
}

/// Returns what an access of a tiled node uses of `dimension` in each trip.
static SlidingWindow windowOf(const GraphNode &node, const NodeTiling &tiling,
                              const DimIndexing &indexing, int dimension) {
  int loop = tiling.counts.loop;
  if (!tiling.step || (dimension == none && loop != none))
    return {};
  if (dimension == none)
    return {tiling};
  const AccessMap &index = indexing.coordinates[dimension];
  int64_t scale = loop == none ? 1 : index.strides[loop];
  // The indices that the node's other loops span, such as those of a filter.
  int64_t width = index.maxValue(node.extents) - index.offset + 1 -
                  (loop == none ? 0 : scale * (node.extents[loop] - 1));
  return {{scale * tiling.step, index.offset + scale * tiling.begin,
           scale * (tiling.length - 1) + width},
          dimension};
}

/// As above, for the dimension that the tiled loop steps through.
static SlidingWindow windowOf(const GraphNode &node, const NodeTiling &tiling,
                              const DimIndexing &indexing) {
  int loop = tiling.counts.loop;
  return windowOf(node, tiling, indexing,
                  loop == none ? none : indexing.dimensions[loop]);
}

/// Returns the sum over `trips` trips of `first + step * trip`, each clamped to
/// lie between 0 and `limit`.
static int64_t sumClamped(int64_t first, int64_t step, int64_t trips,
                          int64_t limit) {
  int64_t from = std::clamp<int64_t>(divideCeilSigned(-first, step), 0, trips);
  int64_t to = std::clamp(divideCeilSigned(limit - first, step), from, trips);
  return (to - from) * (2 * first + step * (from + to - 1)) / 2 +
         (trips - to) * limit;
}

namespace {
/// Works out a loop from its last node to its first. A node's tiling follows
/// from the windows that later nodes need of its outputs, and in turn widens
/// the windows of what it reads. A *sink* is a node that no later one reads.
class LoopTracer {
public:
  LoopTracer(const TileableDims &dims, const TileChoice &choice)
      : dims(dims), graph(dims.graph) {
    static_cast<TileChoice &>(loop) = choice;
    loop.nodeTilings.resize(loop.end - loop.begin);
    loop.firstTrip = maxTileRange;
    loop.lastTrip = -maxTileRange;
  }

  TracedLoop run() {
    for (int position = loop.end - 1; position >= loop.begin; --position)
      if (!traceNode(position))
        return {std::nullopt, missingFactor};
    if (loop.trips() < 2 || loop.trips() > maxTileRange || !classifyTensors())
      return {};
    for (auto [tiling, node] : llvm::zip(
             loop.nodeTilings, ArrayRef(graph.nodes).drop_front(loop.begin)))
      countTrips(tiling, tiledExtentOf(node, tiling));
    return {std::move(loop)};
  }

private:
  static int64_t tiledExtentOf(const GraphNode &node,
                               const NodeTiling &tiling) {
    return tiling.counts.loop == none ? 1 : node.extents[tiling.counts.loop];
  }

  const SlidingWindow *findWindow(int tensor) const {
    auto found = loop.windows.find(tensor);
    return found == loop.windows.end() ? nullptr : &found->second;
  }

  /// Makes the window of `tensor` take in `more`. Two windows that slide in
  /// different ways make the whole tensor.
  SlidingWindow &widenWindow(int tensor, const SlidingWindow &more) {
    SlidingWindow &window =
        loop.windows.try_emplace(tensor, more).first->second;
    bool agrees =
        window.step == more.step && window.dimension == more.dimension;
    static_cast<TileRange &>(window) =
        agrees ? hullOf(window, more) : TileRange();
    if (!window.step)
      window.dimension = none;
    return window;
  }

  /// Returns `step / scale` if that is exact. Otherwise it notes by what the
  /// tile would have to be multiplied.
  std::optional<int64_t> divideStep(int64_t step, int64_t scale) {
    if (step % scale == 0)
      return step / scale;
    missingFactor = scale / std::gcd(step, scale);
    return std::nullopt;
  }

  /// Returns the iterations that write what `window` has of an output.
  std::optional<NodeTiling> tilingToWrite(const GraphNode &node,
                                          const DimIndexing &output,
                                          const SlidingWindow &window) {
    if (window.dimension == none)
      return NodeTiling{window};
    const AccessMap &index = output.coordinates[window.dimension];
    NodeTiling tiling{{1, 0, 1}};
    if (SmallVector<unsigned> loops = outermostFirst(index); !loops.empty()) {
      tiling.counts.loop = int(loops.front());
      if (output.dimensions[tiling.counts.loop] == none)
        return NodeTiling();
    }
    SlidingWindow unit = windowOf(node, tiling, output, window.dimension);
    std::optional<int64_t> step = divideStep(window.step, unit.step);
    if (!step)
      return std::nullopt;
    tiling.step = *step;
    tiling.begin = divideCeilSigned(window.begin - unit.end() + 1, unit.step);
    int64_t end = divideCeilSigned(window.end() - unit.begin, unit.step);
    tiling.length = std::max<int64_t>(1, end - tiling.begin);
    return tiling;
  }

  /// Returns the tiling of a sink, which keeps step with whatever it shares a
  /// tensor with, or else with the last node.
  std::optional<NodeTiling> tileSink(int position) {
    const GraphNode &node = graph.nodes[position];
    auto along = [&](int axis, int64_t step) {
      NodeTiling tiling{{step, 0, step}};
      tiling.counts.loop = axis;
      tiling.accumulates = node.reduces(axis);
      return tiling;
    };
    if (position == loop.end - 1)
      return along(loop.axis, loop.tile);
    if (const SlidingWindow *window = findWindow(node.outputs.front().tensor);
        window && window->step) {
      std::optional<NodeTiling> tiling =
          tilingToWrite(node, dims.indexingOfOutput(position, 0), *window);
      if (tiling)
        tiling->length = tiling->step;
      return tiling;
    }

    SmallVector<int> axes = tileableLoopsOf(node);
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      const SlidingWindow *window =
          read.tensor == none ? nullptr : findWindow(read.tensor);
      if (!window || window->dimension == none)
        continue;
      const DimIndexing &indexing = dims.indexingOfRead(position, index);
      for (int axis : axes) {
        if (indexing.dimensions[axis] != window->dimension)
          continue;
        std::optional<int64_t> step =
            divideStep(window->step,
                       indexing.coordinates[window->dimension].strides[axis]);
        return step ? std::optional(along(axis, *step)) : std::nullopt;
      }
    }
    for (int axis : axes)
      if (node.extents[axis] == graph.nodes[loop.end - 1].extents[loop.axis])
        return along(axis, loop.tile);
    return std::nullopt;
  }

  /// Returns the iterations of a node that its readers in the loop need. If it
  /// has none, this sets `isSink`.
  std::optional<NodeTiling> tileNode(int position, bool &isSink) {
    const GraphNode &node = graph.nodes[position];
    std::optional<NodeTiling> all;
    for (auto [index, output] : llvm::enumerate(node.outputs)) {
      const SlidingWindow *window = findWindow(output.tensor);
      if (!window || !window->isRead)
        continue;
      std::optional<NodeTiling> tiling =
          tilingToWrite(node, dims.indexingOfOutput(position, index), *window);
      if (!tiling)
        return std::nullopt;
      if (all && (all->step != tiling->step ||
                  all->counts.loop != tiling->counts.loop))
        return NodeTiling();
      if (all)
        static_cast<TileRange &>(*tiling) = hullOf(*all, *tiling);
      all = tiling;
      outputDimensions[index] = window->dimension;
    }
    isSink = !all;
    if (!isSink)
      return all;
    if (const SlidingWindow *window = findWindow(node.outputs.front().tensor))
      outputDimensions.front() = window->dimension;
    all = tileSink(position);
    return all && all->step ? all : std::nullopt;
  }

  bool isNeededLater(int tensor) const {
    return dims.users.lastUseOf(tensor) >= loop.end;
  }

  /// Notes a halo, and with line buffers narrows `tiling` to what is new.
  void handleHalo(NodeTiling &tiling) {
    bool slides = tiling.counts.loop != none ||
                  !llvm::is_contained(outputDimensions, none);
    if (!tiling.step || tiling.length <= tiling.step || !slides)
      return;
    loop.hasHalo = true;
    tiling.skipsHalo = loop.usesLineBuffers;
    if (tiling.skipsHalo) {
      tiling.begin = tiling.end() - tiling.step;
      tiling.length = tiling.step;
    }
  }

  /// Starts the trips early enough for a node's first iteration. With
  /// `toTheEnd`, also makes them last until its last one.
  void extendTrips(const NodeTiling &tiling, int64_t extent, bool toTheEnd) {
    loop.firstTrip =
        std::min(loop.firstTrip, divideFloorSigned(-tiling.begin, tiling.step));
    if (toTheEnd)
      loop.lastTrip = std::max(
          loop.lastTrip, divideCeilSigned(extent - tiling.end(), tiling.step));
  }

  bool traceNode(int position) {
    const GraphNode &node = graph.nodes[position];
    outputDimensions.assign(node.outputs.size(), none);
    bool isSink = false;
    std::optional<NodeTiling> found = tileNode(position, isSink);
    if (!found || std::max({found->step, found->length,
                            std::abs(found->begin)}) > maxTileRange)
      return false;
    NodeTiling &tiling = loop.nodeTilings[position - loop.begin] = *found;
    bool needsAllIterations =
        isSink || node.hasAssert ||
        llvm::any_of(node.outputs, [&](const TensorAccess &output) {
          return isNeededLater(output.tensor);
        });
    if (needsAllIterations)
      tiling.length = std::max(tiling.length, tiling.step);
    handleHalo(tiling);
    if (tiling.step && (needsAllIterations || tiling.skipsHalo))
      extendTrips(tiling, tiledExtentOf(node, tiling), needsAllIterations);
    return widenWindows(position, tiling);
  }

  /// Makes the windows take in what the tiled node writes and reads.
  bool widenWindows(int position, const NodeTiling &tiling) {
    const GraphNode &node = graph.nodes[position];
    for (auto [index, output] : llvm::enumerate(node.outputs)) {
      const DimIndexing &indexing = dims.indexingOfOutput(position, index);
      SlidingWindow written =
          tiling.counts.loop == none
              ? windowOf(node, tiling, indexing, outputDimensions[index])
              : windowOf(node, tiling, indexing);
      // Only a flag for now: `classifyTensors` counts the indices.
      widenWindow(output.tensor, written).carried |= tiling.skipsHalo;
    }
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      if (read.tensor == none)
        continue;
      // A sum is initialized before the loop that adds to it.
      if (tiling.accumulates && read.kind == TensorRead::Kind::Init) {
        if (isWrittenInLoop(read.tensor, position))
          return false;
        continue;
      }
      const DimIndexing &indexing = dims.indexingOfRead(position, index);
      widenWindow(read.tensor, windowOf(node, tiling, indexing)).isRead = true;
    }
    return true;
  }

  bool isWrittenInLoop(int tensor, int before) const {
    return llvm::any_of(dims.users.writersOf(tensor), [&](int writer) {
      return writer >= loop.begin && writer < before;
    });
  }

  bool isLocal(int tensor) const {
    return !isNeededLater(tensor) && dims.whyUntileable(tensor).empty() &&
           llvm::none_of(dims.users.writersOf(tensor), [&](int writer) {
             return loop.tilingOf(writer).accumulates;
           });
  }

  /// Finds the local tensors, and sizes their line buffers. Fails if one needs
  /// a line buffer and has no window that slides.
  bool classifyTensors() {
    for (int position = loop.begin; position < loop.end; ++position) {
      for (const TensorAccess &output : graph.nodes[position].outputs) {
        if (dims.users.writersOf(output.tensor).front() != position)
          continue;
        SlidingWindow &window = loop.windows[output.tensor];
        window.isLocal = isLocal(output.tensor);
        (window.isLocal ? loop.local : loop.escaping).push_back(output.tensor);
        if (!window.isLocal || !window.carried)
          continue;
        if (window.dimension == none)
          return false;
        window.carried = std::max<int64_t>(0, window.length - window.step);
      }
    }
    return true;
  }

  void countTrips(NodeTiling &tiling, int64_t extent) const {
    TileTrips &counts = tiling.counts;
    counts.trips = loop.trips();
    if (!tiling.step)
      return;
    Interval active = loop.activeTrips(tiling, extent);
    auto sumOverTrips = [&](int64_t index) {
      return sumClamped(tiling.step * active.begin + index, tiling.step,
                        active.size(), extent);
    };
    counts.trips = active.size();
    counts.length = std::min(tiling.length, extent);
    counts.iterations = sumOverTrips(tiling.end()) - sumOverTrips(tiling.begin);
  }

  const TileableDims &dims;
  const TensorGraph &graph;
  FusedLoop loop;
  int64_t missingFactor = 0;
  /// For each output of the current node, the dimension of its window.
  SmallVector<int, 2> outputDimensions;
};
} // namespace

TracedLoop schedule::traceLoop(const TileableDims &dims,
                               const TileChoice &choice) {
  return LoopTracer(dims, choice).run();
}

bool schedule::isSafeAcrossTrips(const TileableDims &dims,
                                 const FusedLoop &loop,
                                 const InPlaceWrite &write) {
  auto found = loop.windows.find(write.from);
  if (found == loop.windows.end())
    return true;
  const NodeTiling &tiling = loop.tilingOf(write.position);
  bool writesEachElementOnce = !tiling.accumulates &&
                               tiling.counts.loop != none &&
                               tiling.length <= tiling.step;
  bool isReadyBeforeLoop = dims.users.writersOf(write.from).back() < loop.begin;
  if (!writesEachElementOnce || !isReadyBeforeLoop ||
      dims.shapeOf(write.from) != dims.shapeOf(write.to))
    return false;
  const SlidingWindow &read = found->second;
  SlidingWindow written = windowOf(dims.graph.nodes[write.position], tiling,
                                   dims.indexingOfOutput(write.position, 0));
  bool slidesAlike = written.step && written.step == read.step &&
                     written.dimension == read.dimension;
  return slidesAlike && written.end() <= read.begin + read.step;
}
