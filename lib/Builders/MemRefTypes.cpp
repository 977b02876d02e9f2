#include "Builders/MemRefTypes.h"

#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

using namespace mlir;

bool berth::isContiguous(MemRefType type) {
  return type.getLayout().isIdentity() ||
         (type.hasStaticShape() && type.getNumElements() > 0 &&
          memref::isStaticShapeAndContiguousRowMajor(type));
}

bool berth::admitsDense(MemRefType type) {
  if (!type.isStrided())
    return false;
  auto [strides, offset] = type.getStridesAndOffset();
  auto dense = MemRefType::get(type.getShape(), type.getElementType());
  auto admits = [](int64_t stated, int64_t actual) {
    return ShapedType::isDynamic(stated) || stated == actual;
  };
  return admits(offset, 0) &&
         llvm::all_of_zip(strides, dense.getStridesAndOffset().first, admits);
}
