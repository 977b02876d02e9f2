#include "Conversion/Bufferize/Workarounds/Bitcasts.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

Value berth::writeBitcast(OpBuilder &builder, Location location, Value number,
                          Type type) {
  auto signless = [&](Type type) {
    return type.isInteger()
               ? builder.getIntegerType(type.getIntOrFloatBitWidth())
               : type;
  };
  auto retype = [&](Value value, Type to) {
    return value.getType() == to ? value
                                 : UnrealizedConversionCastOp::create(
                                       builder, location, to, value)
                                       .getResult(0);
  };
  return retype(
      builder.createOrFold<arith::BitcastOp>(
          location, signless(type), retype(number, signless(number.getType()))),
      type);
}

static void expandBitcast(tensor::BitcastOp op) {
  auto from = dyn_cast<RankedTensorType>(op.getSource().getType());
  if (!from)
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type element = op.getType().getElementType();
  Value empty = tensor::EmptyOp::create(
      builder, tensor::getMixedSizes(builder, op.getLoc(), op.getSource()),
      element, from.getEncoding());
  auto castOne = [&](OpBuilder &body, Location location, ValueRange numbers) {
    linalg::YieldOp::create(body, location,
                            writeBitcast(body, location, numbers[0], element));
  };
  Value bits = linalg::MapOp::create(builder, op.getSource(), empty, castOne)
                   ->getResult(0);
  if (bits.getType() != op.getType())
    bits = tensor::CastOp::create(builder, op.getType(), bits);
  op.replaceAllUsesWith(bits);
  op.erase();
}

void berth::expandBitcasts(ModuleOp module) { module.walk(expandBitcast); }
