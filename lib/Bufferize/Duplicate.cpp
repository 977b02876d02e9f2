#include "Bufferize/Duplicate.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

/// Allocates up to the last element that the strides of `memref` reach, and
/// lays the same strides over that.
static Value allocateStrided(OpBuilder &builder, Location location,
                             Value memref, const Policy &policy) {
  auto type = cast<MemRefType>(memref.getType());
  auto metadata =
      memref::ExtractStridedMetadataOp::create(builder, location, memref);
  OpFoldResult offset = metadata.getConstifiedMixedOffset();
  SmallVector<OpFoldResult> sizes = metadata.getConstifiedMixedSizes();
  SmallVector<OpFoldResult> strides = metadata.getConstifiedMixedStrides();

  auto valueOf = [&](OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(builder, location, number);
  };
  Value zero = valueOf(builder.getIndexAttr(0));
  Value one = valueOf(builder.getIndexAttr(1));
  Value count =
      builder.createOrFold<arith::AddIOp>(location, valueOf(offset), one);
  for (auto [size, stride] : llvm::zip(sizes, strides)) {
    Value last =
        builder.createOrFold<arith::SubIOp>(location, valueOf(size), one);
    Value reach =
        builder.createOrFold<arith::MulIOp>(location, last, valueOf(stride));
    reach = builder.createOrFold<arith::MaxSIOp>(location, reach, zero);
    count = builder.createOrFold<arith::AddIOp>(location, count, reach);
  }

  std::optional<int64_t> known = getConstantIntValue(count);
  auto flat = MemRefType::get({known.value_or(ShapedType::kDynamic)},
                              type.getElementType(), AffineMap(),
                              type.getMemorySpace());
  Value block = policy.allocate(builder, location, flat,
                                known ? ValueRange() : ValueRange(count));

  // The op's static and dynamic parts must be those of the type.
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  auto match = [&](OpFoldResult &number, int64_t inType) {
    if (ShapedType::isDynamic(inType))
      number = valueOf(number);
  };
  match(offset, staticOffset);
  for (unsigned i = 0; i < sizes.size(); ++i) {
    match(sizes[i], type.getDimSize(i));
    match(strides[i], staticStrides[i]);
  }
  return memref::ReinterpretCastOp::create(builder, location, type, block,
                                           offset, sizes, strides);
}

/// Whether every dense memref of its shape has the layout of `type`.
static bool admitsDense(MemRefType type, MemRefType dense) {
  auto [strides, offset] = type.getStridesAndOffset();
  auto admits = [](int64_t wanted, int64_t given) {
    return ShapedType::isDynamic(wanted) || wanted == given;
  };
  return admits(offset, 0) &&
         llvm::all_of_zip(strides, dense.getStridesAndOffset().first, admits);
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
  if (admitsDense(type, dense)) {
    SmallVector<Value> sizes;
    for (int64_t i = 0; i < type.getRank(); ++i)
      if (type.isDynamicDim(i))
        sizes.push_back(
            builder.createOrFold<memref::DimOp>(location, memref, i));
    copy = policy.allocate(builder, location, dense, sizes);
  } else {
    copy = allocateStrided(builder, location, memref, policy);
  }
  policy.copy(builder, location, memref, copy);
  return copy.getType() == type
             ? copy
             : memref::CastOp::create(builder, location, type, copy);
}
