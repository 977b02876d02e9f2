#include "Transforms/AffineStaging/Footprint.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// Intersects `box` with the static bounds of `array`, and makes each stride
/// positive. The maximum of a dynamic size serves only a range that would have
/// no bound without it, since the true size is applied at run time.
static void clipToArray(StridedBox &box, const NestArray &array,
                        const IterationDomain &domain) {
  for (auto [index, dimension] : llvm::enumerate(box)) {
    dimension.range.lower.push_back(0);
    int64_t size = array.maxShape[index];
    if (ShapedType::isStatic(size) && size <= NestExpr::maxMagnitude &&
        (!array.type.isDynamicDim(index) ||
         !domain.maxCountOf(dimension.range)))
      dimension.range.upper.push_back(size - 1);
    dimension.stride = std::max<int64_t>(dimension.stride, 1);
    domain.simplify(dimension.range);
  }
}

/// The most elements in one dimension of a clipped box; at least 1.
static std::optional<int64_t> maxExtentOf(const StridedRange &dimension,
                                          const IterationDomain &domain) {
  std::optional<int64_t> span = domain.maxCountOf(dimension.range);
  if (!span)
    return std::nullopt;
  return (std::max<int64_t>(*span, 1) - 1) / dimension.stride + 1;
}

double staging::maxElementsOf(StridedBox box, const NestArray &array,
                              const IterationDomain &domain) {
  clipToArray(box, array, domain);
  double elements = 1;
  for (const StridedRange &dimension : box) {
    std::optional<int64_t> extent = maxExtentOf(dimension, domain);
    elements *= extent ? double(*extent) : HUGE_VAL;
  }
  return elements;
}

/// Cuts the transfer of `box`, a part of the footprint's box, into rows and
/// `dma_start` ops. From the innermost dimension out, the row grows while it
/// can; then one dimension may count rows; the others are looped over.
static BoxTransfer planTransfer(StridedBox box, const Footprint &footprint,
                                const NestArray &array,
                                const IterationDomain &domain) {
  SmallVector<int64_t> strides = array.type.getStridesAndOffset().first;
  BoxTransfer transfer;
  double elements = 1;
  // The length of the row, while the row may still grow.
  std::optional<int64_t> openRowLength = 1;
  // Whether the rows so far would follow each other in the buffer.
  bool rowsAreAdjacent = true;
  for (unsigned index : llvm::reverse(llvm::seq<unsigned>(box.size()))) {
    int64_t maxExtent = footprint.shape[index];
    if (maxExtent == 1)
      continue;
    const StridedRange &dimension = box[index];
    double extent = maxExtent;
    if (std::optional<double> span = domain.typicalCountOf(dimension.range))
      extent = std::min(extent, (*span - 1) / double(dimension.stride) + 1);
    elements *= extent;

    if (dimension.stride == 1 && openRowLength == strides[index]) {
      transfer.rowDimensions.push_back(index);
      rowsAreAdjacent = dimension.range == footprint.box[index].range;
      int64_t size = array.type.getDimSize(index);
      if (rowsAreAdjacent && dimension.range.exactCount() == size)
        *openRowLength *= size;
      else
        openRowLength.reset();
      continue;
    }
    openRowLength.reset();
    transfer.typical.rows *= extent;
    if (std::exchange(rowsAreAdjacent, false)) {
      transfer.stridedDimension = index;
    } else {
      transfer.loopedDimensions.insert(transfer.loopedDimensions.begin(),
                                       index);
      transfer.typical.starts *= extent;
      transfer.maxStarts *= maxExtent;
    }
  }
  transfer.typical.bytes = elements * double(array.elementBytes);
  transfer.maxBytes =
      maxElementsOf(box, array, domain) * double(array.elementBytes);
  transfer.box = std::move(box);
  return transfer;
}

/// Whether one store of `group`, with its neighbours, surely writes all of
/// `box`.
static bool writesAllOf(const StridedBox &box, const ReferenceGroup &group,
                        const IterationDomain &domain) {
  return llvm::any_of(
      group.stores, [&](const ReferenceGroup::GroupedStore &store) {
        std::optional<StridedBox> exact = domain.exactBoxOf(
            domain.model().accesses[store.access], store.perIteration);
        return exact && domain.contains(*exact, box);
      });
}

namespace {
/// The boxes of a footprint, before they are measured.
struct FootprintBoxes {
  StridedBox held;
  std::optional<StridedBox> fetched, written;
};
} // namespace

static FootprintBoxes findBoxes(const ReferenceGroup &group,
                                const IterationDomain &domain) {
  const NestModel &model = domain.model();
  const NestArray &array = model.arrays[group.array];
  auto add = [&](std::optional<StridedBox> &all, const StridedBox &box) {
    all = all ? domain.unite(*all, box) : box;
  };
  std::optional<StridedBox> fetched, written, held;
  for (unsigned load : group.upwardExposedLoads)
    add(fetched, domain.boxOf(model.accesses[load]));
  for (const ReferenceGroup::GroupedStore &store : group.stores)
    add(written, domain.boxOf(model.accesses[store.access]));
  if (fetched)
    add(held, *fetched);
  if (written) {
    // Only within this limit is the group known to be apart from the others.
    for (auto [dimension, limit] : llvm::zip(*written, group.written))
      dimension.range.intersect(limit.range);
    add(held, *written);
  }
  assert(held && "a load is upward exposed unless the group has a store");

  // A transfer can stride through the array, but not through the buffer.
  auto takeStridesOfBuffer = [&](StridedBox &box) {
    for (auto [dimension, inBuffer] : llvm::zip(box, *held)) {
      dimension.stride = inBuffer.stride;
      dimension.phase = inBuffer.phase;
    }
    clipToArray(box, array, domain);
  };
  if (written) {
    takeStridesOfBuffer(*written);
    if (!writesAllOf(*written, group, domain))
      fetched = held;
  }
  if (fetched)
    takeStridesOfBuffer(*fetched);
  clipToArray(*held, array, domain);
  return {std::move(*held), std::move(fetched), std::move(written)};
}

std::optional<Footprint>
staging::computeFootprint(const ReferenceGroup &group,
                          const IterationDomain &domain) {
  const NestArray &array = domain.model().arrays[group.array];
  FootprintBoxes boxes = findBoxes(group, domain);
  Footprint footprint;
  footprint.box = std::move(boxes.held);
  footprint.bytes = array.elementBytes;
  for (const StridedRange &dimension : footprint.box) {
    std::optional<int64_t> extent = maxExtentOf(dimension, domain);
    if (!extent || *extent > maxScratchpadBytes / footprint.bytes)
      return std::nullopt;
    footprint.shape.push_back(*extent);
    footprint.elements *= *extent;
    footprint.bytes *= *extent;
  }
  // The whole life of such an array passes in the buffer.
  if (group.isPrivate && !domain.isTiled())
    return footprint;
  if (boxes.fetched)
    footprint.fetch =
        planTransfer(std::move(*boxes.fetched), footprint, array, domain);
  if (boxes.written)
    footprint.writeBack =
        planTransfer(std::move(*boxes.written), footprint, array, domain);
  return footprint;
}
