#include "Schedule/Tile/TileNest.h"

#include "Support/LiveBytes.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

TileNest::TileNest(const TileableDims &dims, TimeEstimate estimate)
    : dims(dims), estimate(estimate), end(int(dims.graph.nodes.size())) {
  measureBytes(llvm::to_vector(llvm::seq<int>(dims.graph.tensors.size())));
  measureCycles();
}

TileNest::TileNest(const TileNest &outer,
                   std::shared_ptr<const FusedLoop> inner)
    : dims(outer.dims), estimate(outer.estimate), begin(inner->begin),
      end(inner->end), inPlaceWrites(outer.findInPlaceWrites(*inner)),
      enclosing(outer.enclosing), allInPlaceWrites(outer.allInPlaceWrites) {
  const FusedLoop &loop = *enclosing.emplace_back(std::move(inner));
  llvm::append_range(allInPlaceWrites, inPlaceWrites);
  for (int tensor : loop.escaping)
    outerBytes += outer.bytesOf(tensor);
  for (const InPlaceWrite &write : inPlaceWrites)
    outerBytes -= outer.bytesOf(write.to);
  if (loop.usesLineBuffers)
    for (int tensor : loop.local)
      if (loop.localWindowOf(tensor)->carried)
        outerBytes +=
            dims.graph.bytesOf(tensor, product(lineBufferShape(tensor)));
  measureBytes(loop.local);
  measureCycles();
}

std::optional<TileNest>
TileNest::enter(std::shared_ptr<const FusedLoop> loop) const {
  assert(begin <= loop->begin && loop->end <= end &&
         "an inner loop must lie within the body");
  if (!canNest(*loop))
    return std::nullopt;
  return TileNest(*this, std::move(loop));
}

bool TileNest::usesLineBuffers() const {
  return llvm::any_of(enclosing,
                      [](const auto &loop) { return loop->usesLineBuffers; });
}

bool TileNest::isTiled(int position, int axis) const {
  return axis != none && llvm::any_of(enclosing, [&](const auto &loop) {
           return loop->tilingOf(position).counts.loop == axis;
         });
}

/// Returns whether a tensor can have the window `inner` within `outer`.
static bool canNestWindows(const SlidingWindow &inner,
                           const SlidingWindow &outer) {
  if (inner.dimension != none && inner.dimension == outer.dimension)
    return false;
  // Each inner trip must have a part of the line buffer to itself.
  return !outer.carried ||
         (inner.dimension != none && inner.length <= inner.step);
}

bool TileNest::canNest(const FusedLoop &loop) const {
  if (loop.usesLineBuffers && usesLineBuffers())
    return false;
  for (int position = loop.begin; position < loop.end; ++position)
    if (isTiled(position, loop.tilingOf(position).counts.loop))
      return false;
  for (const auto &outer : enclosing)
    for (int tensor : loop.local) {
      const SlidingWindow *wider = outer->localWindowOf(tensor);
      if (!wider || !canNestWindows(*loop.localWindowOf(tensor), *wider))
        return false;
    }
  return llvm::all_of(allInPlaceWrites, [&](const InPlaceWrite &write) {
    return write.position < loop.begin || write.position >= loop.end ||
           isSafeAcrossTrips(dims, loop, write);
  });
}

bool TileNest::stores(int tensor) const {
  return enclosing.empty() || enclosing.back()->localWindowOf(tensor);
}

/// Returns the number of loops that `tensor` is local to.
size_t TileNest::depthOf(int tensor) const {
  size_t depth = 0;
  while (depth < enclosing.size() && enclosing[depth]->localWindowOf(tensor))
    ++depth;
  return depth;
}

Shape TileNest::storedShape(int tensor, size_t depth) const {
  Shape shape = dims.shapeOf(tensor);
  for (const auto &loop : loops().take_front(depth))
    if (const SlidingWindow &window = *loop->localWindowOf(tensor);
        window.dimension != none)
      shape[window.dimension] = window.length;
  return shape;
}

Shape TileNest::lineBufferShape(int tensor) const {
  Shape shape = storedShape(tensor, enclosing.size());
  const SlidingWindow &window = *enclosing.back()->localWindowOf(tensor);
  shape[window.dimension] = window.carried;
  return shape;
}

/// Returns what `tensor` adds to the live bytes of this body.
int64_t TileNest::bytesOf(int tensor) const {
  // This is the product of `storedShape`. The search spends much of its time
  // here, so no shape is built.
  const Shape &shape = dims.shapeOf(tensor);
  int64_t windows = 1, replaced = 1;
  for (const auto &loop : llvm::reverse(enclosing)) {
    const SlidingWindow *window = loop->localWindowOf(tensor);
    if (!window)
      return 0;
    if (window->dimension != none) {
      windows *= window->length;
      replaced *= shape[window->dimension];
    }
  }
  return dims.graph.bytesOf(tensor, product(shape) / replaced * windows);
}

SmallVector<TileTrips, 3> TileNest::tripsOf(int position) const {
  SmallVector<TileTrips, 3> trips;
  for (const auto &loop : enclosing)
    trips.push_back(loop->tilingOf(position).counts);
  return trips;
}

double TileNest::workAt(int position) const {
  return workOf(dims.graph.nodes[position], tripsOf(position));
}

NodeKernel TileNest::kernelAt(int position) const {
  const TensorGraph &graph = dims.graph;
  const GraphNode &node = graph.nodes[position];
  SmallVector<KernelOperand, 4> operands;
  auto add = [&](const TensorAccess &access, const DimIndexing &indexing,
                 bool isOutput) {
    const GraphTensor &tensor = graph.tensors[access.tensor];
    if (tensor.role == GraphTensor::Role::Scalar)
      return;
    operands.push_back({tensor.element, access.strides, isOutput});
    // A window is stored densely, so its strides are not the tensor's.
    if (size_t depth = depthOf(access.tensor))
      operands.back().strides =
          compose(rowMajor(storedShape(access.tensor, depth)),
                  indexing.coordinates, node.extents.size())
              .strides;
  };
  for (auto [index, read] : llvm::enumerate(node.reads))
    if (read.kind == TensorRead::Kind::Operand)
      add(read, dims.indexingOfRead(position, index), /*isOutput=*/false);
  for (auto [index, output] : llvm::enumerate(node.outputs))
    add(output, dims.indexingOfOutput(position, index), /*isOutput=*/true);
  return selectNodeKernel(node, std::move(operands), tripsOf(position),
                          graph.target);
}

/// Returns the time to fill the padding of `tensor`, and to copy to and from
/// its line buffer, over all trips.
double TileNest::cyclesToPrepare(int tensor) const {
  bool isPadded = dims.graph.tensors[tensor].padding.has_value();
  if (!isPadded && !usesLineBuffers())
    return 0;
  // In each trip: the ops that start, and how often each element is accessed.
  double starts = isPadded, accesses = isPadded, trips = 1;
  size_t depth = depthOf(tensor);
  for (const auto &loop : loops().take_front(depth)) {
    trips *= double(loop->trips());
    const SlidingWindow &window = *loop->localWindowOf(tensor);
    if (window.carried) {
      starts += 2;
      accesses += 4 * double(window.carried) / double(window.length);
    }
  }
  auto elements = double(product(storedShape(tensor, depth)));
  return trips * overheadCycles(starts, accesses * elements);
}

void TileNest::measureBytes(ArrayRef<int> tensors) {
  LiveBytes live;
  live.reserve(tensors.size());
  for (int tensor : tensors) {
    // A tensor is not live before the first node that writes it.
    Interval lifetime = dims.users.lifetimeOf(tensor);
    if (lifetime.size() > 1)
      live.add(lifetime.begin + 1 - begin, lifetime.end - begin,
               bytesOf(tensor));
  }
  liveBytes = live.profile(end - begin + 1);
}

void TileNest::measureCycles() {
  cyclesBefore.assign(1, 0);
  for (int position = begin; position < end; ++position) {
    const GraphNode &node = dims.graph.nodes[position];
    double cycles = estimate == TimeEstimate::Kernel
                        ? kernelAt(position).cycles
                        : nominalCycles(node, tripsOf(position));
    for (const TensorAccess &output : node.outputs)
      if (dims.users.writersOf(output.tensor).front() == position)
        cycles += cyclesToPrepare(output.tensor);
    cyclesBefore.push_back(cyclesBefore.back() + cycles);
  }
}

int64_t TileNest::liveBytesAt(int position) const {
  int64_t bytes = liveBytesBefore(position);
  for (const TensorAccess &output : dims.graph.nodes[position].outputs)
    if (dims.users.writersOf(output.tensor).front() == position)
      bytes += bytesOf(output.tensor);
  if (std::optional<InPlaceWrite> write = inPlaceWriteAt(position))
    bytes -= bytesOf(write->to);
  return bytes;
}

int64_t TileNest::untiledPeak() const {
  int64_t peak = 0;
  for (int position = begin; position < end; ++position)
    peak = std::max(peak, liveBytesAt(position));
  return peak;
}

/// Returns whether both tensors are stored in this body, in the same layout.
bool TileNest::areStoredAlike(int from, int to) const {
  return llvm::all_of(enclosing, [&](const auto &loop) {
    const SlidingWindow *a = loop->localWindowOf(from);
    const SlidingWindow *b = loop->localWindowOf(to);
    if (!a || !b || a->carried || b->carried)
      return false;
    return TileRange(*a) == TileRange(*b) && a->dimension == b->dimension &&
           dims.shapeOf(from) == dims.shapeOf(to);
  });
}

std::optional<InPlaceWrite> TileNest::inPlaceWriteAt(int position) const {
  int to = dims.graph.nodes[position].outputs.front().tensor;
  for (int from : dims.dyingOperandsOf(position))
    if (areStoredAlike(from, to))
      return InPlaceWrite{position, from, to};
  return std::nullopt;
}

/// Pairs the escaping tensors of `loop` with tensors that are made before the
/// loop and die in it.
SmallVector<InPlaceWrite, 1>
TileNest::findInPlaceWrites(const FusedLoop &loop) const {
  SmallVector<int> dying;
  for (int position = loop.begin; position < loop.end; ++position) {
    for (const TensorRead &read : dims.graph.nodes[position].reads) {
      if (read.tensor == none || !dims.graph.tensors[read.tensor].isTemporary())
        continue;
      Interval lifetime = dims.users.lifetimeOf(read.tensor);
      if (lifetime.begin < loop.begin && lifetime.end == position + 1 &&
          !llvm::is_contained(dying, read.tensor))
        dying.push_back(read.tensor);
    }
  }

  SmallVector<InPlaceWrite, 1> found;
  for (int to : loop.escaping) {
    ArrayRef<int> writers = dims.users.writersOf(to);
    int position = writers.front();
    const GraphNode &node = dims.graph.nodes[position];
    if (writers.size() != 1 || node.outputs.front().tensor != to)
      continue;
    int *from = llvm::find_if(dying, [&](int from) {
      return dims.users.lastUseOf(from) <= position &&
             dims.graph.mayWriteInPlace(node, from) &&
             areStoredAlike(from, to) &&
             isSafeAcrossTrips(dims, loop, {position, from, to});
    });
    if (from != dying.end()) {
      found.push_back({position, *from, to});
      dying.erase(from);
    }
  }
  return found;
}
