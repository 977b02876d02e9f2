#include "Transforms/AffineStaging/Footprint.h"

using namespace mlir;
using namespace berth::staging;

/// No scratchpad is larger, and sums of such sizes do not overflow.
constexpr double maxBytes = 0x1p40;

static void clip(const Scope &scope, const Array &array, Box &box) {
  for (auto [side, size] : llvm::zip(box, array.type.getShape())) {
    side.range.lows.push_back(0);
    if (ShapedType::isStatic(size) && Form(size - 1).isKnown())
      side.range.highs.push_back(size - 1);
    side.stride = std::max<int64_t>(side.stride, 1);
    scope.simplify(side.range);
  }
}

static std::optional<int64_t> mostCount(const Scope &scope, const Side &side) {
  std::optional<int64_t> span = scope.mostCount(side.range);
  if (!span)
    return std::nullopt;
  return (std::max<int64_t>(*span, 1) - 1) / side.stride + 1;
}

double berth::staging::mostElements(const Scope &scope, const Array &array,
                                    Box box) {
  clip(scope, array, box);
  double elements = 1;
  for (const Side &side : box) {
    std::optional<int64_t> count = mostCount(scope, side);
    elements *= count ? double(*count) : HUGE_VAL;
  }
  return elements;
}

static Transfer cut(const Scope &scope, const Array &array,
                    const Footprint &footprint, Box box) {
  SmallVector<int64_t> strides = array.type.getStridesAndOffset().first;
  Transfer transfer;
  double elements = 1;
  // Where a row would have to go on in the array, while it still can.
  std::optional<int64_t> next = 1;
  bool isDense = true;
  for (unsigned dimension : llvm::reverse(llvm::seq<unsigned>(box.size()))) {
    int64_t most = footprint.counts[dimension];
    if (most == 1)
      continue;
    const Side &side = box[dimension];
    double count = most;
    if (std::optional<double> span = scope.typicalCount(side.range))
      count = std::min(count, (*span - 1) / double(side.stride) + 1);
    elements *= count;
    if (next && side.stride == 1 && strides[dimension] == *next) {
      transfer.along.push_back(dimension);
      isDense = side.range == footprint.room[dimension].range;
      std::optional<int64_t> exact = side.range.exactCount();
      next = isDense && exact == array.type.getDimSize(dimension)
                 ? std::optional(*next * *exact)
                 : std::nullopt;
      continue;
    }
    next.reset();
    transfer.rows *= count;
    if (std::exchange(isDense, false)) {
      transfer.across = dimension;
    } else {
      transfer.looped.insert(transfer.looped.begin(), dimension);
      transfer.starts *= count;
      transfer.mostStarts *= most;
    }
  }
  transfer.bytes = elements * double(array.elementBytes);
  transfer.mostBytes =
      mostElements(scope, array, box) * double(array.elementBytes);
  transfer.box = std::move(box);
  return transfer;
}

std::optional<Footprint> berth::staging::footprintOf(const Group &group,
                                                     const Scope &scope) {
  const Nest &nest = scope.nest;
  const Array &array = nest.arrays[group.array];
  auto add = [&](std::optional<Box> &all, const Box &box) {
    all = all ? scope.unite(*all, box) : box;
  };
  std::optional<Box> fetched, written, room;
  for (unsigned load : group.needy)
    add(fetched, scope.boxOf(nest.accesses[load]));
  for (const Group::Store &store : group.stores)
    add(written, scope.boxOf(nest.accesses[store.access]));
  if (written)
    for (auto [side, limit] : llvm::zip(*written, group.written))
      side.range.intersect(limit.range);
  for (std::optional<Box> *box : {&fetched, &written})
    if (*box)
      add(room, **box);

  // An engine strides through the array, but not through the buffer.
  auto fitToRoom = [&](Box &box) {
    for (auto [side, wide] : llvm::zip(box, *room)) {
      side.stride = wide.stride;
      side.phase = wide.phase;
    }
    clip(scope, array, box);
  };
  if (written) {
    fitToRoom(*written);
    if (llvm::none_of(group.stores, [&](const Group::Store &store) {
          std::optional<Box> exact =
              scope.exactBoxOf(nest.accesses[store.access], store.start);
          return exact && scope.covers(*exact, *written);
        }))
      fetched = room;
  }
  if (fetched)
    fitToRoom(*fetched);

  Footprint footprint;
  footprint.room = *room;
  clip(scope, array, footprint.room);
  for (const Side &side : footprint.room) {
    std::optional<int64_t> count = mostCount(scope, side);
    if (!count || double(*count) * double(footprint.elements) *
                          double(array.elementBytes) >
                      maxBytes)
      return std::nullopt;
    footprint.elements *= footprint.counts.emplace_back(*count);
  }
  if (group.isPrivate && !scope.isTiled())
    return footprint;
  if (fetched)
    footprint.fetch = cut(scope, array, footprint, *fetched);
  if (written)
    footprint.writeBack = cut(scope, array, footprint, *written);
  return footprint;
}
