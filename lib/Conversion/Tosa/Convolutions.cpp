// Lowers the convolutions and matrix products that upstream does not.
//
//   %y = tosa.conv2d %x, %w, %bias, %x_zero, %w_zero
// becomes
//   %padded = tensor.pad %x with %x_zero
//   %sums = linalg.generic { sum += (x - x_zero) * (w - w_zero) }
//   %y = linalg.generic { sum + bias }
//
// Workaround tosa-run-time-parameters: stock MLIR refuses zero points that are
// not constants, makes invalid IR of a negation or a product with such
// parameters, and loses the constant shifts of a rescale whose multipliers are
// not constants.
//
// Workaround tosa-dynamic-sizes: it refuses or crashes on dynamic sizes in
// weights, biases, channels, pools, resizes, tiles and slices.

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

static TensorType typeOf(Value tensor) {
  return cast<TensorType>(tensor.getType());
}

/// Whether upstream takes the elements and the zero points of `op`. The zero
/// points are its last two operands.
static bool hasPlainOperands(Operation *op) {
  return !hasUnsignedElements(op) &&
         llvm::all_of(op->getOperands().take_back(2), denseConstant);
}

/// Whether upstream also takes the sizes of a convolution.
template <typename Op>
static bool hasPlainForm(Op op) {
  return hasPlainOperands(op) && op.getWeight().getType().hasStaticShape() &&
         op.getBias().getType().hasStaticShape() &&
         ShapedType::isStatic(op.getInput().getType().getShape().back());
}

/// Sums the products of `x` and of the second operand of `op`, each less its
/// zero point, into a tensor of these sizes.
static Value sumProducts(TosaWriter &w, Operation *op, Value x,
                         const MixedSizes &sizes, Type accumulator,
                         ArrayRef<SmallVector<AffineExpr>> subscripts) {
  SmallVector<Value> inputs = {x, op->getOperand(1)}, zeros;
  for (auto [zero, input] : llvm::zip(op->getOperands().take_back(2), inputs))
    zeros.push_back(w.zeroPoint(zero, input, accumulator));
  Value start = w.filled(sizes, w.number(accumulator, 0));
  return w.generic(inputs, start, subscripts, [&](ValueRange elements) {
    Value a = w.subtract(w.convert(elements[0], accumulator), zeros[0]);
    Value b = w.subtract(w.convert(elements[1], accumulator), zeros[1]);
    return w.add(elements[2], w.multiply(a, b));
  });
}

/// A bias of one element is that of all channels.
static Value addBias(TosaWriter &w, Value sums, Value bias, Type element) {
  Value last =
      w.valueOf(w.apply(w.getAffineSymbolExpr(0) - 1, w.sizesOf(bias)));
  return w.map(sums, element, [&](Value sum) {
    Value channel =
        arith::MinUIOp::create(w, w.position(typeOf(sums).getRank() - 1), last);
    Value offset = tensor::ExtractOp::create(w, bias, channel);
    offset = w.convert(offset, signless(element));
    return w.retype(w.add(w.convert(sum, signless(element)), offset), element);
  });
}

template <typename Op>
static Value lowerForward(TosaWriter &w, Op op) {
  TensorType input = op.getInput().getType();
  if (hasPlainForm(op))
    return {};

  constexpr bool isDepthwise = std::is_same_v<Op, tosa::DepthwiseConv2DOp>;
  ArrayRef<int64_t> strides = op.getStride(), dilations = op.getDilation();
  unsigned axes = strides.size();
  Value x = w.padImage(
      op.getInput(), op.getPad(),
      w.zeroPoint(op.getInputZp(), op.getInput(), input.getElementType()));
  MixedSizes weights = w.sizesOf(op.getWeight());
  MixedSizes sizes = w.windowPositions(
      x, ArrayRef(weights).slice(!isDepthwise, axes), strides, dilations);
  if (isDepthwise)
    llvm::append_range(sizes, ArrayRef(weights).take_back(2));
  else
    sizes.push_back(weights.front());

  // The loops are those of the result, then the kernel's, then the channels
  // that are summed.
  SmallVector<AffineExpr> loops = w.loops(2 * axes + 3);
  SmallVector<AffineExpr> ofResult(ArrayRef(loops).take_front(sizes.size()));
  SmallVector<AffineExpr> ofWeight(ArrayRef(loops).slice(sizes.size(), axes));
  SmallVector<AffineExpr> ofInput = {loops[0]};
  for (unsigned i = 0; i < axes; ++i)
    ofInput.push_back(loops[i + 1] * strides[i] + ofWeight[i] * dilations[i]);
  ofInput.push_back(isDepthwise ? loops[axes + 1] : loops.back());
  ofWeight.push_back(ofInput.back());
  ofWeight.insert(isDepthwise ? ofWeight.end() : ofWeight.begin(),
                  ofResult.back());

  Value sums = sumProducts(w, op, x, sizes, op.getAccType(),
                           {ofInput, ofWeight, ofResult});
  if (isDepthwise)
    sums = tensor::CollapseShapeOp::create(
        w, sums, ArrayRef<ReassociationIndices>{{0}, {1}, {2}, {3, 4}});
  return addBias(w, sums, op.getBias(), getElementTypeOrSelf(op.getType()));
}

// Workaround tosa-transposed-convolution: stock MLIR's decomposition pads the
// weights with a value of the input's type.
static bool decomposesUpstream(tosa::TransposeConv2DOp op) {
  return hasPlainForm(op) &&
         op.getInput().getType().getElementType() ==
             op.getWeight().getType().getElementType() &&
         ShapedType::isStaticShape(
             op.getInput().getType().getShape().drop_front());
}

/// Returns a convolution, by the reversed kernel, of the input with gaps
/// between its elements.
static Value lowerTransposed(TosaWriter &w, tosa::TransposeConv2DOp op) {
  if (decomposesUpstream(op))
    return {};
  Value x = op.getInput(), weight = op.getWeight();
  MixedSizes sizes = w.sizesOf(x), kernel = w.sizesOf(weight), spread = sizes;
  MixedSizes offsets(4, w.getIndexAttr(0)), strides(4, w.getIndexAttr(1));
  AffineExpr margin = w.getAffineSymbolExpr(0) - 1;
  AffineExpr size = w.getAffineSymbolExpr(1);
  for (int axis : {1, 2}) {
    int64_t stride = op.getStride()[axis - 1];
    AffineExpr before = margin + op.getOutPad()[2 * axis - 2];
    AffineExpr after = margin + op.getOutPad()[2 * axis - 1];
    strides[axis] = w.getIndexAttr(stride);
    offsets[axis] = w.apply(before, kernel[axis]);
    spread[axis] = w.apply(before + (size - 1) * stride + 1 + after,
                           {kernel[axis], sizes[axis]});
    weight = tosa::ReverseOp::create(w, weight.getType(), weight, axis);
  }
  Value zeros = w.filled(
      spread, w.zeroPoint(op.getInputZp(), x, getElementTypeOrSelf(x)));
  x = tensor::InsertSliceOp::create(w, x, zeros, offsets, sizes, strides);
  DenseI64ArrayAttr ones = w.getDenseI64ArrayAttr({1, 1});
  return tosa::Conv2DOp::create(
      w, op.getType(), x, weight, op.getBias(), op.getInputZp(),
      op.getWeightZp(), w.getDenseI64ArrayAttr({0, 0, 0, 0}), ones, ones,
      op.getAccTypeAttr(), op.getLocalBoundAttr());
}

static Value lowerProduct(TosaWriter &w, tosa::MatMulOp op) {
  if (hasPlainOperands(op))
    return {};
  MixedSizes sizes = w.sizesOf(op.getA());
  sizes.back() = w.sizesOf(op.getB()).back();
  AffineExpr batch, row, column, depth;
  bindDims(w.getContext(), batch, row, column, depth);
  Type element = getElementTypeOrSelf(op.getType());
  Value sums = sumProducts(
      w, op, op.getA(), sizes, signless(element),
      {{batch, row, depth}, {batch, depth, column}, {batch, row, column}});
  return tosa::CastOp::create(w, typeOf(sums).clone(element), sums);
}

Value berth::lowerConvolution(TosaWriter &w, Operation *op) {
  return TypeSwitch<Operation *, Value>(op)
      .Case<tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp>(
          [&](auto op) { return lowerForward(w, op); })
      .Case([&](tosa::TransposeConv2DOp op) { return lowerTransposed(w, op); })
      .Case([&](tosa::MatMulOp op) { return lowerProduct(w, op); })
      .Default(Value());
}
