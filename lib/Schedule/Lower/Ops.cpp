#include "Schedule/Lower/Ops.h"

#include "Builders/StockOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

struct OpWriter::Part {
  const Node &node;
  ArrayRef<Span> spans;
  ArrayRef<Operand> reads, outputs;
};

static bool isInMemory(const Operand &operand) {
  return operand.base && isa<MemRefType>(operand.base.getType());
}

static SmallVector<unsigned> loopsThatRun(ArrayRef<Span> spans) {
  SmallVector<unsigned> loops;
  for (auto [loop, span] : llvm::enumerate(spans))
    if (span.size.asConstant() != 1)
      loops.push_back(loop);
  return loops;
}

/// Whether the view is all of `base`, but for dimensions of size 1.
static bool isWhole(Value base, const Index &offset, ArrayRef<Index> sizes,
                    ArrayRef<int64_t> strides) {
  auto type = cast<MemRefType>(base.getType());
  SmallVector<std::pair<Index, int64_t>> own, wanted;
  for (auto [size, stride] :
       llvm::zip(type.getShape(), type.getStridesAndOffset().first))
    if (size != 1)
      own.emplace_back(size, stride);
  for (auto [size, stride] : llvm::zip(sizes, strides))
    if (size.asConstant() != 1)
      wanted.emplace_back(size, stride);
  return offset.asConstant() == 0 && own == wanted;
}

Value OpWriter::writeView(Value base, const Index &offset,
                          ArrayRef<Index> sizes, ArrayRef<int64_t> strides) {
  auto type = cast<MemRefType>(base.getType());
  SmallVector<int64_t> shape =
      llvm::map_to_vector(sizes, [](const Index &size) {
        return size.asConstant().value_or(ShapedType::kDynamic);
      });
  if (type.getShape() == ArrayRef(shape) &&
      isWhole(base, offset, sizes, strides))
    return base;

  Index start = offset;
  if (int64_t own = type.getStridesAndOffset().second;
      ShapedType::isStatic(own))
    start = start + own;
  else
    start =
        start + Index(memref::ExtractStridedMetadataOp::create(builder, base)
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
  OpFoldResult first = start.fold(builder);
  return memref::ReinterpretCastOp::create(
      builder, view, base, first,
      llvm::map_to_vector(
          sizes, [&](const Index &size) { return size.fold(builder); }),
      getAsIndexOpFoldResult(builder.getContext(), steps));
}

/// A memref of any size that takes one element. Without `scalar`, only its
/// shape means anything.
Value OpWriter::writeRepeated(Type element, Value scalar,
                              ArrayRef<Index> sizes) {
  Value cell = writeAlloc(builder, builder.getLoc(), policy,
                          MemRefType::get({}, element));
  if (scalar)
    memref::StoreOp::create(builder, scalar, cell);
  return writeView(cell, 0, sizes, Shape(sizes.size()));
}

/// A view with a dimension for each of `loops` that moves in it, and its map.
std::pair<Value, AffineMap> OpWriter::writeOperand(const Operand &operand,
                                                   ArrayRef<Span> spans,
                                                   ArrayRef<unsigned> loops) {
  SmallVector<Index> sizes;
  Shape strides;
  SmallVector<AffineExpr> indices;
  for (unsigned loop : outermostFirst({0, operand.strides})) {
    const unsigned *found = llvm::find(loops, loop);
    if (found == loops.end())
      continue;
    sizes.push_back(spans[loop].size);
    strides.push_back(operand.strides[loop]);
    indices.push_back(builder.getAffineDimExpr(found - loops.begin()));
  }
  Value view = operand.base;
  if (isWhole(view, operand.offset, sizes, strides)) {
    for (auto [i, size] :
         llvm::enumerate(cast<MemRefType>(view.getType()).getShape()))
      if (size == 1)
        indices.insert(indices.begin() + i, builder.getAffineConstantExpr(0));
  } else {
    view = writeView(view, operand.offset, sizes, strides);
  }
  return {view, AffineMap::get(loops.size(), 0, indices, builder.getContext())};
}

void OpWriter::writeCopy(ArrayRef<Span> spans, const Operand &from,
                         const Operand &to) {
  if (from == to)
    return;
  SmallVector<Index> sizes;
  Shape source, target;
  for (unsigned loop : outermostFirst({0, to.strides})) {
    const Index &size = spans[loop].size;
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
  auto isAll = [&](const Operand &operand, ArrayRef<int64_t> strides) {
    auto type = cast<MemRefType>(operand.base.getType());
    return type.getLayout().isIdentity() && strides == ArrayRef<int64_t>(1) &&
           sizes.front().asConstant() == type.getNumElements();
  };
  if (!isInMemory(from)) {
    linalg::FillOp::create(builder, from.base,
                           isAll(to, target)
                               ? to.base
                               : writeView(to.base, to.offset, sizes, target));
  } else if (from.base.getType() == to.base.getType() && isAll(from, source) &&
             isAll(to, target)) {
    memref::CopyOp::create(builder, from.base, to.base);
  } else if (llvm::is_contained(source, 0)) {
    Node node =
        makeCopy(Shape(spans.size(), 2), {}, {{0, to.strides}}, nullptr);
    SmallVector<Span> moving(spans);
    for (auto [span, stride, extent] :
         llvm::zip(moving, to.strides, node.extents))
      if (!stride)
        span.size = extent = 1;
    writeGeneric({node, moving, from, to});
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

void OpWriter::writeBody(const Part &part, ArrayRef<Value> reads,
                         ValueRange outputs, IRMapping &views) {
  SmallVector<SmallVector<Value, 1>> results;
  auto valueOf = [&](const Source &source) -> Value {
    switch (source.kind) {
    case Source::Kind::Unused:
      return {};
    case Source::Kind::Read:
      return reads[source.index];
    case Source::Kind::Stage:
      return results[source.index][source.result];
    case Source::Kind::Output:
      return outputs[source.index];
    }
    llvm_unreachable("no other kind");
  };
  for (const Stage &stage : part.node.stages) {
    IRMapping mapping = views;
    for (auto [argument, source] :
         llvm::zip(stage.body->getArguments(), stage.arguments))
      if (Value value = valueOf(source))
        mapping.map(argument, value);
    SmallVector<linalg::IndexOp> indices;
    for (Operation &op : stage.body->without_terminator())
      builder.clone(op, mapping)->walk([&](linalg::IndexOp index) {
        indices.push_back(index);
      });
    SmallVector<Value, 1> &yielded = results.emplace_back();
    for (Value value : stage.body->getTerminator()->getOperands())
      yielded.push_back(mapping.lookupOrDefault(value));
    for (linalg::IndexOp index : indices) {
      Value position = valueOf(stage.indices[index.getDim()]);
      llvm::replace(yielded, Value(index), position);
      index.replaceAllUsesWith(position);
      index.erase();
    }
  }
  linalg::YieldOp::create(builder,
                          llvm::map_to_vector(part.node.results, valueOf));
}

void OpWriter::writeGeneric(const Part &part) {
  const Node &node = part.node;
  SmallVector<unsigned> loops = loopsThatRun(part.spans);
  SmallVector<Value> inputs, outputs;
  SmallVector<AffineMap> maps;
  auto add = [&](SmallVectorImpl<Value> &to, std::pair<Value, AffineMap> view) {
    to.push_back(view.first);
    maps.push_back(view.second);
  };
  IRMapping views;
  auto isInput = [&](size_t index) {
    return node.reads[index].kind == Read::Kind::Operand &&
           isInMemory(part.reads[index]);
  };
  for (auto [index, read, operand] : llvm::enumerate(node.reads, part.reads)) {
    if (isInput(index))
      add(inputs, writeOperand(operand, part.spans, loops));
    if (read.kind != Read::Kind::Gather || !operand.base)
      continue;
    auto type = cast<MemRefType>(read.view.getType());
    views.map(read.view, writeView(operand.base, operand.offset,
                                   SmallVector<Index>(type.getShape()),
                                   type.getStridesAndOffset().first));
  }
  // An op takes the length of each loop from the shape of an operand.
  for (auto [dimension, loop] : llvm::enumerate(loops))
    if (!part.outputs.front().strides[loop] &&
        llvm::none_of(maps, [&](AffineMap map) {
          return map.isFunctionOfDim(dimension);
        }))
      add(inputs,
          {writeRepeated(builder.getI8Type(), {}, part.spans[loop].size),
           AffineMap::get(loops.size(), 0,
                          builder.getAffineDimExpr(dimension))});
  for (const Operand &output : part.outputs)
    add(outputs, writeOperand(output, part.spans, loops));
  auto iterators = llvm::map_to_vector(loops, [&](unsigned loop) {
    return node.reduces(loop) ? utils::IteratorType::reduction
                              : utils::IteratorType::parallel;
  });

  auto body = [&](OpBuilder &inside, Location, ValueRange arguments) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(inside.getBlock());
    SmallVector<Value> reads;
    unsigned next = 0;
    for (auto [index, read, operand] :
         llvm::enumerate(node.reads, part.reads)) {
      if (read.kind != Read::Kind::Index) {
        reads.push_back(isInput(index) ? arguments[next++] : operand.base);
        continue;
      }
      Index position = operand.offset;
      for (auto [dimension, loop] : llvm::enumerate(loops))
        if (int64_t stride = operand.strides[loop])
          position =
              position +
              Index(linalg::IndexOp::create(builder, dimension)) * stride;
      reads.push_back(position.write(builder));
    }
    writeBody(part, reads, arguments.take_back(outputs.size()), views);
  };
  auto op = linalg::GenericOp::create(builder, inputs, outputs, maps, iterators,
                                      body);
  if (isa_and_nonnull<linalg::GenericOp>(node.origin))
    op->setDiscardableAttrs(node.origin->getDiscardableAttrDictionary());
}

namespace {
/// The view that an indexing map needs in order to reach an operand's elements.
struct Layout {
  SmallVector<Index> sizes;
  Shape strides;
};
} // namespace

/// Without `operand`, only the sizes count.
static std::optional<Layout> solveLayout(AffineMap map, ArrayRef<Span> spans,
                                         const Operand *operand) {
  Layout layout;
  Shape reached(spans.size());
  SmallVector<unsigned> loops = loopsThatRun(spans);
  for (AffineExpr expression : map.getResults()) {
    Linear index{0, Shape(spans.size())};
    if (!addIndex(expression, 1, index) || index.offset)
      return std::nullopt;
    Index size = 1;
    int64_t stride = 0;
    for (unsigned loop : loops) {
      size = size + (spans[loop].size - 1) * index.strides[loop];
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

/// The read that an operand of a named op is, perhaps through a conversion.
static std::optional<unsigned> readBehind(const Node &node, Source source) {
  auto isRead = [](Source from) { return from.kind == Source::Kind::Read; };
  if (source.kind == Source::Kind::Stage)
    source = *llvm::find_if(node.stages[source.index].arguments, isRead);
  return isRead(source) ? std::optional(source.index) : std::nullopt;
}

bool OpWriter::writeNamed(const Part &part) {
  const Node &node = part.node;
  auto origin = cast<linalg::LinalgOp>(node.origin);
  if (llvm::any_of(node.reads, [](const Read &read) {
        return read.kind == Read::Kind::Gather;
      }))
    return false;
  SmallVector<std::tuple<const Operand *, Layout, std::optional<unsigned>>> all;
  for (auto [operand, source] :
       llvm::zip(origin->getOpOperands(), node.stages.back().arguments)) {
    std::optional<unsigned> read = readBehind(node, source);
    const Operand *place = read ? &part.reads[*read] : nullptr;
    if (origin.isDpsInit(&operand)) {
      if (read)
        return false;
      place = &part.outputs[all.size() - origin.getNumDpsInputs()];
    }
    std::optional<Layout> layout =
        solveLayout(origin.getMatchingIndexingMap(&operand), part.spans, place);
    if (!layout)
      return false;
    // A generic op says a broadcast better than a stride of 0 does.
    for (auto [size, stride] : llvm::zip(layout->sizes, layout->strides))
      if (node.isElementwise() && !stride && size.asConstant() != 1)
        return false;
    all.emplace_back(place, std::move(*layout), read);
  }

  SmallVector<Value> operands;
  for (auto [old, entry] : llvm::zip(origin->getOperands(), all)) {
    auto &[place, layout, read] = entry;
    if (!isa<MemRefType>(old.getType()))
      operands.push_back(place ? place->base : old);
    else if (!place)
      operands.push_back(
          writeRepeated(getElementTypeOrSelf(old), {}, layout.sizes));
    else if (!isInMemory(*place))
      operands.push_back(
          writeRepeated(place->base.getType(), place->base, layout.sizes));
    else
      operands.push_back(
          writeView(place->base, place->offset, layout.sizes, layout.strides));
  }
  Operation *op = builder.cloneWithoutRegions(*origin);
  op->setOperands(operands);
  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(&op->getRegion(0));
  // Operands may share a read, but the body of a named op takes each in turn.
  Node separate = node;
  SmallVector<Value> reads;
  for (auto [operand, source] :
       llvm::zip(operands, separate.stages.back().arguments)) {
    Source own{Source::Kind::Read, unsigned(reads.size())};
    reads.push_back(
        body->addArgument(getElementTypeOrSelf(operand), builder.getLoc()));
    if (source.kind == Source::Kind::Read)
      source = own;
    else if (source.kind == Source::Kind::Stage)
      for (Source &inner : separate.stages[source.index].arguments)
        if (inner.kind == Source::Kind::Read)
          inner = own;
  }
  IRMapping views;
  writeBody({separate, part.spans, {}, {}}, reads,
            body->getArguments().take_back(part.outputs.size()), views);
  return true;
}

void OpWriter::writeNode(const Node &node, ArrayRef<Span> spans,
                         ArrayRef<Operand> reads, ArrayRef<Operand> outputs) {
  Part part{node, spans, reads, outputs};
  if (node.isCopy())
    writeCopy(spans, reads.front(), outputs.front());
  else if (!node.named || !writeNamed(part))
    writeGeneric(part);
}
