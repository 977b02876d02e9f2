// Writes out the casts between floats and quantized types.
//
//   %q = quant.qcast %x
// becomes
//   %stored = linalg.generic { clamp(roundeven(x / scale) + zero_point) }
//   %q = quant.scast %stored
//
// The dialect leaves the rounding to its lowering. This is that of ONNX.

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

namespace {
/// The scales and zero points of a quantized type: one of each for the whole
/// tensor, or for each block of it.
class Blocks {
public:
  /// The numbers are written as floats of type `real`.
  Blocks(TosaWriter &writer, quant::QuantizedType type, Type real)
      : w(writer), real(real) {
    if (auto whole = dyn_cast<quant::UniformQuantizedType>(type)) {
      scales =
          arith::ConstantOp::create(w, w.getFloatAttr(real, whole.getScale()));
      zeros = w.number(real, whole.getZeroPoint());
    } else if (auto perAxis =
                   dyn_cast<quant::UniformQuantizedPerAxisType>(type)) {
      sizes.emplace_back(perAxis.getQuantizedDimension(), 1);
      SmallVector<int64_t> shape(perAxis.getQuantizedDimension(), 1);
      shape.push_back(int64_t(perAxis.getScales().size()));
      scales = table(shape, perAxis.getScales(), std::identity());
      zeros = table(shape, perAxis.getZeroPoints(), std::identity());
    } else {
      auto perBlock = cast<quant::UniformQuantizedSubChannelType>(type);
      sizes = perBlock.getBlockSizeInfo();
      ArrayRef<int64_t> shape = perBlock.getScales().getType().getShape();
      scales = table(shape, perBlock.getScales().getValues<APFloat>(),
                     [](const APFloat &scale) {
                       return FloatAttr::getValueAsDouble(scale);
                     });
      zeros = table(shape, perBlock.getZeroPoints().getValues<APInt>(),
                    [&](const APInt &zero) {
                      return zero.roundToDouble(type.isSigned());
                    });
    }
  }

  /// Returns the parameters of the element at the current position.
  Value scale() { return lookUp(scales); }
  Value zeroPoint() { return lookUp(zeros); }

private:
  Value table(ArrayRef<int64_t> shape, auto numbers, auto toDouble) {
    SmallVector<Attribute> elements;
    for (const auto &number : numbers)
      elements.push_back(w.getFloatAttr(real, double(toDouble(number))));
    return arith::ConstantOp::create(
        w,
        DenseElementsAttr::get(RankedTensorType::get(shape, real), elements));
  }

  Value lookUp(Value numbers) {
    auto type = dyn_cast<RankedTensorType>(numbers.getType());
    if (!type)
      return numbers;
    SmallVector<Value> block(type.getRank(), w.number(w.getIndexType(), 0));
    for (auto [axis, size] : sizes) {
      Value place = w.position(axis);
      block[axis] = w.createOrFold<arith::DivUIOp>(
          place, w.number(w.getIndexType(), size));
    }
    return tensor::ExtractOp::create(w, numbers, block);
  }

  TosaWriter &w;
  Type real;
  Value scales, zeros;
  /// Each axis that is divided, and the size of a block along it.
  SmallVector<std::pair<int32_t, int64_t>> sizes;
};
} // namespace

/// Quantizes one element. NaN gives the least value.
static Value quantize(TosaWriter &w, Value x, quant::QuantizedType type,
                      Blocks &blocks) {
  x = math::RoundEvenOp::create(w, arith::DivFOp::create(w, x, blocks.scale()));
  x = w.add(x, blocks.zeroPoint());
  auto bound = [&](arith::CmpFPredicate isInside, int64_t limit) {
    Value end = w.number(x.getType(), limit);
    x = arith::SelectOp::create(w, arith::CmpFOp::create(w, isInside, x, end),
                                x, end);
  };
  bound(arith::CmpFPredicate::OGT, type.getStorageTypeMin());
  bound(arith::CmpFPredicate::OLT, type.getStorageTypeMax());
  Type stored = signless(type.getStorageType());
  if (type.isSigned())
    return arith::FPToSIOp::create(w, stored, x);
  return arith::FPToUIOp::create(w, stored, x);
}

static Value dequantize(TosaWriter &w, Value stored, quant::QuantizedType type,
                        Blocks &blocks) {
  Value zero = blocks.zeroPoint();
  if (!type.isSigned())
    stored =
        w.retype(stored, w.getIntegerType(type.getStorageTypeIntegralWidth(),
                                          /*isSigned=*/false));
  Value steps = w.subtract(w.convert(stored, zero.getType()), zero);
  return w.multiply(steps, blocks.scale());
}

static void expand(Operation *op) {
  TosaWriter w(op->getLoc(), op);
  bool quantizes = isa<quant::QuantizeCastOp>(op);
  Value input = op->getOperand(0), result = op->getResult(0);
  auto type = cast<quant::QuantizedType>(
      getElementTypeOrSelf(quantizes ? result : input));
  // It must hold each stored value exactly.
  Type real = type.getStorageTypeIntegralWidth() > 24 ||
                      type.getExpressedType().getIntOrFloatBitWidth() > 32
                  ? w.getF64Type()
                  : w.getF32Type();
  Blocks blocks(w, type, real);
  auto each = [&](Value numbers, Type element,
                  function_ref<Value(Value)> body) {
    return isa<TensorType>(numbers.getType()) ? w.map(numbers, element, body)
                                              : body(numbers);
  };
  Type stored = signless(type.getStorageType());
  if (quantizes) {
    Value bits = each(input, stored, [&](Value x) {
      return quantize(w, w.convert(x, real), type, blocks);
    });
    result.replaceAllUsesWith(
        quant::StorageCastOp::create(w, result.getType(), bits));
  } else {
    auto tensor = dyn_cast<TensorType>(input.getType());
    Value bits = quant::StorageCastOp::create(
        w, tensor ? Type(tensor.clone(stored)) : stored, input);
    result.replaceAllUsesWith(each(bits, type.getExpressedType(), [&](Value x) {
      return w.convert(dequantize(w, x, type, blocks), type.getExpressedType());
    }));
  }
  op->erase();
}

// Workaround tosa-quantizing-casts: stock MLIR's lowering does not saturate at
// the ends of the storage type, and drops a quantization that is undone at
// once.
LogicalResult berth::expandQuantizingCasts(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    if (!isa<quant::QuantizeCastOp, quant::DequantizeCastOp>(op))
      return WalkResult::advance();
    Type type = isa<quant::QuantizeCastOp>(op) ? op->getResult(0).getType()
                                               : op->getOperand(0).getType();
    if (isa<UnrankedTensorType>(type) ||
        !isa<quant::UniformQuantizedType, quant::UniformQuantizedPerAxisType,
             quant::UniformQuantizedSubChannelType>(getElementTypeOrSelf(type)))
      return emitError(op->getLoc())
             << "cannot lower '" << op->getName()
             << "': it needs a rank and a !quant.uniform type, but has "
             << type;
    expand(op);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
