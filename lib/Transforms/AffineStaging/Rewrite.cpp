#include "Transforms/AffineStaging/Rewrite.h"

#include "Transforms/AffineStaging/Window.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

namespace {
/// Writes the levels of one decision from the outside in. Before it opens a
/// loop around the nodes, it writes what comes before them, and it leaves them
/// where what comes after them can follow.
class LevelWriter {
public:
  LevelWriter(const Nest &nest, const Decision &decision, const Policy &policy)
      : nest(nest), policy(policy), first(decision.nodes.front().op),
        last(decision.nodes.back().op), out(first->getLoc(), first),
        values(2 * nest.variables.size()) {
    for (auto [value, info] : llvm::zip(values, nest.variables))
      value = info.value;
  }

  void write(const Level &level) {
    out.setInsertionPoint(first);
    ArrayRef<TileLoop> loops = level.loops;
    for (const TileLoop &loop : loops.drop_back(level.overlapped)) {
      auto [begin, end] = boundsOf(loop);
      values[nest.tileOf(loop.loop)] =
          wrap(begin, end, out.index(loop.size)).getInductionVar();
    }
    if (level.overlapped)
      writeOverlapped(level);
    writeInTurn(level);
    for (const TileLoop &loop : loops)
      confine(loop);
  }

private:
  std::pair<Value, Value> boundsOf(const TileLoop &loop) {
    return {out.greatestOf(loop.range.lows, values),
            out.add(out.leastOf(loop.range.highs, values), out.index(1))};
  }

  /// Puts a loop around the band, which hands on the values that it carries.
  scf::ForOp wrap(Value begin, Value end, Value step) {
    auto band = cast<scf::ForOp>(first);
    auto loop = scf::ForOp::create(out, begin, end, step, band.getInitArgs());
    band->replaceAllUsesWith(loop);
    band.getInitArgsMutable().assign(loop.getRegionIterArgs());
    band->moveBefore(loop.getBody(), loop.getBody()->begin());
    if (band.getNumResults()) {
      out.setInsertionPointAfter(band);
      scf::YieldOp::create(out, band.getResults());
    }
    out.setInsertionPoint(band);
    return loop;
  }

  void confine(const TileLoop &tile) {
    scf::ForOp loop = nest.variables[tile.loop].loop;
    Value begin = values[nest.tileOf(tile.loop)];
    out.setInsertionPoint(loop);
    Value end = out.add(begin, out.index(tile.size));
    bool isRegular = tile.range == nest.variables[tile.loop].range;
    std::optional<int64_t> trips = tile.range.exactCount();
    bool isFull = tile.size == 1 || (trips && *trips % tile.size == 0);
    if (!isRegular)
      begin = out.greatest(begin, loop.getLowerBound());
    if (!isRegular || !isFull)
      end = out.least(end, loop.getUpperBound());
    loop.setLowerBound(begin);
    loop.setUpperBound(end);
  }

  Value allocate(const StagingBuffer &buffer) {
    Location location = out.getLoc();
    out.setLoc(nest.accesses[buffer.group->accesses.front()].op->getLoc());
    Value memref = allocateInScratchpad(
        out, policy, buffer.slots * buffer.footprint->elements,
        nest.arrays[buffer.group->array].type.getElementType());
    out.setLoc(location);
    return memref;
  }

  Window windowOf(const StagingBuffer &buffer, Value memref, Value step) {
    return {out,
            nest.arrays[buffer.group->array],
            *buffer.footprint,
            values,
            memref,
            out.remainder(step, out.index(buffer.slots))};
  }

  void redirect(const StagingBuffer &buffer, const Window &window) {
    for (unsigned access : buffer.group->accesses)
      window.redirect(nest.accesses[access].op);
  }

  /// The buffers of one slot: each is fetched, used and written back in turn.
  void writeInTurn(const Level &level) {
    for (const StagingBuffer &buffer : level.buffers) {
      if (buffer.slots > 1)
        continue;
      out.setInsertionPoint(first);
      Window window = windowOf(buffer, allocate(buffer), out.index(0));
      window.move(Direction::Fetch, out.truth(true), policy);
      redirect(buffer, window);
      out.setInsertionPointAfter(last);
      window.move(Direction::WriteBack, out.truth(true), policy);
    }
  }

  void writeOverlapped(const Level &level) {
    ArrayRef<TileLoop> loops =
        ArrayRef(level.loops).take_back(level.overlapped);
    SmallVector<Value> begins, counts;
    Value zero = out.index(0), one = out.index(1), steps = one;
    for (const TileLoop &loop : loops) {
      auto [begin, end] = boundsOf(loop);
      Value count = out.greatest(out.steps(begin, end, loop.size), zero);
      steps = out.multiply(steps, count);
      begins.push_back(begin);
      counts.push_back(out.greatest(count, one));
    }
    auto goTo = [&](Value step) {
      for (size_t i = loops.size(); i--;) {
        Value tile = i ? out.remainder(step, counts[i]) : step;
        step = out.divide(step, counts[i]);
        values[nest.tileOf(loops[i].loop)] =
            out.add(begins[i], out.multiply(tile, out.index(loops[i].size)));
      }
    };

    struct Stream {
      const StagingBuffer *buffer;
      Value memref;
      Direction direction;
      int64_t firstTag;
    };
    SmallVector<Stream> streams;
    int64_t tagCount = 0;
    for (const StagingBuffer &buffer : level.buffers) {
      if (buffer.slots == 1)
        continue;
      Value memref = allocate(buffer);
      for (auto [direction, transfer] :
           {std::pair(Direction::Fetch, &buffer.footprint->fetch),
            std::pair(Direction::WriteBack, &buffer.footprint->writeBack)}) {
        if (!*transfer)
          continue;
        streams.push_back({&buffer, memref, direction, tagCount});
        tagCount += (*transfer)->mostStarts;
      }
    }
    Value tags = allocateInScratchpad(out, policy, tagCount, out.getI32Type());
    auto forTile = [&](Value step, Direction direction, Value condition,
                       decltype(&Window::start) act) {
      goTo(step);
      for (const Stream &stream : streams)
        if (stream.direction == direction)
          (windowOf(*stream.buffer, stream.memref, step).*
           act)(direction, condition, tags, stream.firstTag);
    };

    Value runs = out.isLess(zero, steps);
    for (auto act : {&Window::start, &Window::wait})
      forTile(zero, Direction::Fetch, runs, act);
    scf::ForOp loop = wrap(zero, steps, one);
    out.setInsertionPointAfter(loop);
    for (auto act : {&Window::start, &Window::wait})
      forTile(out.subtract(steps, one), Direction::WriteBack, runs, act);

    Value step = loop.getInductionVar();
    auto forNeighbours = [&](decltype(&Window::start) act) {
      Value next = out.add(step, one);
      forTile(next, Direction::Fetch, out.isLess(next, steps), act);
      forTile(out.subtract(step, one), Direction::WriteBack,
              out.isLess(zero, step), act);
    };
    out.setInsertionPointAfter(last);
    forNeighbours(&Window::wait);
    out.setInsertionPoint(first);
    forNeighbours(&Window::start);
    goTo(step);
    const StagingBuffer *done = nullptr;
    for (const Stream &stream : streams)
      if (std::exchange(done, stream.buffer) != stream.buffer)
        redirect(*done, windowOf(*done, stream.memref, step));
  }

  const Nest &nest;
  const Policy &policy;
  Operation *first, *last;
  IndexWriter out;
  SmallVector<Value> values;
};
} // namespace

void staging::rewrite(const Nest &nest, const Decision &decision,
                      const Policy &policy) {
  if (!decision.levels.empty()) {
    LevelWriter writer(nest, decision, policy);
    for (const Level &level : decision.levels)
      writer.write(level);
  }
  // Tiling replaces the results of a loop, so their users are written first.
  for (const auto &inner : llvm::reverse(decision.inner))
    rewrite(nest, *inner, policy);
}
