#include "Schedule/Tile/Loop.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::schedule;
using llvm::divideCeilSigned;
using llvm::divideFloorSigned;

/// No slide that is worth having comes near this, and none overflows below it.
constexpr int64_t maxSlide = int64_t(1) << 24;

const Window *Loop::localWindowOf(int tensor) const {
  auto found = windows.find(tensor);
  return found != windows.end() && found->second.isLocal ? &found->second
                                                         : nullptr;
}

SmallVector<int> schedule::axesOf(const Node &node) {
  SmallVector<int> loops;
  bool hasReduced = false;
  for (int loop : llvm::seq<int>(node.extents.size()))
    if (node.extents[loop] > 1 &&
        !(node.reduces(loop) && std::exchange(hasReduced, true)))
      loops.push_back(loop);
  return loops;
}

static Slide hull(const Slide &a, const Slide &b) {
  int64_t begin = std::min(a.begin, b.begin);
  return {a.rate, begin, std::max(a.end(), b.end()) - begin};
}

/// What the trips of `cut` use of a tensor.
static Window windowOf(const Node &node, const Cut &cut,
                       const Indexing &indexing, int dimension) {
  int loop = cut.share.loop;
  if (!cut.rate || (dimension == none && loop != none))
    return {};
  if (dimension == none)
    return {cut};
  const Linear &index = indexing.coordinates[dimension];
  int64_t scale = loop == none ? 1 : index.strides[loop];
  int64_t width = index.last(node.extents) - index.offset + 1 -
                  (loop == none ? 0 : scale * (node.extents[loop] - 1));
  return {{scale * cut.rate, index.offset + scale * cut.begin,
           scale * (cut.length - 1) + width},
          dimension};
}

static Window windowOf(const Node &node, const Cut &cut,
                       const Indexing &indexing) {
  return windowOf(node, cut, indexing,
                  cut.share.loop == none ? none
                                         : indexing.dimensions[cut.share.loop]);
}

/// The sum over `trips` trips of `first + rate * trip`, each kept within 0 and
/// `limit`.
static int64_t sumClamped(int64_t first, int64_t rate, int64_t trips,
                          int64_t limit) {
  int64_t from = std::clamp<int64_t>(divideCeilSigned(-first, rate), 0, trips);
  int64_t to = std::clamp(divideCeilSigned(limit - first, rate), from, trips);
  return (to - from) * (2 * first + rate * (from + to - 1)) / 2 +
         (trips - to) * limit;
}

namespace {
class Tracer {
public:
  Tracer(const Axes &axes, const LoopChoice &choice, int64_t &factor)
      : axes(axes), graph(axes.graph), factor(factor) {
    static_cast<LoopChoice &>(loop) = choice;
    loop.cuts.resize(loop.end - loop.begin);
    loop.firstTrip = maxSlide;
    loop.lastTrip = -maxSlide;
    factor = 0;
  }

  std::optional<Loop> run() {
    for (int position = loop.end - 1; position >= loop.begin; --position)
      if (!trace(position))
        return std::nullopt;
    if (loop.trips() < 2 || loop.trips() > maxSlide || !classifyTensors())
      return std::nullopt;
    for (auto [cut, node] :
         llvm::zip(loop.cuts, ArrayRef(graph.nodes).drop_front(loop.begin)))
      count(cut, extentOf(node, cut));
    return std::move(loop);
  }

private:
  static int64_t extentOf(const Node &node, const Cut &cut) {
    return cut.share.loop == none ? 1 : node.extents[cut.share.loop];
  }

  const Window *find(int tensor) const {
    auto found = loop.windows.find(tensor);
    return found == loop.windows.end() ? nullptr : &found->second;
  }

  Window &widen(int tensor, const Window &more) {
    auto [found, isNew] = loop.windows.try_emplace(tensor, more);
    Window &window = found->second;
    bool agrees =
        window.rate == more.rate && window.dimension == more.dimension;
    static_cast<Slide &>(window) = agrees ? hull(window, more) : Slide();
    if (!window.rate)
      window.dimension = none;
    return window;
  }

  std::optional<int64_t> divide(int64_t rate, int64_t scale) {
    if (rate % scale == 0)
      return rate / scale;
    factor = scale / std::gcd(rate, scale);
    return std::nullopt;
  }

  /// The iterations that write what `window` has of an output.
  std::optional<Cut> cutFor(const Node &node, const Indexing &output,
                            const Window &window) {
    if (window.dimension == none)
      return Cut{window};
    const Linear &index = output.coordinates[window.dimension];
    Cut cut{{1, 0, 1}};
    if (SmallVector<unsigned> loops = outermostFirst(index); !loops.empty()) {
      cut.share.loop = int(loops.front());
      if (output.dimensions[cut.share.loop] == none)
        return Cut();
    }
    Window first = windowOf(node, cut, output, window.dimension);
    std::optional<int64_t> rate = divide(window.rate, first.rate);
    if (!rate)
      return std::nullopt;
    cut.rate = *rate;
    cut.begin = divideCeilSigned(window.begin - first.end() + 1, first.rate);
    cut.length = std::max<int64_t>(
        1,
        divideCeilSigned(window.end() - first.begin, first.rate) - cut.begin);
    return cut;
  }

  /// A node that no later one reads keeps step with whatever it shares a tensor
  /// with, or else with the last node.
  std::optional<Cut> cutOfSink(int position) {
    const Node &node = graph.nodes[position];
    auto along = [&](int axis, int64_t rate) {
      Cut cut{{rate, 0, rate}};
      cut.share.loop = axis;
      cut.accumulates = node.reduces(axis);
      return cut;
    };
    if (position == loop.end - 1)
      return along(loop.axis, loop.tile);
    if (const Window *window = find(node.outputs.front().tensor);
        window && window->rate) {
      std::optional<Cut> cut =
          cutFor(node, axes.ofOutput(position, 0), *window);
      if (cut)
        cut->length = cut->rate;
      return cut;
    }
    SmallVector<int> choices = axesOf(node);
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      const Window *window = read.tensor == none ? nullptr : find(read.tensor);
      const Indexing &indexing = axes.ofRead(position, index);
      for (int axis : choices) {
        if (!window || window->dimension == none ||
            indexing.dimensions[axis] != window->dimension)
          continue;
        std::optional<int64_t> rate =
            divide(window->rate,
                   indexing.coordinates[window->dimension].strides[axis]);
        return rate ? std::optional(along(axis, *rate)) : std::nullopt;
      }
    }
    for (int axis : choices)
      if (node.extents[axis] == graph.nodes[loop.end - 1].extents[loop.axis])
        return along(axis, loop.tile);
    return std::nullopt;
  }

  bool isNeededLater(int tensor) const {
    return axes.users.lifeOf(tensor).last >= loop.end;
  }

  std::optional<Cut> cutOf(int position, bool &isSink) {
    const Node &node = graph.nodes[position];
    std::optional<Cut> all;
    for (auto [index, output] : llvm::enumerate(node.outputs)) {
      const Window *window = find(output.tensor);
      if (!window || !window->isRead)
        continue;
      std::optional<Cut> cut =
          cutFor(node, axes.ofOutput(position, index), *window);
      if (!cut)
        return std::nullopt;
      if (all && (all->rate != cut->rate || all->share.loop != cut->share.loop))
        return Cut();
      if (all)
        static_cast<Slide &>(*cut) = hull(*all, *cut);
      all = cut;
      dimensions[index] = window->dimension;
    }
    isSink = !all;
    if (!isSink)
      return all;
    if (const Window *window = find(node.outputs.front().tensor))
      dimensions.front() = window->dimension;
    all = cutOfSink(position);
    return all && all->rate ? all : std::nullopt;
  }

  /// Makes the trips take in all the iterations of a node, or, if it only
  /// rolls, start early enough for it.
  void cover(const Cut &cut, int64_t extent, bool toTheEnd) {
    loop.firstTrip =
        std::min(loop.firstTrip, divideFloorSigned(-cut.begin, cut.rate));
    if (toTheEnd)
      loop.lastTrip = std::max(loop.lastTrip,
                               divideCeilSigned(extent - cut.end(), cut.rate));
  }

  bool trace(int position) {
    const Node &node = graph.nodes[position];
    dimensions.assign(node.outputs.size(), none);
    bool isSink = false;
    std::optional<Cut> found = cutOf(position, isSink);
    if (!found || std::max({found->rate, found->length,
                            std::abs(found->begin)}) > maxSlide)
      return false;
    Cut &cut = loop.cuts[position - loop.begin] = *found;
    bool isComplete =
        isSink || node.asserts || llvm::any_of(node.outputs, [&](auto &output) {
          return isNeededLater(output.tensor);
        });
    if (isComplete)
      cut.length = std::max(cut.length, cut.rate);
    if (cut.length > cut.rate && cut.rate &&
        (cut.share.loop != none || !llvm::is_contained(dimensions, none))) {
      loop.hasHalo = true;
      cut.rolls = loop.rolls;
      if (cut.rolls)
        static_cast<Slide &>(cut) = {cut.rate, cut.end() - cut.rate, cut.rate};
    }
    if (cut.rate && (isComplete || cut.rolls))
      cover(cut, extentOf(node, cut), isComplete);

    for (auto [index, output] : llvm::enumerate(node.outputs)) {
      const Indexing &indexing = axes.ofOutput(position, index);
      Window &window = widen(
          output.tensor, cut.share.loop == none
                             ? windowOf(node, cut, indexing, dimensions[index])
                             : windowOf(node, cut, indexing));
      window.carried |= cut.rolls;
    }
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      if (read.tensor == none)
        continue;
      // A sum starts before the loop that adds to it.
      if (cut.accumulates && read.kind == Read::Kind::Start) {
        if (isWrittenWithin(read.tensor, position))
          return false;
        continue;
      }
      widen(read.tensor, windowOf(node, cut, axes.ofRead(position, index)))
          .isRead = true;
    }
    return true;
  }

  bool isWrittenWithin(int tensor, int before) const {
    return llvm::any_of(axes.users.writersOf(tensor), [&](int writer) {
      return writer >= loop.begin && writer < before;
    });
  }

  bool classifyTensors() {
    for (int position = loop.begin; position < loop.end; ++position) {
      for (const Use &output : graph.nodes[position].outputs) {
        ArrayRef<int> writers = axes.users.writersOf(output.tensor);
        Window &window = loop.windows[output.tensor];
        if (writers.front() != position)
          continue;
        window.isLocal = !isNeededLater(output.tensor) &&
                         !axes.isRigid(output.tensor) &&
                         llvm::none_of(writers, [&](int writer) {
                           return loop.cutOf(writer).accumulates;
                         });
        (window.isLocal ? loop.local : loop.leaving).push_back(output.tensor);
        if (!window.isLocal || !window.carried)
          continue;
        if (window.dimension == none)
          return false;
        window.carried = std::max<int64_t>(0, window.length - window.rate);
      }
    }
    return true;
  }

  void count(Cut &cut, int64_t extent) const {
    Share &share = cut.share;
    share.trips = loop.trips();
    if (!cut.rate)
      return;
    int64_t first =
        std::max(loop.firstTrip, divideFloorSigned(-cut.end(), cut.rate) + 1);
    int64_t last = std::min(
        loop.lastTrip, divideFloorSigned(extent - 1 - cut.begin, cut.rate));
    share.trips = std::max<int64_t>(0, last - first + 1);
    share.length = std::min(cut.length, extent);
    share.iterations =
        sumClamped(cut.rate * first + cut.end(), cut.rate, share.trips,
                   extent) -
        sumClamped(cut.rate * first + cut.begin, cut.rate, share.trips, extent);
  }

  const Axes &axes;
  const Graph &graph;
  int64_t &factor;
  Loop loop;
  /// For each output of the node at hand, the dimension that is asked of it.
  SmallVector<int, 2> dimensions;
};
} // namespace

std::optional<Loop> schedule::makeLoop(const Axes &axes,
                                       const LoopChoice &choice,
                                       int64_t &factor) {
  return Tracer(axes, choice, factor).run();
}

bool schedule::allows(const Axes &axes, const Loop &loop,
                      const Overwrite &overwrite) {
  auto read = loop.windows.find(overwrite.from);
  if (read == loop.windows.end())
    return true;
  const Cut &cut = loop.cutOf(overwrite.position);
  if (cut.accumulates || cut.share.loop == none || cut.length > cut.rate ||
      axes.shapeOf(overwrite.from) != axes.shapeOf(overwrite.to) ||
      axes.users.writersOf(overwrite.from).back() >= loop.begin)
    return false;
  Window written = windowOf(axes.graph.nodes[overwrite.position], cut,
                            axes.ofOutput(overwrite.position, 0));
  return written.rate && written.rate == read->second.rate &&
         written.dimension == read->second.dimension &&
         written.end() <= read->second.begin + written.rate;
}
