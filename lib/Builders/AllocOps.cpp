#include "Builders/AllocOps.h"

#include "Builders/ArithWriter.h"
#include "Builders/MemRefTypes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace berth;

memref::AllocOp berth::writeAlloc(OpBuilder &builder, Location location,
                                  const Policy &policy, MemRefType type,
                                  ValueRange dynamicSizes,
                                  int64_t minAlignment) {
  int64_t alignment =
      std::max(policy.alignmentIn(type.getMemorySpace()), minAlignment);
  return memref::AllocOp::create(builder, location, type, dynamicSizes,
                                 builder.getI64IntegerAttr(alignment));
}

Value berth::writeStridedAlloc(OpBuilder &builder, Location location,
                               const Policy &policy, MemRefType type,
                               OpFoldResult offset,
                               ArrayRef<OpFoldResult> sizes,
                               ArrayRef<OpFoldResult> strides,
                               int64_t minAlignment) {
  ArithWriter out(location, builder);
  auto valueOf = [&](OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(out, location, number);
  };
  Value zero = out.index(0), one = out.index(1);
  Value count = out.add(valueOf(offset), one);
  for (auto [size, stride] : llvm::zip(sizes, strides)) {
    Value last = out.subtract(valueOf(size), one);
    Value reach = out.multiply(last, valueOf(stride));
    count = out.add(count, out.max(reach, zero));
  }

  std::optional<int64_t> staticCount = getConstantIntValue(count);
  auto flatType = MemRefType::get(
      {staticCount ? std::max<int64_t>(*staticCount, 0) : ShapedType::kDynamic},
      type.getElementType(), AffineMap(), type.getMemorySpace());
  Value flat =
      writeAlloc(out, location, policy, flatType,
                 staticCount ? ValueRange() : ValueRange(count), minAlignment);
  return memref::ReinterpretCastOp::create(out, type, flat, offset, sizes,
                                           strides);
}

memref::DeallocOp berth::writeFree(OpBuilder &builder, Location location,
                                   Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (type && !type.getLayout().isIdentity() && type.isStrided() &&
      !memref.getDefiningOp<memref::AllocOp>())
    memref = memref::ExtractStridedMetadataOp::create(builder, location, memref)
                 .getBaseBuffer();

  // Workaround free-in-space: stock lowering calls `free`, which takes a
  // pointer in the default space.
  auto base = cast<BaseMemRefType>(memref.getType());
  if (isa_and_nonnull<IntegerAttr>(base.getMemorySpace())) {
    Type plain = UnrankedMemRefType::get(base.getElementType(), Attribute());
    if (auto ranked = dyn_cast<MemRefType>(base))
      plain = MemRefType(MemRefType::Builder(ranked).setMemorySpace({}));
    memref =
        memref::MemorySpaceCastOp::create(builder, location, plain, memref);
  }
  return memref::DeallocOp::create(builder, location, memref);
}

void berth::makeLowerable(memref::DeallocOp op) {
  if (!isa_and_nonnull<IntegerAttr>(spaceOf(op.getMemref())))
    return;
  OpBuilder builder(op);
  writeFree(builder, op.getLoc(), op.getMemref())
      ->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op.erase();
}

Policy berth::withStockOps(Policy policy) {
  auto dropCallbacks = [](SpacePolicy &space) {
    space.allocate = nullptr;
    space.free = nullptr;
    space.copy = nullptr;
  };
  dropCallbacks(policy.everywhere);
  llvm::for_each(llvm::make_second_range(policy.spaces), dropCallbacks);
  return policy;
}
