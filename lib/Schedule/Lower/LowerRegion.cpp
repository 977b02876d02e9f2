#include "Schedule/Lower/LowerRegion.h"

#include "Builders/AllocOps.h"
#include "Schedule/Lower/NodeWriter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Merges the equal constants in the ops between `last` and `next`, and moves
/// them to just after `last`. Those in the body of a linalg op stay.
static void hoistConstants(Operation *last, Operation *next) {
  DenseMap<Attribute, Value> known;
  SmallVector<arith::ConstantOp> constants;
  for (Operation *op = last->getNextNode(); op != next; op = op->getNextNode())
    op->walk([&](arith::ConstantOp constant) {
      if (!constant->getParentOfType<linalg::LinalgOp>())
        constants.push_back(constant);
    });
  for (arith::ConstantOp constant : constants) {
    auto [first, isNew] = known.try_emplace(constant.getValue(), constant);
    if (isNew) {
      constant->moveAfter(std::exchange(last, constant));
    } else {
      constant.replaceAllUsesWith(first->second);
      constant.erase();
    }
  }
}

namespace {
/// A buffer that holds a box of a tensor.
struct TensorStorage {
  Value buffer;
  /// The box. Both are empty if it is the whole tensor.
  SmallVector<IndexExpr> begin;
  Shape shape;
};

class RegionLowering {
public:
  /// The new ops go after `last`.
  RegionLowering(Operation *last, const TileableDims &dims,
                 const Policy &policy)
      : dims(dims), graph(dims.graph), policy(policy),
        builder(last->getLoc(), last->getContext()), writer(builder, policy),
        storage(graph.tensors.size()) {
    builder.setInsertionPointAfter(last);
  }

  void writeBody(const TiledBody &body) {
    SmallVector<BodyStep> steps = body.steps();
    for (const BodyStep &step : steps) {
      if (step.loop)
        for (InPlaceWrite write : step.loop->nest.inPlaceWrites)
          noteInPlaceWrite(write);
      else if (auto write = body.nest.inPlaceWriteAt(step.begin))
        noteInPlaceWrite(*write);
    }
    for (const BodyStep &step : steps)
      writeStep(body.nest, step);
  }

private:
  enum class LineBufferCopy { Restore, Save };

  void noteInPlaceWrite(InPlaceWrite write) {
    overwrittenBy[write.from] = write.to;
    storedOver[write.to] = write.from;
  }

  void writeStep(const TileNest &nest, const BodyStep &step) {
    // The writes in this step to tensors that the body itself stores.
    SmallVector<std::pair<int, int>> writes;
    for (int position = step.begin; position < step.end; ++position)
      for (const TensorAccess &output : graph.nodes[position].outputs)
        if (nest.stores(output.tensor) &&
            !(step.loop && step.loop->nest.stores(output.tensor)))
          writes.emplace_back(position, output.tensor);

    for (auto [position, tensor] : writes)
      if (dims.users.writersOf(tensor).front() == position)
        allocate(nest, tensor);
    if (step.loop)
      writeLoop(nest, *step.loop);
    else
      writeNode(nest, step.begin);
    for (auto [position, tensor] : writes)
      if (dims.users.writersOf(tensor).back() == position)
        copyLineBuffer(nest, tensor, LineBufferCopy::Save);
  }

  Value write(const IndexExpr &index) { return writeIndex(builder, index); }

  void writeLoop(const TileNest &outer, const TiledBody &body) {
    const FusedLoop &loop = *body.nest.loops().back();
    for (int tensor : loop.local)
      if (loop.localWindowOf(tensor)->carried)
        allocateLineBuffer(body.nest, tensor);
    for (int position = loop.begin; position < loop.end; ++position) {
      if (!loop.tilingOf(position).accumulates)
        continue;
      OpBuilder::InsertionGuard guard(builder);
      writeInits(position, enterTile(outer, position));
    }

    builder.setLoc(graph.nodes[loop.end - 1].sourceOp->getLoc());
    Value first = write(loop.firstTrip);
    Value end = write(loop.lastTrip + 1);
    auto op = scf::ForOp::create(builder, first, end, write(1));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(op.getBody());
    trips.push_back(IndexExpr::variable(op.getInductionVar()));
    writeBody(body);
    trips.pop_back();
  }

  Value writeBuffer(int tensor, ArrayRef<int64_t> shape) {
    builder.setLoc(graph.tensors[tensor].location);
    return writeAlloc(builder, builder.getLoc(), policy,
                      MemRefType::get(shape, graph.tensors[tensor].element));
  }

  void fillWithPadding(int tensor, Value buffer) {
    const std::optional<Padding> &padding = graph.tensors[tensor].padding;
    if (!padding)
      return;
    IterationRange all{0, cast<MemRefType>(buffer.getType()).getNumElements()};
    writer.writeCopy(all, {scalarOf(padding->value), 0, {0}}, {buffer, 0, {1}});
  }

  /// Returns the box of `tensor` that the current trip of `nest` stores.
  TensorStorage storedBoxOf(const TileNest &nest, int tensor) const {
    TensorStorage box;
    if (nest.loops().empty())
      return box;
    box.shape = nest.storedShape(tensor, nest.loops().size());
    box.begin.resize(box.shape.size());
    for (auto [loop, trip] : llvm::zip(nest.loops(), trips))
      if (const SlidingWindow &window = *loop->localWindowOf(tensor);
          window.dimension != none)
        box.begin[window.dimension] = trip * window.step + window.begin;
    return box;
  }

  void allocate(const TileNest &nest, int tensor) {
    TensorStorage &stored = storage[tensor];
    if (auto source = storedOver.find(tensor); source != storedOver.end()) {
      stored = storage[source->second];
      return;
    }
    stored = storedBoxOf(nest, tensor);
    // A chain of in-place writes that ends in an output starts in its memref.
    int last = tensor;
    while (overwrittenBy.contains(last))
      last = overwrittenBy[last];
    if (graph.tensors[last].role == GraphTensor::Role::Output)
      stored.buffer = graph.tensors[last].value;
    else
      stored.buffer =
          writeBuffer(tensor, stored.shape.empty() ? graph.tensors[tensor].shape
                                                   : stored.shape);
    fillWithPadding(tensor, stored.buffer);
    copyLineBuffer(nest, tensor, LineBufferCopy::Restore);
  }

  void allocateLineBuffer(const TileNest &body, int tensor) {
    lineBuffers[tensor] = writeBuffer(tensor, body.lineBufferShape(tensor));
    // The first window may begin with rows of padding.
    fillWithPadding(tensor, lineBuffers[tensor]);
  }

  /// Restores the start of a window from its line buffer, or saves its end
  /// there for the next trip. Does nothing for a tensor without a line buffer.
  void copyLineBuffer(const TileNest &nest, int tensor, LineBufferCopy copy) {
    Value lineBuffer = lineBuffers.lookup(tensor);
    if (!lineBuffer)
      return;
    builder.setLoc(graph.tensors[tensor].location);
    const TensorStorage &stored = storage[tensor];
    ArrayRef<int64_t> shape = cast<MemRefType>(lineBuffer.getType()).getShape();
    LoweredOperand lines{lineBuffer, 0, rowMajor(shape).strides};
    LoweredOperand window{stored.buffer, 0, rowMajor(stored.shape).strides};
    SmallVector<IterationRange> ranges;
    for (int64_t size : shape)
      ranges.push_back({0, size});

    OpBuilder::InsertionGuard guard(builder);
    // A loop inside the one with the line buffer copies only its own part.
    bool isInner = false;
    for (auto [loop, trip] : llvm::zip(nest.loops(), trips)) {
      const SlidingWindow &part = *loop->localWindowOf(tensor);
      int i = part.dimension;
      if (part.carried && copy == LineBufferCopy::Save)
        window.offset = window.offset + window.strides[i] * part.step;
      if (isInner) {
        ranges[i] = enterRange(*loop, trip, part, shape[i]);
        lines.offset = lines.offset + ranges[i].begin * lines.strides[i];
        window.offset = window.offset +
                        (ranges[i].begin - stored.begin[i]) * window.strides[i];
      }
      isInner |= part.carried != 0;
    }
    if (copy == LineBufferCopy::Save)
      writer.writeCopy(ranges, window, lines);
    else
      writer.writeCopy(ranges, lines, window);
  }

  /// Leaves the builder in a branch that only the `active` trips take, unless
  /// those are all.
  void enterTrips(const FusedLoop &loop, const IndexExpr &trip,
                  Interval active) {
    Value runs;
    auto require = [&](arith::CmpIPredicate predicate, int64_t bound) {
      Value holds =
          arith::CmpIOp::create(builder, predicate, write(trip), write(bound));
      runs = runs ? arith::AndIOp::create(builder, runs, holds) : holds;
    };
    if (active.begin > loop.firstTrip)
      require(arith::CmpIPredicate::sge, active.begin);
    if (active.end <= loop.lastTrip)
      require(arith::CmpIPredicate::sle, active.end - 1);
    if (runs)
      builder.setInsertionPointToStart(
          scf::IfOp::create(builder, runs).thenBlock());
  }

  /// Returns the indices below `extent` that `range` has in `trip`, and skips
  /// the trips in which there are none.
  IterationRange enterRange(const FusedLoop &loop, const IndexExpr &trip,
                            const TileRange &range, int64_t extent) {
    Interval active = loop.activeTrips(range, extent);
    enterTrips(loop, trip, active);
    if (extent == 1)
      return {0, 1};
    IndexExpr begin = trip * range.step + range.begin;
    IndexExpr end = begin + range.length;
    if (active.begin * range.step + range.begin < 0) {
      Value low = write(begin);
      begin =
          IndexExpr::variable(arith::MaxSIOp::create(builder, low, write(0)));
    }
    if ((active.end - 1) * range.step + range.end() > extent) {
      Value high = write(end);
      end = IndexExpr::variable(
          arith::MinSIOp::create(builder, high, write(extent)));
    }
    return {begin, end - begin};
  }

  /// Returns the iterations of a node in the current trip of `nest`, and skips
  /// the trips in which there are none.
  SmallVector<IterationRange> enterTile(const TileNest &nest, int position) {
    const GraphNode &node = graph.nodes[position];
    builder.setLoc(node.sourceOp->getLoc());
    SmallVector<IterationRange> ranges;
    for (int64_t extent : node.extents)
      ranges.push_back({0, extent});
    for (auto [loop, trip] : llvm::zip(nest.loops(), trips)) {
      const NodeTiling &tiling = loop->tilingOf(position);
      if (!tiling.step)
        continue;
      if (int axis = tiling.counts.loop; axis != none)
        ranges[axis] = enterRange(*loop, trip, tiling, node.extents[axis]);
      else
        enterTrips(*loop, trip, loop->activeTrips(tiling, 1));
    }
    return ranges;
  }

  Value scalarOf(int tensor) {
    const GraphTensor &scalar = graph.tensors[tensor];
    return scalar.constant ? arith::ConstantOp::create(builder, scalar.constant)
                           : scalar.value;
  }

  /// Returns where the first iteration of the whole node would access a tensor.
  LoweredOperand placeOf(const TensorAccess &access,
                         const DimIndexing &indexing) {
    if (access.tensor == none)
      return {{}, access.offset, access.strides};
    const GraphTensor &tensor = graph.tensors[access.tensor];
    if (tensor.role == GraphTensor::Role::Scalar)
      return {scalarOf(access.tensor), access.offset, access.strides};
    if (tensor.role == GraphTensor::Role::Input)
      return {tensor.value, access.offset, access.strides};
    const TensorStorage &stored = storage[access.tensor];
    assert(stored.buffer && "a tensor must be allocated before it is accessed");
    if (stored.shape.empty())
      return {stored.buffer, access.offset, access.strides};

    AccessMap dense = rowMajor(stored.shape);
    AccessMap inWindow =
        compose(dense, indexing.coordinates, access.strides.size());
    LoweredOperand operand{stored.buffer, inWindow.offset, inWindow.strides};
    for (auto [begin, stride] : llvm::zip(stored.begin, dense.strides))
      operand.offset = operand.offset - begin * stride;
    return operand;
  }

  LoweredOperand operandOf(const TensorAccess &access,
                           const DimIndexing &indexing,
                           ArrayRef<IterationRange> ranges) {
    LoweredOperand operand = placeOf(access, indexing);
    for (auto [range, stride] : llvm::zip(ranges, operand.strides))
      operand.offset = operand.offset + range.begin * stride;
    return operand;
  }

  /// Copies the initial values of a node's sums into its outputs.
  void writeInits(int position, ArrayRef<IterationRange> ranges) {
    const GraphNode &node = graph.nodes[position];
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      if (read.kind != TensorRead::Kind::Init)
        continue;
      LoweredOperand from =
          operandOf(read, dims.indexingOfRead(position, index), ranges);
      LoweredOperand to =
          operandOf(node.outputs[read.output],
                    dims.indexingOfOutput(position, read.output), ranges);
      writer.writeCopy(ranges, from, to);
    }
  }

  void writeNode(const TileNest &nest, int position) {
    const GraphNode &node = graph.nodes[position];
    OpBuilder::InsertionGuard guard(builder);
    SmallVector<IterationRange> ranges = enterTile(nest, position);
    if (llvm::none_of(nest.loops(), [&](const auto &loop) {
          return loop->tilingOf(position).accumulates;
        }))
      writeInits(position, ranges);

    SmallVector<LoweredOperand> reads, outputs;
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      // A payload that gathers from an input names the memref by itself.
      bool needsNoOperand = read.kind == TensorRead::Kind::Init ||
                            (read.kind == TensorRead::Kind::Gather &&
                             graph.tensors[read.tensor].isExternal());
      reads.push_back(
          needsNoOperand
              ? LoweredOperand()
              : operandOf(read, dims.indexingOfRead(position, index), ranges));
    }
    for (auto [index, output] : llvm::enumerate(node.outputs))
      outputs.push_back(
          operandOf(output, dims.indexingOfOutput(position, index), ranges));
    writer.writeNode({node, ranges, reads, outputs});
  }

  const TileableDims &dims;
  const TensorGraph &graph;
  const Policy &policy;
  ImplicitLocOpBuilder builder;
  NodeWriter writer;
  /// These are by tensor.
  std::vector<TensorStorage> storage;
  DenseMap<int, Value> lineBuffers;
  DenseMap<int, int> overwrittenBy, storedOver;
  /// The induction variable of each loop that is open.
  SmallVector<IndexExpr> trips;
};
} // namespace

void schedule::lowerRegion(const FusionRegion &region, const TiledBody &body,
                           const Policy &policy) {
  // The new ops all come after the last old one, and so must the frees.
  Operation *first = region.ops.front(), *last = region.ops.back();
  for (Operation *op : region.frees)
    if (op->getBlock() == last->getBlock() && first->isBeforeInBlock(op) &&
        op->isBeforeInBlock(last))
      op->moveAfter(last);

  Operation *next = last->getNextNode();
  RegionLowering(last, body.nest.dims, policy).writeBody(body);
  hoistConstants(last, next);
}
