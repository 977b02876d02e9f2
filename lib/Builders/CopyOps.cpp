#include "Builders/CopyOps.h"

#include "Builders/AllocOps.h"
#include "Builders/MemRefTypes.h"
#include "Builders/ViewOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;

void berth::writeCopy(OpBuilder &builder, Location location,
                      const Policy &policy, Value from, Value to) {
  bool isOneRun = isContiguous(cast<MemRefType>(from.getType())) &&
                  isContiguous(cast<MemRefType>(to.getType()));
  if (isOneRun || policy.copyBetween(spaceOf(from), spaceOf(to)))
    memref::CopyOp::create(builder, location, from, to);
  else
    linalg::CopyOp::create(builder, location, from, to);
}

/// Allocates a memref that has the sizes of the strided `memref`, and can be
/// cast to its type. It is dense if that type allows it.
static Value allocateLike(OpBuilder &builder, Location location, Value memref,
                          const Policy &policy) {
  auto type = cast<MemRefType>(memref.getType());
  if (admitsDense(type)) {
    SmallVector<Value> sizes;
    for (int64_t i = 0; i < type.getRank(); ++i)
      if (type.isDynamicDim(i))
        sizes.push_back(
            builder.createOrFold<memref::DimOp>(location, memref, i));
    return writeAlloc(builder, location, policy,
                      MemRefType::Builder(type).setLayout({}), sizes);
  }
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
  Value copy;
  if (auto type = dyn_cast<MemRefType>(memref.getType())) {
    if (!type.isStrided())
      return nullptr;
    copy = allocateLike(builder, location, memref, policy);
    memref::CopyOp::create(builder, location, memref, copy);
  } else if (auto cast = memref.getDefiningOp<memref::CastOp>()) {
    copy = duplicate(builder, location, cast.getSource(), policy);
  }
  if (!copy || copy.getType() == memref.getType())
    return copy;
  return memref::CastOp::create(builder, location, memref.getType(), copy);
}
