#include "Transforms/BufferOpt/Load.h"

#include "Analysis/Lifetimes.h"
#include "Analysis/Sizes/ByteSize.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

/// Sums of sizes up to this do not overflow.
constexpr int64_t maxCounted = int64_t(1) << 40;

Load::Load(Ledger &ledger)
    : policy(ledger.options.policy),
      layout(DataLayout::closest(ledger.graph.function())),
      all{0, ledger.graph.segments().back().points.last},
      nodes(2 * llvm::PowerOf2Ceil(all.last + 1)) {
  const FlowGraph &graph = ledger.graph;
  Lifetimes lifetimes(graph, ledger.pointsTo, ledger.ownership);
  isExact = !ledger.model.recursive;
  for (auto [index, origin] : llvm::enumerate(ledger.pointsTo.origins())) {
    isExact &= origin.kind != Origin::Kind::Other;
    if (!origin.isOwned() || lifetimes.isReturned(index))
      continue;
    auto alloc = origin.value.getDefiningOp<memref::AllocOp>();
    int64_t bytes = bytesOf(origin.value);
    isExact &= alloc && staticBytes(alloc.getType(), layout) &&
               bytes < maxCounted && !alloc.getType().getMemorySpace() &&
               !origin.escapesAt && !origin.freedByCall &&
               origin.tables.empty() && !lifetimes.isPassedOn(index) &&
               !graph.unorderedParentOf(alloc);
    PointSet lifetime = lifetimes.of(index);
    for (PointRange points : lifetime.ranges())
      add(points, bytes);
  }
  for (Operation *op : graph.ops())
    if (const Callee *callee = ledger.calleeAt(op))
      isExact &= !callee->allocates;
  limit = max();
}

int64_t Load::bytesOf(Value memref) const {
  constexpr int64_t typicalSize = 64;
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type)
    return 0;
  SmallVector<int64_t> shape(type.getShape());
  llvm::replace(shape, ShapedType::kDynamic, typicalSize);
  int64_t bytes =
      staticBytes(MemRefType::get(shape, type.getElementType()), layout)
          .value_or(0);
  uint64_t alignment = policy.alignmentIn(type.getMemorySpace());
  if (auto alloc = memref.getDefiningOp<memref::AllocOp>())
    alignment = std::max(alignment, alloc.getAlignment().value_or(1));
  return std::min<uint64_t>(llvm::alignTo(bytes, alignment), maxCounted);
}

int64_t Load::bytesOf(const Buffer &buffer) const {
  return buffer.isReturned ? 0 : bytesOf(buffer.holder);
}

static std::pair<PointRange, PointRange> halvesOf(PointRange span) {
  Point middle = span.first + (span.last - span.first) / 2;
  return {{span.first, middle}, {middle + 1, span.last}};
}

void Load::add(PointRange points, int64_t bytes) { add(1, all, points, bytes); }

void Load::add(size_t node, PointRange span, PointRange points, int64_t bytes) {
  if (points.last < span.first || span.last < points.first)
    return;
  if (points.first <= span.first && span.last <= points.last) {
    nodes[node].added += bytes;
    nodes[node].max += bytes;
    return;
  }
  auto [low, high] = halvesOf(span);
  add(2 * node, low, points, bytes);
  add(2 * node + 1, high, points, bytes);
  nodes[node].max = nodes[node].added +
                    std::max(nodes[2 * node].max, nodes[2 * node + 1].max);
}

int64_t Load::maxIn(PointRange points) const { return maxIn(1, all, points); }

int64_t Load::maxIn(size_t node, PointRange span, PointRange points) const {
  if (points.last < span.first || span.last < points.first)
    return -maxBytes;
  if (points.first <= span.first && span.last <= points.last)
    return nodes[node].max;
  auto [low, high] = halvesOf(span);
  return nodes[node].added + std::max(maxIn(2 * node, low, points),
                                      maxIn(2 * node + 1, high, points));
}
