#include "Conversion/Tosa/Writer.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

DenseElementsAttr berth::denseConstant(Value value) {
  DenseElementsAttr elements;
  return matchPattern(value, m_Constant(&elements)) ? elements : nullptr;
}

bool berth::hasUnsignedElements(Operation *op) {
  auto isUnsigned = [](Type type) {
    return getElementTypeOrSelf(type).isUnsignedInteger();
  };
  return llvm::any_of(op->getOperandTypes(), isUnsigned) ||
         llvm::any_of(op->getResultTypes(), isUnsigned);
}

Type berth::signless(Type type) {
  return type.isInteger()
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

MixedSizes berth::withStaticSizes(MixedSizes sizes, Type type) {
  if (auto ranked = dyn_cast<RankedTensorType>(type))
    for (auto [size, declared] : llvm::zip(sizes, ranked.getShape()))
      if (ShapedType::isStatic(declared))
        size = getAsIndexOpFoldResult(type.getContext(), declared);
  return sizes;
}

Value TosaWriter::number(Type type, int64_t value) {
  if (isa<FloatType>(type))
    return arith::ConstantOp::create(*this, getFloatAttr(type, double(value)));
  return retype(
      arith::ConstantOp::create(*this, getIntegerAttr(signless(type), value)),
      type);
}

Value TosaWriter::retype(Value scalar, Type type) {
  if (scalar.getType() == type)
    return scalar;
  return UnrealizedConversionCastOp::create(*this, type, scalar).getResult(0);
}

Value TosaWriter::convert(Value scalar, Type type) {
  Type from = scalar.getType();
  if (from == type)
    return scalar;
  if (from.isIndex() || type.isIndex())
    return retype(arith::IndexCastOp::create(*this, signless(type), scalar),
                  type);
  // No one op goes between two floats of one width.
  if (isa<FloatType>(from) &&
      from.getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth())
    scalar = arith::ExtFOp::create(*this, getF32Type(), scalar);
  else
    scalar = retype(scalar, signless(from));
  bool isUnsigned = from.isUnsignedInteger() || from.isInteger(1);
  return retype(
      convertScalarToDtype(*this, getLoc(), scalar, signless(type), isUnsigned),
      type);
}

Value TosaWriter::add(Value a, Value b) {
  return ArithBuilder(*this, getLoc()).add(a, b);
}

Value TosaWriter::subtract(Value a, Value b) {
  return ArithBuilder(*this, getLoc()).sub(a, b);
}

Value TosaWriter::multiply(Value a, Value b) {
  return ArithBuilder(*this, getLoc()).mul(a, b);
}

Value TosaWriter::saturate(Value scalar, IntegerType type) {
  Type wide = scalar.getType();
  auto limit = [&](const APSInt &value) {
    return arith::ConstantOp::create(
        *this,
        getIntegerAttr(wide, value.extOrTrunc(wide.getIntOrFloatBitWidth())));
  };
  if (type.getWidth() < wide.getIntOrFloatBitWidth()) {
    scalar = arith::MinSIOp::create(
        *this, scalar,
        limit(APSInt::getMaxValue(type.getWidth(), type.isUnsigned())));
  }
  scalar = arith::MaxSIOp::create(
      *this, scalar,
      limit(APSInt::getMinValue(type.getWidth(), type.isUnsigned())));
  return convert(scalar, type);
}

Value TosaWriter::position(unsigned loop) {
  return linalg::IndexOp::create(*this, loop);
}

Value TosaWriter::onlyElement(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  DenseElementsAttr elements = denseConstant(tensor);
  if (elements && !type.getElementType().isUnsignedInteger())
    return arith::ConstantOp::create(*this,
                                     elements.getSplatValue<TypedAttr>());
  if (elements)
    return number(type.getElementType(),
                  elements.getSplatValue<APInt>().getSExtValue());
  SmallVector<Value> origin(type.getRank(), number(getIndexType(), 0));
  return tensor::ExtractOp::create(*this, tensor, origin);
}

Value TosaWriter::zeroPoint(Value zeroPoint, Value of, Type type) {
  return convert(retype(onlyElement(zeroPoint), getElementTypeOrSelf(of)),
                 type);
}

MixedSizes TosaWriter::sizesOf(Value tensor) {
  return tensor::getMixedSizes(*this, getLoc(), tensor);
}

Value TosaWriter::valueOf(OpFoldResult size) {
  return getValueOrCreateConstantIndexOp(*this, getLoc(), size);
}

OpFoldResult TosaWriter::apply(AffineExpr expression,
                               ArrayRef<OpFoldResult> sizes) {
  return affine::makeComposedFoldedAffineApply(
      *this, getLoc(), AffineMap::get(0, sizes.size(), expression), sizes);
}

Value TosaWriter::castTo(Value tensor, Type type) {
  if (tensor.getType() == type)
    return tensor;
  return tensor::CastOp::create(*this, type, tensor);
}

Value TosaWriter::filled(const MixedSizes &sizes, Value scalar) {
  Value empty = tensor::EmptyOp::create(*this, sizes, scalar.getType());
  return linalg::FillOp::create(*this, scalar, empty).getResult(0);
}

Value TosaWriter::padImage(Value image, ArrayRef<int64_t> pads, Value scalar) {
  if (llvm::all_of(pads, [](int64_t pad) { return pad == 0; }))
    return image;
  MixedSizes before(pads.size() / 2 + 2, getIndexAttr(0)), after = before;
  for (auto [i, pad] : llvm::enumerate(pads))
    (i % 2 ? after : before)[i / 2 + 1] = getIndexAttr(pad);
  return tensor::PadOp::create(*this, Type(), image, before, after, scalar);
}

MixedSizes TosaWriter::windowPositions(Value image,
                                       ArrayRef<OpFoldResult> kernel,
                                       ArrayRef<int64_t> strides,
                                       ArrayRef<int64_t> dilations) {
  MixedSizes sizes = sizesOf(image);
  sizes.pop_back();
  AffineExpr size = getAffineSymbolExpr(0), taps = getAffineSymbolExpr(1);
  for (auto [i, stride] : llvm::enumerate(strides))
    sizes[i + 1] =
        apply((size - (taps - 1) * dilations[i] - 1).floorDiv(stride) + 1,
              {sizes[i + 1], kernel[i]});
  return sizes;
}

Value TosaWriter::generic(ValueRange inputs, Value output,
                          ArrayRef<SmallVector<AffineExpr>> subscripts,
                          Body body) {
  SmallVector<AffineMap> maps = AffineMap::inferFromExprList(
      llvm::to_vector_of<ArrayRef<AffineExpr>>(subscripts), getContext());
  SmallVector<utils::IteratorType> iterators;
  for (unsigned loop = 0; loop < maps.back().getNumDims(); ++loop)
    iterators.push_back(maps.back().isFunctionOfDim(loop)
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);
  // The builder that this is given is the writer itself.
  auto writeBody = [&](OpBuilder &, Location, ValueRange elements) {
    linalg::YieldOp::create(*this, body(elements));
  };
  return linalg::GenericOp::create(*this, output.getType(), inputs, output,
                                   maps, iterators, writeBody)
      .getResult(0);
}

Value TosaWriter::generate(const MixedSizes &sizes, Type element,
                           function_ref<Value()> body) {
  return generic({}, tensor::EmptyOp::create(*this, sizes, element),
                 {loops(sizes.size())}, [&](ValueRange) { return body(); });
}

Value TosaWriter::map(Value tensor, Type element,
                      function_ref<Value(Value)> body) {
  MixedSizes sizes = sizesOf(tensor);
  SmallVector<AffineExpr> all = loops(sizes.size());
  return generic(tensor, tensor::EmptyOp::create(*this, sizes, element),
                 {all, all},
                 [&](ValueRange elements) { return body(elements[0]); });
}

SmallVector<AffineExpr> TosaWriter::loops(unsigned count) {
  return llvm::to_vector(getMultiDimIdentityMap(count).getResults());
}
