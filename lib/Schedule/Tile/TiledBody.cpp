#include "Schedule/Tile/TiledBody.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

TiledBody::TiledBody(TileNest outer, ArrayRef<TileTree> loops)
    : nest(std::move(outer)) {
  for (const TileTree &tree : loops)
    if (std::optional<FusedLoop> loop = traceLoop(nest.dims, tree.choice).loop)
      if (std::optional<TileNest> body =
              nest.enter(std::make_shared<FusedLoop>(std::move(*loop))))
        inner.emplace_back(std::move(*body), tree.inner);
}

SmallVector<BodyStep> TiledBody::steps() const {
  SmallVector<BodyStep> all;
  auto next = inner.begin();
  for (int position = nest.begin; position < nest.end;
       position = all.back().end) {
    if (next != inner.end() && next->nest.begin == position) {
      all.push_back({position, next->nest.end, &*next});
      ++next;
    } else {
      all.push_back({position, position + 1});
    }
  }
  assert(next == inner.end() && "loops must be disjoint and in order");
  return all;
}

int64_t TiledBody::peakOf(const BodyStep &step) const {
  if (!step.loop)
    return nest.liveBytesAt(step.begin);
  return nest.liveBytesBefore(step.begin) + step.loop->nest.outerBytes +
         step.loop->peak();
}

int64_t TiledBody::peak() const {
  int64_t highest = 0;
  for (const BodyStep &step : steps())
    highest = std::max(highest, peakOf(step));
  return highest;
}

double TiledBody::cyclesOf(const BodyStep &step) const {
  return step.loop ? step.loop->cycles() : nest.cyclesOf(step.begin, step.end);
}

double TiledBody::cycles() const {
  double total = 0;
  for (const BodyStep &step : steps())
    total += cyclesOf(step);
  return total;
}

double TiledBody::work() const {
  double total = 0;
  for (const BodyStep &step : steps())
    total += step.loop ? step.loop->work() : nest.workAt(step.begin);
  return total;
}
