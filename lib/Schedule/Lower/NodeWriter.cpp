#include "Schedule/Lower/NodeWriter.h"

#include "Builders/AllocOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

static bool isInMemory(const LoweredOperand &operand) {
  return operand.base && isa<MemRefType>(operand.base.getType());
}

/// Returns the loops that may have more than one iteration.
static SmallVector<unsigned> loopsThatRun(ArrayRef<IterationRange> ranges) {
  SmallVector<unsigned> loops;
  for (auto [loop, range] : llvm::enumerate(ranges))
    if (range.size.asConstant() != 1)
      loops.push_back(loop);
  return loops;
}

/// Returns whether a view is all of `base`, but for dimensions of size 1.
static bool isWholeView(Value base, const IndexExpr &offset,
                        ArrayRef<IndexExpr> sizes, ArrayRef<int64_t> strides) {
  auto type = cast<MemRefType>(base.getType());
  SmallVector<std::pair<IndexExpr, int64_t>> own, wanted;
  for (auto [size, stride] :
       llvm::zip(type.getShape(), type.getStridesAndOffset().first))
    if (size != 1)
      own.emplace_back(size, stride);
  for (auto [size, stride] : llvm::zip(sizes, strides))
    if (size.asConstant() != 1)
      wanted.emplace_back(size, stride);
  return offset.asConstant() == 0 && own == wanted;
}

/// Returns a strided view of the buffer of `base`, which may be `base` itself.
Value NodeWriter::writeView(Value base, const IndexExpr &offset,
                            ArrayRef<IndexExpr> sizes,
                            ArrayRef<int64_t> strides) {
  auto type = cast<MemRefType>(base.getType());
  SmallVector<int64_t> shape =
      llvm::map_to_vector(sizes, [](const IndexExpr &size) {
        return size.asConstant().value_or(ShapedType::kDynamic);
      });
  if (type.getShape() == ArrayRef(shape) &&
      isWholeView(base, offset, sizes, strides))
    return base;

  IndexExpr start = offset;
  if (int64_t own = type.getStridesAndOffset().second;
      ShapedType::isStatic(own))
    start = start + own;
  else
    start = start + IndexExpr::variable(
                        memref::ExtractStridedMetadataOp::create(builder, base)
                            .getOffset());
  // A dimension of size 1 gets the stride that it has in a dense buffer.
  SmallVector<int64_t> steps(strides);
  int64_t dense = 1;
  for (size_t i = steps.size(); i--;) {
    if (shape[i] == 1)
      steps[i] = dense;
    dense = steps[i] * std::max<int64_t>(shape[i], 1);
  }
  auto layout = StridedLayoutAttr::get(
      builder.getContext(), start.asConstant().value_or(ShapedType::kDynamic),
      steps);
  auto view = MemRefType::get(shape, type.getElementType(), layout);
  if (start.asConstant() == 0 &&
      memref::isStaticShapeAndContiguousRowMajor(view))
    view = MemRefType::get(shape, type.getElementType());
  OpFoldResult first = foldIndex(builder, start);
  return memref::ReinterpretCastOp::create(
      builder, view, base, first,
      llvm::map_to_vector(
          sizes,
          [&](const IndexExpr &size) { return foldIndex(builder, size); }),
      getAsIndexOpFoldResult(builder.getContext(), steps));
}

/// Returns a memref of these sizes whose strides are all 0, so that it takes
/// one element. Without `scalar`, only its shape means anything.
Value NodeWriter::writeRepeated(Type element, Value scalar,
                                ArrayRef<IndexExpr> sizes) {
  Value cell = writeAlloc(builder, builder.getLoc(), policy,
                          MemRefType::get({}, element));
  if (scalar)
    memref::StoreOp::create(builder, scalar, cell);
  return writeView(cell, 0, sizes, Shape(sizes.size()));
}

/// Returns a view with a dimension for each of `loops` that moves in `operand`,
/// and the indexing map for that view.
std::pair<Value, AffineMap>
NodeWriter::writeOperand(const LoweredOperand &operand,
                         ArrayRef<IterationRange> ranges,
                         ArrayRef<unsigned> loops) {
  SmallVector<IndexExpr> sizes;
  Shape strides;
  SmallVector<AffineExpr> indices;
  for (unsigned loop : outermostFirst({0, operand.strides})) {
    const unsigned *found = llvm::find(loops, loop);
    if (found == loops.end())
      continue;
    sizes.push_back(ranges[loop].size);
    strides.push_back(operand.strides[loop]);
    indices.push_back(builder.getAffineDimExpr(found - loops.begin()));
  }
  Value view = operand.base;
  if (isWholeView(view, operand.offset, sizes, strides)) {
    for (auto [i, size] :
         llvm::enumerate(cast<MemRefType>(view.getType()).getShape()))
      if (size == 1)
        indices.insert(indices.begin() + i, builder.getAffineConstantExpr(0));
  } else {
    view = writeView(view, operand.offset, sizes, strides);
  }
  return {view, AffineMap::get(loops.size(), 0, indices, builder.getContext())};
}

/// Writes a copy in which `from` does not move along some loop.
void NodeWriter::writeBroadcast(ArrayRef<IterationRange> ranges,
                                const LoweredOperand &from,
                                const LoweredOperand &to) {
  // The node only has to tell the loops that run from those that do not.
  GraphNode node =
      makeCopy(Shape(ranges.size(), 2), {}, {{0, to.strides}}, nullptr);
  SmallVector<IterationRange> moving(ranges);
  for (auto [range, stride, extent] :
       llvm::zip(moving, to.strides, node.extents))
    if (!stride)
      range.size = extent = 1;
  writeGeneric({node, moving, from, to});
}

void NodeWriter::writeCopy(ArrayRef<IterationRange> ranges,
                           const LoweredOperand &from,
                           const LoweredOperand &to) {
  if (from == to)
    return;
  // The dimensions of the copy, with contiguous loops collapsed.
  SmallVector<IndexExpr> sizes;
  Shape source, target;
  for (unsigned loop : outermostFirst({0, to.strides})) {
    const IndexExpr &size = ranges[loop].size;
    std::optional<int64_t> count = size.asConstant();
    int64_t step = isInMemory(from) ? from.strides[loop] : to.strides[loop];
    if (count == 1)
      continue;
    if (count && !sizes.empty() && source.back() == step * *count &&
        target.back() == to.strides[loop] * *count) {
      sizes.back() = sizes.back() * *count;
      source.back() = step;
      target.back() = to.strides[loop];
      continue;
    }
    sizes.push_back(size);
    source.push_back(step);
    target.push_back(to.strides[loop]);
  }
  auto isWholeBuffer = [&](const LoweredOperand &operand,
                           ArrayRef<int64_t> strides) {
    auto type = cast<MemRefType>(operand.base.getType());
    return type.getLayout().isIdentity() && strides == ArrayRef<int64_t>(1) &&
           sizes.front().asConstant() == type.getNumElements();
  };
  if (!isInMemory(from)) {
    linalg::FillOp::create(builder, from.base,
                           isWholeBuffer(to, target)
                               ? to.base
                               : writeView(to.base, to.offset, sizes, target));
  } else if (from.base.getType() == to.base.getType() &&
             isWholeBuffer(from, source) && isWholeBuffer(to, target)) {
    memref::CopyOp::create(builder, from.base, to.base);
  } else if (llvm::is_contained(source, 0)) {
    writeBroadcast(ranges, from, to);
  } else {
    Value input = writeView(from.base, from.offset, sizes, source);
    Value output = writeView(to.base, to.offset, sizes, target);
    // Stock lowering needs a runtime library for any other `memref.copy`.
    if (llvm::all_of(ValueRange{input, output}, [](Value view) {
          return memref::isStaticShapeAndContiguousRowMajor(
              cast<MemRefType>(view.getType()));
        }))
      memref::CopyOp::create(builder, input, output);
    else
      linalg::CopyOp::create(builder, input, output);
  }
}

/// Clones the payloads of `node` into the current block, and yields its
/// results.
void NodeWriter::writePayloads(const GraphNode &node, ArrayRef<Value> reads,
                               ValueRange outputs,
                               const IRMapping &gatheredViews) {
  SmallVector<SmallVector<Value, 1>> results;
  auto valueOf = [&](const ScalarSource &source) -> Value {
    switch (source.kind) {
    case ScalarSource::Kind::Unused:
      return {};
    case ScalarSource::Kind::Read:
      return reads[source.index];
    case ScalarSource::Kind::Payload:
      return results[source.index][source.result];
    case ScalarSource::Kind::Output:
      return outputs[source.index];
    }
    llvm_unreachable("no other kind");
  };
  for (const Payload &payload : node.payloads) {
    IRMapping mapping = gatheredViews;
    for (auto [argument, source] :
         llvm::zip(payload.body->getArguments(), payload.arguments))
      if (Value value = valueOf(source))
        mapping.map(argument, value);
    SmallVector<linalg::IndexOp> indices;
    for (Operation &op : payload.body->without_terminator())
      builder.clone(op, mapping)->walk([&](linalg::IndexOp index) {
        indices.push_back(index);
      });
    SmallVector<Value, 1> &yielded = results.emplace_back();
    for (Value value : payload.body->getTerminator()->getOperands())
      yielded.push_back(mapping.lookupOrDefault(value));
    for (linalg::IndexOp index : indices) {
      Value position = valueOf(payload.indices[index.getDim()]);
      llvm::replace(yielded, Value(index), position);
      index.replaceAllUsesWith(position);
      index.erase();
    }
  }
  linalg::YieldOp::create(builder, llvm::map_to_vector(node.results, valueOf));
}

/// Returns whether the read numbered `index` is an input of the generic op.
static bool isGenericInput(const NodeTile &tile, size_t index) {
  return tile.node.reads[index].kind == TensorRead::Kind::Operand &&
         isInMemory(tile.reads[index]);
}

/// Returns the value of each read in the body of a generic op, which has
/// `loops` and takes `arguments`.
SmallVector<Value> NodeWriter::writeReads(const NodeTile &tile,
                                          ArrayRef<unsigned> loops,
                                          ValueRange arguments) {
  SmallVector<Value> values;
  unsigned next = 0;
  for (auto [index, read, operand] :
       llvm::enumerate(tile.node.reads, tile.reads)) {
    if (read.kind != TensorRead::Kind::Index) {
      values.push_back(isGenericInput(tile, index) ? arguments[next++]
                                                   : operand.base);
      continue;
    }
    IndexExpr sum = operand.offset;
    for (auto [dimension, loop] : llvm::enumerate(loops))
      if (int64_t stride = operand.strides[loop])
        sum = sum.plusMultiple(
            IndexExpr::variable(linalg::IndexOp::create(builder, dimension)),
            stride);
    values.push_back(writeIndex(builder, sum));
  }
  return values;
}

void NodeWriter::writeGeneric(const NodeTile &tile) {
  const GraphNode &node = tile.node;
  SmallVector<unsigned> loops = loopsThatRun(tile.ranges);
  SmallVector<Value> inputs, outputs;
  SmallVector<AffineMap> maps;
  auto add = [&](SmallVectorImpl<Value> &to, std::pair<Value, AffineMap> view) {
    to.push_back(view.first);
    maps.push_back(view.second);
  };
  IRMapping gatheredViews;
  for (auto [index, read, operand] : llvm::enumerate(node.reads, tile.reads)) {
    if (isGenericInput(tile, index))
      add(inputs, writeOperand(operand, tile.ranges, loops));
    if (read.kind != TensorRead::Kind::Gather || !operand.base)
      continue;
    auto type = cast<MemRefType>(read.view.getType());
    gatheredViews.map(read.view,
                      writeView(operand.base, operand.offset,
                                SmallVector<IndexExpr>(type.getShape()),
                                type.getStridesAndOffset().first));
  }
  // An op takes the extent of each loop from the shape of an operand, so a loop
  // that moves in none gets an operand of its own.
  for (auto [dimension, loop] : llvm::enumerate(loops))
    if (!tile.outputs.front().strides[loop] &&
        llvm::none_of(maps, [&](AffineMap map) {
          return map.isFunctionOfDim(dimension);
        }))
      add(inputs,
          {writeRepeated(builder.getI8Type(), {}, tile.ranges[loop].size),
           AffineMap::get(loops.size(), 0,
                          builder.getAffineDimExpr(dimension))});
  for (const LoweredOperand &output : tile.outputs)
    add(outputs, writeOperand(output, tile.ranges, loops));
  auto iterators = llvm::map_to_vector(loops, [&](unsigned loop) {
    return node.reduces(loop) ? utils::IteratorType::reduction
                              : utils::IteratorType::parallel;
  });

  auto body = [&](OpBuilder &inside, Location, ValueRange arguments) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(inside.getBlock());
    writePayloads(node, writeReads(tile, loops, arguments),
                  arguments.take_back(outputs.size()), gatheredViews);
  };
  auto op = linalg::GenericOp::create(builder, inputs, outputs, maps, iterators,
                                      body);
  if (isa_and_nonnull<linalg::GenericOp>(node.sourceOp))
    op->setDiscardableAttrs(node.sourceOp->getDiscardableAttrDictionary());
}

namespace {
/// The view that an indexing map needs in order to reach an operand's elements.
struct OperandLayout {
  SmallVector<IndexExpr> sizes;
  Shape strides;
};

/// One operand of a named op.
struct NamedOperand {
  /// Where its elements are; null if the body does not use it.
  const LoweredOperand *elements = nullptr;
  OperandLayout layout;
};
} // namespace

/// Returns the view through which `map` reaches the elements of `operand`, if
/// there is one. Without `operand`, only the sizes count.
static std::optional<OperandLayout> solveLayout(AffineMap map,
                                                ArrayRef<IterationRange> ranges,
                                                const LoweredOperand *operand) {
  OperandLayout layout;
  Shape reached(ranges.size());
  SmallVector<unsigned> loops = loopsThatRun(ranges);
  for (AffineExpr expression : map.getResults()) {
    AccessMap index{0, Shape(ranges.size())};
    if (!addIndex(expression, 1, index) || index.offset)
      return std::nullopt;
    IndexExpr size = 1;
    int64_t stride = 0;
    for (unsigned loop : loops) {
      size = size + (ranges[loop].size - 1) * index.strides[loop];
      if (operand && index.strides[loop])
        stride = operand->strides[loop] / index.strides[loop];
    }
    for (unsigned loop : loops)
      reached[loop] += stride * index.strides[loop];
    layout.sizes.push_back(size);
    layout.strides.push_back(stride);
  }
  if (operand && llvm::any_of(loops, [&](unsigned loop) {
        return reached[loop] != operand->strides[loop];
      }))
    return std::nullopt;
  return layout;
}

/// Returns the read that an operand of a named op is, perhaps through a cast.
static std::optional<unsigned> readBehind(const GraphNode &node,
                                          ScalarSource source) {
  auto isRead = [](ScalarSource from) {
    return from.kind == ScalarSource::Kind::Read;
  };
  if (source.kind == ScalarSource::Kind::Payload)
    source = *llvm::find_if(node.payloads[source.index].arguments, isRead);
  return isRead(source) ? std::optional(source.index) : std::nullopt;
}

/// Returns the operands with which the node's named op computes `tile`, if its
/// indexing maps allow that.
static std::optional<SmallVector<NamedOperand>>
findNamedOperands(const NodeTile &tile) {
  const GraphNode &node = tile.node;
  auto named = cast<linalg::LinalgOp>(node.sourceOp);
  SmallVector<NamedOperand> all;
  for (auto [operand, source] :
       llvm::zip(named->getOpOperands(), node.payloads.back().arguments)) {
    std::optional<unsigned> read = readBehind(node, source);
    const LoweredOperand *elements = read ? &tile.reads[*read] : nullptr;
    if (named.isDpsInit(&operand)) {
      if (read)
        return std::nullopt;
      elements = &tile.outputs[all.size() - named.getNumDpsInputs()];
    }
    std::optional<OperandLayout> layout = solveLayout(
        named.getMatchingIndexingMap(&operand), tile.ranges, elements);
    if (!layout)
      return std::nullopt;
    // A generic op states a broadcast better than a stride of 0 does.
    for (auto [size, stride] : llvm::zip(layout->sizes, layout->strides))
      if (node.isElementwise() && !stride && size.asConstant() != 1)
        return std::nullopt;
    all.push_back({elements, std::move(*layout)});
  }
  return all;
}

void NodeWriter::writeNamedBody(const GraphNode &node, Operation *op) {
  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&op->getRegion(0));
  // Operands may share a read, but the body of a named op takes each in turn.
  GraphNode separate = node;
  SmallVector<Value> reads;
  for (auto [operand, source] :
       llvm::zip(op->getOperands(), separate.payloads.back().arguments)) {
    ScalarSource own{ScalarSource::Kind::Read, unsigned(reads.size())};
    reads.push_back(
        body->addArgument(getElementTypeOrSelf(operand), builder.getLoc()));
    if (source.kind == ScalarSource::Kind::Read)
      source = own;
    else if (source.kind == ScalarSource::Kind::Payload)
      for (ScalarSource &inner : separate.payloads[source.index].arguments)
        if (inner.kind == ScalarSource::Kind::Read)
          inner = own;
  }
  writePayloads(separate, reads,
                body->getArguments().take_back(node.outputs.size()),
                IRMapping());
}

/// Writes `tile` as the node's named op, or writes nothing and returns false.
bool NodeWriter::writeNamed(const NodeTile &tile) {
  if (!tile.node.isNamed || tile.node.gathers())
    return false;
  std::optional<SmallVector<NamedOperand>> found = findNamedOperands(tile);
  if (!found)
    return false;

  Operation *named = tile.node.sourceOp;
  SmallVector<Value> operands;
  for (auto [old, operand] : llvm::zip(named->getOperands(), *found)) {
    const auto &[elements, layout] = operand;
    if (!isa<MemRefType>(old.getType()))
      operands.push_back(elements ? elements->base : old);
    else if (!elements)
      operands.push_back(
          writeRepeated(getElementTypeOrSelf(old), {}, layout.sizes));
    else if (!isInMemory(*elements))
      operands.push_back(writeRepeated(elements->base.getType(), elements->base,
                                       layout.sizes));
    else
      operands.push_back(writeView(elements->base, elements->offset,
                                   layout.sizes, layout.strides));
  }
  Operation *op = builder.cloneWithoutRegions(*named);
  op->setOperands(operands);
  writeNamedBody(tile.node, op);
  return true;
}

void NodeWriter::writeNode(const NodeTile &tile) {
  if (tile.node.isCopy())
    writeCopy(tile.ranges, tile.reads.front(), tile.outputs.front());
  else if (!writeNamed(tile))
    writeGeneric(tile);
}
