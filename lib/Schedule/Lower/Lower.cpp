#include "Schedule/Lower/Lower.h"

#include "Builders/StockOps.h"
#include "Schedule/Lower/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

namespace {
/// The loops of a body, and the bodies of those.
struct Body {
  Body(Nest nest, ArrayRef<Tiles> loops) : nest(std::move(nest)) {
    for (const Tiles &tiles : loops) {
      int64_t factor = 0;
      // Tiles are carried over between ranges that only look alike, so they are
      // checked here. Nodes are right without them.
      if (std::optional<Loop> loop =
              makeLoop(this->nest.axes, tiles.choice, factor))
        if (std::optional<Nest> body =
                this->nest.enter(std::make_shared<Loop>(std::move(*loop))))
          inner.emplace_back(std::move(*body), tiles.inner);
    }
  }

  Nest nest;
  std::vector<Body> inner;
};

/// A buffer that holds a box of a tensor.
struct Store {
  Value buffer;
  /// Both are empty if the box is the whole tensor.
  SmallVector<Index> begin;
  Shape shape;
};

class Lowerer {
public:
  Lowerer(const Section &section, const Axes &axes, const Policy &policy)
      : axes(axes), graph(axes.graph), policy(policy),
        builder(section.ops.back()->getLoc(), section.ops.back()->getContext()),
        writer(builder, policy), stores(graph.tensors.size()) {
    builder.setInsertionPointAfter(section.ops.back());
  }

  double run(ArrayRef<Tiles> loops) {
    Operation *next = &*builder.getInsertionPoint();
    Operation *last = next->getPrevNode();
    writeBody(Body(Nest(axes), loops));
    shareConstants(last, next);
    return work;
  }

private:
  /// Of the ops between these two. Those in the body of a linalg op stay.
  static void shareConstants(Operation *last, Operation *next) {
    DenseMap<Attribute, Value> known;
    SmallVector<arith::ConstantOp> constants;
    for (Operation *op = last->getNextNode(); op != next;
         op = op->getNextNode())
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

  /// Calls `visit` with each step of `body`: a loop, or else a node.
  static void forEachStep(const Body &body,
                          function_ref<void(int, const Body *)> visit) {
    auto next = body.inner.begin();
    for (int position = body.nest.begin; position < body.nest.end;) {
      const Body *loop =
          next != body.inner.end() && next->nest.begin == position ? &*next++
                                                                   : nullptr;
      visit(position, loop);
      position = loop ? loop->nest.end : position + 1;
    }
  }

  void writeBody(const Body &body) {
    const Nest &nest = body.nest;
    forEachStep(body, [&](int position, const Body *loop) {
      for (Overwrite overwrite :
           loop ? loop->nest.overwrites : nest.overwritesAt(position)) {
        heirs[overwrite.from] = overwrite.to;
        sources[overwrite.to] = overwrite.from;
      }
    });
    forEachStep(body, [&](int position, const Body *loop) {
      int end = loop ? loop->nest.end : position + 1;
      auto forEachOwn = [&](function_ref<void(int, ArrayRef<int>, int)> visit) {
        for (int writer = position; writer < end; ++writer)
          for (const Use &output : graph.nodes[writer].outputs)
            if (nest.holds(output.tensor) &&
                !(loop && loop->nest.holds(output.tensor)))
              visit(output.tensor, axes.users.writersOf(output.tensor), writer);
      };
      forEachOwn([&](int tensor, ArrayRef<int> writers, int writer) {
        if (writers.front() == writer)
          allocate(nest, tensor);
      });
      if (loop)
        writeLoop(nest, *loop);
      else
        writeNode(nest, position);
      forEachOwn([&](int tensor, ArrayRef<int> writers, int writer) {
        if (writers.back() == writer)
          moveCarried(nest, tensor, /*out=*/true);
      });
    });
  }

  void writeLoop(const Nest &outer, const Body &body) {
    const Loop &loop = *body.nest.loops().back();
    for (int tensor : loop.local)
      if (loop.localWindowOf(tensor)->carried)
        allocateCarry(body.nest, tensor);
    for (int position = loop.begin; position < loop.end; ++position)
      if (loop.cutOf(position).accumulates)
        within(outer, position,
               [&](ArrayRef<Span> spans) { writeStarts(position, spans); });

    builder.setLoc(graph.nodes[loop.end - 1].origin->getLoc());
    Value first = Index(loop.firstTrip).write(builder);
    Value end = Index(loop.lastTrip + 1).write(builder);
    auto op = scf::ForOp::create(builder, first, end, Index(1).write(builder));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(op.getBody());
    trips.emplace_back(op.getInductionVar());
    writeBody(body);
    trips.pop_back();
  }

  Value newBuffer(int tensor, ArrayRef<int64_t> shape) {
    builder.setLoc(graph.tensors[tensor].location);
    return writeAlloc(builder, builder.getLoc(), policy,
                      MemRefType::get(shape, graph.tensors[tensor].element));
  }

  void fillWithBorder(int tensor, Value buffer) {
    if (const std::optional<Border> &border = graph.tensors[tensor].border)
      writer.writeCopy(
          Span{0, cast<MemRefType>(buffer.getType()).getNumElements()},
          {scalarOf(border->value), 0, {0}}, {buffer, 0, {1}});
  }

  /// The box of a tensor that is stored in the body of `nest`.
  Store boxOf(const Nest &nest, int tensor) const {
    Store store;
    if (nest.loops().empty())
      return store;
    store.shape = nest.storedShape(tensor, nest.loops().size());
    store.begin.resize(store.shape.size());
    for (auto [loop, trip] : llvm::zip(nest.loops(), trips))
      if (const Window &window = *loop->localWindowOf(tensor);
          window.dimension != none)
        store.begin[window.dimension] = trip * window.rate + window.begin;
    return store;
  }

  void allocate(const Nest &nest, int tensor) {
    Store &store = stores[tensor];
    if (auto source = sources.find(tensor); source != sources.end()) {
      store = stores[source->second];
      return;
    }
    store = boxOf(nest, tensor);
    int last = tensor;
    while (heirs.contains(last))
      last = heirs[last];
    if (graph.tensors[last].role == Tensor::Role::Output)
      store.buffer = graph.tensors[last].value;
    else
      store.buffer =
          newBuffer(tensor, store.shape.empty() ? graph.tensors[tensor].shape
                                                : store.shape);
    fillWithBorder(tensor, store.buffer);
    moveCarried(nest, tensor, /*out=*/false);
  }

  void allocateCarry(const Nest &body, int tensor) {
    carries[tensor] = newBuffer(tensor, body.carriedShape(tensor));
    // The first window may begin with rows of the border.
    fillWithBorder(tensor, carries[tensor]);
  }

  /// Copies the start of a window from the last trip, or its end for the next.
  void moveCarried(const Nest &nest, int tensor, bool out) {
    Value carry = carries.lookup(tensor);
    if (!carry)
      return;
    builder.setLoc(graph.tensors[tensor].location);
    const Store &store = stores[tensor];
    ArrayRef<int64_t> shape = cast<MemRefType>(carry.getType()).getShape();
    Operand kept{carry, 0, rowMajor(shape).strides};
    Operand window{store.buffer, 0, rowMajor(store.shape).strides};
    SmallVector<Span> spans;
    for (int64_t size : shape)
      spans.push_back({0, size});

    OpBuilder::InsertionGuard guard(builder);
    bool isInner = false;
    for (auto [loop, trip] : llvm::zip(nest.loops(), trips)) {
      const Window &part = *loop->localWindowOf(tensor);
      int i = part.dimension;
      if (part.carried && out)
        window.offset = window.offset + window.strides[i] * part.rate;
      if (isInner) {
        spans[i] = enterSlide(*loop, trip, part, shape[i]);
        kept.offset = kept.offset + spans[i].begin * kept.strides[i];
        window.offset = window.offset +
                        (spans[i].begin - store.begin[i]) * window.strides[i];
      }
      isInner |= part.carried != 0;
    }
    writer.writeCopy(spans, out ? window : kept, out ? kept : window);
  }

  /// What `slide` has of the indices below `extent`. If that may be none, the
  /// builder is left in a branch that skips such trips.
  Span enterSlide(const Loop &loop, const Index &trip, const Slide &slide,
                  int64_t extent) {
    Index begin = trip * slide.rate + slide.begin, end = begin + slide.length;
    int64_t lowest = loop.firstTrip * slide.rate + slide.begin;
    int64_t highest = loop.lastTrip * slide.rate + slide.begin;
    int64_t first = std::max(
        loop.firstTrip, llvm::divideFloorSigned(-slide.end(), slide.rate) + 1);
    int64_t last =
        std::min(loop.lastTrip,
                 llvm::divideFloorSigned(extent - 1 - slide.begin, slide.rate));

    Value runs;
    auto require = [&](arith::CmpIPredicate predicate, int64_t bound) {
      Value holds = arith::CmpIOp::create(
          builder, predicate, trip.write(builder), Index(bound).write(builder));
      runs = runs ? arith::AndIOp::create(builder, runs, holds) : holds;
    };
    if (first > loop.firstTrip) {
      require(arith::CmpIPredicate::sge, first);
      lowest = first * slide.rate + slide.begin;
    }
    if (last < loop.lastTrip) {
      require(arith::CmpIPredicate::sle, last);
      highest = last * slide.rate + slide.begin;
    }
    if (runs)
      builder.setInsertionPointToStart(
          scf::IfOp::create(builder, runs).thenBlock());
    if (extent == 1)
      return {0, 1};
    if (lowest < 0) {
      Value low = begin.write(builder);
      begin =
          Index(arith::MaxSIOp::create(builder, low, Index(0).write(builder)));
    }
    if (highest + slide.length > extent) {
      Value high = end.write(builder);
      end = Index(
          arith::MinSIOp::create(builder, high, Index(extent).write(builder)));
    }
    return {begin, end - begin};
  }

  /// Calls `write` for the iterations of a node in one trip of `nest`.
  void within(const Nest &nest, int position,
              function_ref<void(ArrayRef<Span>)> write) {
    const Node &node = graph.nodes[position];
    builder.setLoc(node.origin->getLoc());
    OpBuilder::InsertionGuard guard(builder);
    SmallVector<Span> spans;
    for (int64_t extent : node.extents)
      spans.push_back({0, extent});
    for (auto [loop, trip] : llvm::zip(nest.loops(), trips)) {
      const Cut &cut = loop->cutOf(position);
      if (int axis = cut.share.loop; cut.rate && axis != none)
        spans[axis] = enterSlide(*loop, trip, cut, node.extents[axis]);
      else if (cut.rate)
        enterSlide(*loop, trip, cut, 1);
    }
    write(spans);
  }

  Value scalarOf(int tensor) {
    const Tensor &scalar = graph.tensors[tensor];
    return scalar.constant ? arith::ConstantOp::create(builder, scalar.constant)
                           : scalar.value;
  }

  Operand operandOf(const Use &use, const Indexing &indexing,
                    ArrayRef<Span> spans) {
    Operand operand{{}, use.offset, use.strides};
    const Tensor *tensor =
        use.tensor == none ? nullptr : &graph.tensors[use.tensor];
    if (tensor && tensor->role == Tensor::Role::Scalar) {
      operand.base = scalarOf(use.tensor);
    } else if (tensor && tensor->role == Tensor::Role::Input) {
      operand.base = tensor->value;
    } else if (tensor) {
      const Store &store = stores[use.tensor];
      operand.base = store.buffer;
      if (!store.shape.empty()) {
        Linear dense = rowMajor(store.shape);
        Linear walk = compose(dense, indexing.coordinates, spans.size());
        operand.offset = walk.offset;
        operand.strides = walk.strides;
        for (auto [begin, stride] : llvm::zip(store.begin, dense.strides))
          operand.offset = operand.offset - begin * stride;
      }
    }
    for (auto [span, stride] : llvm::zip(spans, operand.strides))
      operand.offset = operand.offset + span.begin * stride;
    return operand;
  }

  void writeStarts(int position, ArrayRef<Span> spans) {
    const Node &node = graph.nodes[position];
    for (auto [index, read] : llvm::enumerate(node.reads)) {
      if (read.kind != Read::Kind::Start)
        continue;
      Operand from = operandOf(read, axes.ofRead(position, index), spans);
      writer.writeCopy(spans, from,
                       operandOf(node.outputs[read.output],
                                 axes.ofOutput(position, read.output), spans));
    }
  }

  void writeNode(const Nest &nest, int position) {
    const Node &node = graph.nodes[position];
    work += nest.workAt(position);
    within(nest, position, [&](ArrayRef<Span> spans) {
      if (llvm::none_of(nest.loops(), [&](const auto &loop) {
            return loop->cutOf(position).accumulates;
          }))
        writeStarts(position, spans);
      SmallVector<Operand> reads, outputs;
      for (auto [index, read] : llvm::enumerate(node.reads)) {
        // The body names a given memref by itself.
        bool isSettled = read.kind == Read::Kind::Start ||
                         (read.kind == Read::Kind::Gather &&
                          graph.tensors[read.tensor].isGiven());
        reads.push_back(
            isSettled ? Operand()
                      : operandOf(read, axes.ofRead(position, index), spans));
      }
      for (auto [index, output] : llvm::enumerate(node.outputs))
        outputs.push_back(
            operandOf(output, axes.ofOutput(position, index), spans));
      writer.writeNode(node, spans, reads, outputs);
    });
  }

  const Axes &axes;
  const Graph &graph;
  const Policy &policy;
  ImplicitLocOpBuilder builder;
  OpWriter writer;
  std::vector<Store> stores;
  DenseMap<int, Value> carries;
  /// The tensor that is stored over another, and the other way round.
  DenseMap<int, int> heirs, sources;
  /// For each loop that is open.
  SmallVector<Index> trips;
  double work = 0;
};
} // namespace

double schedule::lower(const Section &section, const Axes &axes,
                       ArrayRef<Tiles> loops, const Policy &policy) {
  Operation *first = section.ops.front(), *last = section.ops.back();
  for (Operation *op : section.frees)
    if (op->getBlock() == last->getBlock() && first->isBeforeInBlock(op) &&
        op->isBeforeInBlock(last))
      op->moveAfter(last);
  return Lowerer(section, axes, policy).run(loops);
}
