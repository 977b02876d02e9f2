#include "Builders/StockOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

memref::AllocOp berth::writeAlloc(OpBuilder &builder, Location location,
                                  const Policy &policy, MemRefType type,
                                  ValueRange sizes, int64_t atLeast) {
  int64_t alignment =
      std::max(policy.alignmentIn(type.getMemorySpace()), atLeast);
  return memref::AllocOp::create(builder, location, type, sizes,
                                 builder.getI64IntegerAttr(alignment));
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

void berth::inlineScope(memref::AllocaScopeOp scope) {
  Block &body = scope.getBodyRegion().front();
  scope.replaceAllUsesWith(body.getTerminator()->getOperands());
  body.getTerminator()->erase();
  scope->getBlock()->getOperations().splice(scope->getIterator(),
                                            body.getOperations());
  scope.erase();
}

void berth::turnIntoBranch(arith::SelectOp select) {
  ImplicitLocOpBuilder builder(select.getLoc(), select);
  auto branch =
      scf::IfOp::create(builder, select.getType(), select.getCondition(),
                        /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, select.getTrueValue());
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, select.getFalseValue());
  select.replaceAllUsesWith(branch.getResult(0));
  select.erase();
}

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
  auto admits = [](int64_t own, int64_t given) {
    return ShapedType::isDynamic(own) || own == given;
  };
  return admits(offset, 0) &&
         llvm::all_of_zip(strides, dense.getStridesAndOffset().first, admits);
}

void berth::writeCopy(OpBuilder &builder, Location location,
                      const Policy &policy, Value from, Value to) {
  if ((isContiguous(cast<MemRefType>(from.getType())) &&
       isContiguous(cast<MemRefType>(to.getType()))) ||
      policy.copyBetween(spaceOf(from), spaceOf(to)))
    memref::CopyOp::create(builder, location, from, to);
  else
    linalg::CopyOp::create(builder, location, from, to);
}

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

Value berth::writeDenseView(OpBuilder &builder, Location location, Value block,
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
      builder, location, type, block, builder.getIndexAttr(0), sizes, strides);
}

Value berth::writeStridedAlloc(OpBuilder &builder, Location location,
                               const Policy &policy, MemRefType type,
                               OpFoldResult offset,
                               ArrayRef<OpFoldResult> sizes,
                               ArrayRef<OpFoldResult> strides,
                               int64_t atLeast) {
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
  auto flat = MemRefType::get(
      {known ? std::max<int64_t>(*known, 0) : ShapedType::kDynamic},
      type.getElementType(), AffineMap(), type.getMemorySpace());
  Value block = writeAlloc(builder, location, policy, flat,
                           known ? ValueRange() : ValueRange(count), atLeast);
  return memref::ReinterpretCastOp::create(builder, location, type, block,
                                           offset, sizes, strides);
}

Policy berth::withStockOps(Policy policy) {
  auto strip = [](SpacePolicy &space) {
    space.allocate = nullptr;
    space.free = nullptr;
    space.copy = nullptr;
  };
  strip(policy.everywhere);
  llvm::for_each(llvm::make_second_range(policy.spaces), strip);
  return policy;
}
