#include "Builders/Duplicate.h"

#include "Builders/StockOps.h"

using namespace mlir;
using namespace berth;

static Value allocateStrided(OpBuilder &builder, Location location,
                             Value memref, const Policy &policy) {
  auto type = cast<MemRefType>(memref.getType());
  auto metadata =
      memref::ExtractStridedMetadataOp::create(builder, location, memref);
  auto [strides, offset] = type.getStridesAndOffset();
  return writeStridedAlloc(
      builder, location, policy, type,
      mixAsTyped(builder, offset, metadata.getOffset()).front(),
      mixAsTyped(builder, type.getShape(), metadata.getSizes()),
      mixAsTyped(builder, strides, metadata.getStrides()));
}

Value berth::duplicate(OpBuilder &builder, Location location, Value memref,
                       const Policy &policy) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type) {
    auto cast = memref.getDefiningOp<memref::CastOp>();
    Value copy =
        cast ? duplicate(builder, location, cast.getSource(), policy) : Value();
    return copy ? memref::CastOp::create(builder, location, memref.getType(),
                                         copy)
                : Value();
  }
  if (!type.isStrided())
    return {};

  MemRefType dense = MemRefType::Builder(type).setLayout({});
  Value copy;
  if (admitsDense(type)) {
    SmallVector<Value> sizes;
    for (int64_t i = 0; i < type.getRank(); ++i)
      if (type.isDynamicDim(i))
        sizes.push_back(
            builder.createOrFold<memref::DimOp>(location, memref, i));
    copy = writeAlloc(builder, location, policy, dense, sizes);
  } else {
    copy = allocateStrided(builder, location, memref, policy);
  }
  memref::CopyOp::create(builder, location, memref, copy);
  return copy.getType() == type
             ? copy
             : memref::CastOp::create(builder, location, type, copy);
}
