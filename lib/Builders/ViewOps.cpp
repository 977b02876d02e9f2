#include "Builders/ViewOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;

SmallVector<OpFoldResult> berth::mixAsTyped(Builder &builder,
                                            ArrayRef<int64_t> inType,
                                            ValueRange values) {
  SmallVector<OpFoldResult> mixed;
  for (auto [number, value] : llvm::zip_equal(inType, values))
    mixed.push_back(ShapedType::isDynamic(number)
                        ? OpFoldResult(value)
                        : builder.getIndexAttr(number));
  return mixed;
}

Value berth::writeDenseView(OpBuilder &builder, Location location, Value buffer,
                            MemRefType type, ValueRange dynamicSizes) {
  SmallVector<OpFoldResult> sizes =
      getMixedValues(type.getShape(), dynamicSizes, builder);
  SmallVector<OpFoldResult> strides;
  for (int64_t stride : type.getStridesAndOffset().first)
    strides.push_back(builder.getIndexAttr(stride));
  auto valueOf = [&](OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(builder, location, number);
  };
  for (int64_t i = type.getRank() - 2; i >= 0; --i)
    if (isConstantIntValue(strides[i], ShapedType::kDynamic))
      strides[i] = builder.createOrFold<arith::MulIOp>(
          location, valueOf(strides[i + 1]), valueOf(sizes[i + 1]));
  return memref::ReinterpretCastOp::create(
      builder, location, type, buffer, builder.getIndexAttr(0), sizes, strides);
}

memref::ReinterpretCastOp
berth::writeBaseView(OpBuilder &builder, Location location, Value memref) {
  auto type = cast<BaseMemRefType>(memref.getType());
  return memref::ReinterpretCastOp::create(
      builder, location,
      MemRefType::get({}, type.getElementType(), AffineMap(),
                      type.getMemorySpace()),
      memref, /*offset=*/0, ArrayRef<int64_t>(), ArrayRef<int64_t>());
}
