#include "Schedule/Graph/Time.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Returns how often the loops that `access` depends on run, over all tiles.
/// Without `access`, all the node's loops count.
static double countIterations(const GraphNode &node, ArrayRef<TileTrips> tiling,
                              const AccessMap *access = nullptr) {
  auto depends = [&](int loop) { return !access || access->strides[loop]; };
  double count = 1;
  for (auto [loop, extent] : llvm::enumerate(node.extents))
    if (depends(loop))
      count *= double(extent);
  for (const TileTrips &tiled : tiling)
    count *= tiled.loop != none && depends(tiled.loop)
                 ? double(tiled.iterations) / double(node.extents[tiled.loop])
                 : double(tiled.trips);
  return count;
}

/// Returns the cost of starting each tile, and of bringing it its elements.
static double overheadOf(const GraphNode &node, ArrayRef<TileTrips> tiling) {
  double starts = 1, elements = 0;
  for (const TileTrips &tiled : tiling)
    starts *= double(tiled.trips);
  for (const TensorRead &read : node.reads)
    elements += countIterations(node, tiling, &read);
  for (const TensorAccess &output : node.outputs)
    elements += countIterations(node, tiling, &output);
  return overheadCycles(starts, elements);
}

double schedule::workOf(const GraphNode &node, ArrayRef<TileTrips> tiling) {
  return countIterations(node, tiling) * node.arithmetic.cycles;
}

double schedule::workOf(const TensorGraph &graph) {
  double work = 0;
  for (const GraphNode &node : graph.nodes)
    work += workOf(node);
  return work;
}

double schedule::nominalCycles(const GraphNode &node,
                               ArrayRef<TileTrips> tiling) {
  double arithmetic = workOf(node, tiling);
  for (const TileTrips &tiled : tiling)
    if (tiled.loop != none && node.outputs.front().strides[tiled.loop] == 1)
      arithmetic *= shortRowFactor(tiled.length, node.extents[tiled.loop]);
  return arithmetic + overheadOf(node, tiling);
}

/// Collapses the contiguous loops of a copy, as `NodeWriter` does.
static void collapseCopy(MutableArrayRef<KernelOperand> operands,
                         Shape &tileShape) {
  SmallVector<AccessMap, 2> maps;
  for (const KernelOperand &operand : operands)
    maps.push_back({0, operand.strides});
  joinLoops(tileShape, llvm::to_vector(llvm::make_pointer_range(maps)));
  for (auto [operand, map] : llvm::zip(operands, maps))
    operand.strides = map.strides;
}

NodeKernel schedule::selectNodeKernel(const GraphNode &node,
                                      SmallVector<KernelOperand, 4> operands,
                                      ArrayRef<TileTrips> tiling,
                                      const Target &target) {
  NodeKernel kernel;
  kernel.tileShape = node.extents;
  for (const TileTrips &tiled : tiling)
    if (tiled.loop != none)
      kernel.tileShape[tiled.loop] = tiled.length;

  KernelSpec spec{std::move(operands),
                  llvm::SmallBitVector(node.extents.size()), node.arithmetic,
                  node.hasAssert || node.gathers()};
  for (unsigned loop : llvm::seq<unsigned>(node.extents.size()))
    spec.sequentialLoops[loop] = node.reduces(loop);
  Shape loops = kernel.tileShape;
  if (node.isCopy())
    collapseCopy(spec.operands, loops);
  kernel.choice = selectKernel(spec, loops, target);
  kernel.cycles =
      countIterations(node, tiling) * kernel.choice.cyclesPerIteration +
      overheadOf(node, tiling);
  return kernel;
}
