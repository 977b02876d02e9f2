#include "Analysis/Sizes/SizeDefinitions.h"

#include "Analysis/FlowGraph.h"
#include "Analysis/Sizes/ValueBoundsQueries.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

SmallVector<ValueOrDim, 2> SizeDefinition::possibleValues() const {
  if (isa_and_nonnull<arith::SelectOp, arith::MaxSIOp, arith::MaxUIOp>(
          arithmetic))
    return SmallVector<ValueOrDim, 2>(arithmetic->getOperands().take_back(2));
  return choices;
}

/// The index that `reader` finds at `position` in `shape`, if that is a new
/// buffer that is only filled, entry by entry, earlier in the same block.
static Value storedSizeOf(Value shape, int64_t position, Operation *reader) {
  if (cast<MemRefType>(shape.getType()).getRank() != 1 ||
      !isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          shape.getDefiningOp()))
    return {};
  Value size;
  for (Operation *user : shape.getUsers()) {
    if (isa<memref::LoadOp, memref::DeallocOp>(user) ||
        (isa<memref::ReshapeOp>(user) && user->getOperand(0) != shape))
      continue;
    auto store = dyn_cast<memref::StoreOp>(user);
    if (!store || store.getMemref() != shape)
      return {};
    std::optional<int64_t> index = getConstantIntValue(store.getIndices()[0]);
    if (!index)
      return {};
    if (*index != position)
      continue;
    if (size || store->getBlock() != reader->getBlock() ||
        !store->isBeforeInBlock(reader))
      return {};
    size = store.getValue();
  }
  if (size && size.getType().isInteger(64))
    if (auto cast = size.getDefiningOp<arith::IndexCastOp>())
      size = cast.getIn();
  return size && size.getType().isIndex() ? size : Value();
}

static bool isIntegerArithmetic(Operation *op) {
  return op->getNumResults() == 1 && !op->getNumRegions() &&
         isa<InferIntRangeInterface>(op) && isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperandTypes(),
                      std::mem_fn(&Type::isSignlessIntOrIndex));
}

static SizeDefinition sameAsDim(Value shaped, int64_t dim) {
  return {.choices = {ValueOrDim(shaped, dim)}};
}

SizeDefinition SizeDefinitions::sameAs(OpFoldResult size) {
  if (auto value = dyn_cast<Value>(size))
    return {.choices = {value}};
  return {.exact = context.constant(*getConstantIntValue(size))};
}

std::optional<SizeDefinition> SizeDefinitions::defineInteger(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (APInt number; matchPattern(op, m_ConstantInt(&number)) &&
                    number.getSignificantBits() <= 64)
    return {
        {.exact = context.constant(number.getSExtValue(), value.getType())}};

  if (isa<memref::DimOp, tensor::DimOp>(op)) {
    int64_t dim = getConstantIntValue(op->getOperand(1)).value_or(-1);
    return dim < 0 ? SizeDefinition() : sameAsDim(op->getOperand(0), dim);
  }
  if (auto metadata = dyn_cast<memref::ExtractStridedMetadataOp>(op))
    for (auto [dim, size] : llvm::enumerate(metadata.getSizes()))
      if (size == value)
        return sameAsDim(metadata.getSource(), dim);
  if (auto load = dyn_cast<memref::LoadOp>(op);
      load && value.getType().isIndex() && load.getIndices().size() == 1)
    if (std::optional<int64_t> index =
            getConstantIntValue(load.getIndices()[0]))
      if (Value size = storedSizeOf(load.getMemref(), *index, op))
        return sameAs(size);

  if (isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          op)) {
    AffineMap map = cast<AffineMapAttr>(*op->getInherentAttr("map")).getValue();
    SmallVector<ValueOrDim> operands(op->getOperands());
    return {{.exact = isa<affine::AffineMinOp>(op) ? minOf(map, operands)
                                                   : maxOf(map, operands)}};
  }
  if (isIntegerArithmetic(op))
    return {{.arithmetic = op}};
  return std::nullopt;
}

std::optional<SizeDefinition> SizeDefinitions::defineDim(Value shaped,
                                                         int64_t dim) {
  auto type = cast<ShapedType>(shaped.getType());
  if (type.hasRank() && dim >= type.getRank())
    return SizeDefinition();
  if (type.hasRank() && !type.isDynamicDim(dim))
    return {{.exact = context.constant(type.getDimSize(dim))}};
  Operation *op = shaped.getDefiningOp();
  if (isa_and_nonnull<memref::CastOp, memref::MemorySpaceCastOp,
                      memref::AssumeAlignmentOp, tensor::CastOp>(op))
    return sameAsDim(op->getOperand(0), dim);
  if (auto select = dyn_cast_if_present<arith::SelectOp>(op))
    return {{.choices = {{select.getTrueValue(), dim},
                         {select.getFalseValue(), dim}},
             .isJoin = true}};
  if (!op || !type.hasRank())
    return std::nullopt;

  unsigned dynamicIndex = type.getDynamicDimIndex(dim);
  using Result = std::optional<SizeDefinition>;
  return TypeSwitch<Operation *, Result>(op)
      .Case<memref::AllocOp, memref::AllocaOp, tensor::EmptyOp>(
          [&](auto) { return sameAs(op->getOperand(dynamicIndex)); })
      .Case<memref::ViewOp, memref::SubViewOp, tensor::ExtractSliceOp>(
          [&](auto view) -> Result {
            // A slice drops only static sizes, so dynamic ones keep their
            // order.
            if (view.getSizes().size() != size_t(type.getNumDynamicDims()))
              return std::nullopt;
            return sameAs(view.getSizes()[dynamicIndex]);
          })
      .Case([&](memref::ReinterpretCastOp view) {
        return sameAs(view.getMixedSizes()[dim]);
      })
      .Case<memref::ExpandShapeOp, tensor::ExpandShapeOp>([&](auto expand) {
        return sameAs(expand.getMixedOutputShape()[dim]);
      })
      .Case<memref::CollapseShapeOp, tensor::CollapseShapeOp>(
          [&](auto collapse) {
            ReassociationIndices group =
                collapse.getReassociationIndices()[dim];
            SizeExpr product = context.constant(1);
            for (int64_t part : group)
              product = product * context.symbol({collapse.getSrc(), part});
            return SizeDefinition{.exact = product};
          })
      .Case([&](memref::ReshapeOp reshape) -> Result {
        if (Value size = storedSizeOf(reshape.getShape(), dim, op))
          return sameAs(size);
        return std::nullopt;
      })
      .Case([&](memref::TransposeOp transpose) {
        return sameAsDim(transpose.getIn(),
                         transpose.getPermutation().getDimPosition(dim));
      })
      .Case([&](DestinationStyleOpInterface writer) -> Result {
        if (!isa<TensorType>(type))
          return std::nullopt;
        return sameAsDim(writer.getTiedOpOperand(cast<OpResult>(shaped))->get(),
                         dim);
      })
      .Default(Result());
}

SizeDefinition SizeDefinitions::askValueBounds(ValueOrDim size) {
  AffineSizeBounds bounds = queryValueBounds(size);
  SizeExpr lower =
      bounds.lower ? maxOf(bounds.lower, bounds.operands) : nullptr;
  SizeExpr upper =
      bounds.upper ? minOf(bounds.upper, bounds.operands) : nullptr;
  if (!lower || lower != upper)
    return {.lower = lower, .upper = upper};
  if (std::optional<ValueOrDim> source = lower.asSymbol())
    return {.choices = {*source}};
  return {.exact = lower};
}

SizeDefinition SizeDefinitions::definitionOf(ValueOrDim size) {
  if (std::optional<SizeDefinition> definition =
          size.isDim() ? defineDim(size.value, size.dim)
                       : defineInteger(size.value))
    return *definition;
  if (size.isFunctionArgument())
    return {};
  ArrayRef<Value> sources = incomingValuesOf(size.value);
  if (sources.empty())
    return askValueBounds(size);
  SizeDefinition definition{.isJoin = true};
  for (Value source : sources) {
    // An op may pass a value on as another type.
    if (size.isDim() ? !isa<ShapedType>(source.getType())
                     : source.getType() != size.value.getType())
      return {};
    definition.choices.emplace_back(source, size.dim);
  }
  return definition;
}

ArrayRef<Value> SizeDefinitions::incomingValuesOf(Value value) {
  Operation *owner = value.getDefiningOp();
  if (!owner)
    owner = value.getParentBlock()->getParentOp();
  if (owner->getNumRegions() && scanned.insert(owner).second) {
    SmallVector<Edge, 0> edges = findEdgesWithin(owner);
    for (const Edge &edge : edges)
      for (auto [operand, input] : edge.forwarded)
        incoming[input].push_back(operand->get());
    // An argument that some edge produces, and does not pass, may be anything.
    for (const Edge &edge : edges)
      for (Value input : edge.block ? edge.block->getArguments() : ValueRange())
        if (!llvm::is_contained(llvm::make_second_range(edge.forwarded), input))
          incoming.erase(input);
  }
  auto found = incoming.find(value);
  return found == incoming.end() ? ArrayRef<Value>() : found->second;
}

SizeExpr SizeDefinitions::exprOf(AffineExpr affine, unsigned numDims,
                                 ArrayRef<ValueOrDim> operands) {
  if (auto number = dyn_cast<AffineConstantExpr>(affine))
    return context.constant(number.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(affine))
    return context.symbol(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(affine))
    return context.symbol(operands[numDims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(affine);
  SizeExpr a = exprOf(binary.getLHS(), numDims, operands);
  SizeExpr b = exprOf(binary.getRHS(), numDims, operands);
  switch (affine.getKind()) {
  case AffineExprKind::Add:
    return a + b;
  case AffineExprKind::Mul:
    return a * b;
  case AffineExprKind::FloorDiv:
    return context.make<arith::FloorDivSIOp>(a, b);
  case AffineExprKind::CeilDiv:
    return context.make<arith::CeilDivSIOp>(a, b);
  default:
    // An affine remainder is never negative.
    return context.make<arith::RemUIOp>(context.make<arith::RemSIOp>(a, b) + b,
                                        b);
  }
}

SizeExpr SizeDefinitions::minOf(AffineMap map, ArrayRef<ValueOrDim> operands) {
  SizeExpr least;
  for (AffineExpr result : map.getResults()) {
    SizeExpr next = exprOf(result, map.getNumDims(), operands);
    least = least ? signedMin(least, next) : next;
  }
  return least;
}

SizeExpr SizeDefinitions::maxOf(AffineMap map, ArrayRef<ValueOrDim> operands) {
  SizeExpr greatest;
  for (AffineExpr result : map.getResults()) {
    SizeExpr next = exprOf(result, map.getNumDims(), operands);
    greatest = greatest ? signedMax(greatest, next) : next;
  }
  return greatest;
}
