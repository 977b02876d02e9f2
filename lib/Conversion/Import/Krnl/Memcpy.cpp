// `krnl.memcpy` is (target, source, elements, target's offset, source's
// offset). The older form has no offsets, and counts bytes.
//
//   krnl.memcpy %to, %from, %n, %i, %j
//   ->  memref.copy (reinterpret_cast %from offset %j, size %n),
//                   (reinterpret_cast %to offset %i, size %n)

#include "Builders/CopyOps.h"
#include "Conversion/Import/Krnl/Krnl.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;

/// Returns a view of `size` elements of a dense memref, from `offset` on.
static Value runIn(ImplicitLocOpBuilder &builder, Value memref,
                   OpFoldResult offset, OpFoldResult size) {
  auto type = cast<MemRefType>(memref.getType());
  int64_t start = getConstantIntValue(offset).value_or(ShapedType::kDynamic);
  auto run = MemRefType::get(
      {getConstantIntValue(size).value_or(ShapedType::kDynamic)},
      type.getElementType(),
      start ? StridedLayoutAttr::get(type.getContext(), start, {1})
            : MemRefLayoutAttrInterface(),
      type.getMemorySpace());
  return memref::ReinterpretCastOp::create(
      builder, run, memref, offset, ArrayRef(size),
      ArrayRef<OpFoldResult>(builder.getIndexAttr(1)));
}

static LogicalResult checkRun(Operation *op, MemRefType type,
                              OpFoldResult offset, OpFoldResult size) {
  int64_t first = getConstantIntValue(offset).value_or(0);
  int64_t count = getConstantIntValue(size).value_or(0);
  if (first >= 0 && count >= 0 &&
      (!type.hasStaticShape() || count <= type.getNumElements() - first))
    return success();
  return emitError(op->getLoc()) << count << " elements from offset " << first
                                 << " are not within " << type;
}

static bool haveOneWidth(Type a, Type b) {
  auto isBits = [](Type type) { return type.isSignlessIntOrFloat(); };
  return isBits(a) && isBits(b) &&
         a.getIntOrFloatBitWidth() == b.getIntOrFloatBitWidth();
}

static void copyBits(ImplicitLocOpBuilder &builder, Value from, Value to) {
  Type scalar = cast<MemRefType>(to.getType()).getElementType();
  AffineMap same = builder.getMultiDimIdentityMap(1);
  linalg::GenericOp::create(
      builder, from, to, ArrayRef{same, same}, utils::IteratorType::parallel,
      [&](OpBuilder &inside, Location location, ValueRange scalars) {
        linalg::YieldOp::create(inside, location,
                                Value(arith::BitcastOp::create(
                                    inside, location, scalar, scalars[0])));
      });
}

LogicalResult krnl::importMemcpy(Operation *op, const Policy &policy) {
  bool countsBytes = op->getNumOperands() == 3;
  if ((!countsBytes && op->getNumOperands() != 5) || op->getNumResults() ||
      !llvm::all_of(op->getOperands().take_front(2).getTypes(),
                    llvm::IsaPred<BaseMemRefType>) ||
      !llvm::all_of(op->getOperands().drop_front(2), [](Value number) {
        return number.getType().isSignlessIntOrIndex();
      }))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' takes a target, a source, a count and an offset in each";
  MemRefType to = denseTypeOf(op->getOperand(0));
  MemRefType from = denseTypeOf(op->getOperand(1));
  if (!to || !from)
    return success();
  bool isAlike = to.getElementType() == from.getElementType();
  if (!(isAlike || haveOneWidth(to.getElementType(), from.getElementType())) ||
      (countsBytes && !to.getElementType().isIntOrFloat()))
    return success();

  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto indexAt = [&](unsigned number) -> OpFoldResult {
    if (number >= op->getNumOperands())
      return builder.getIndexAttr(0);
    if (auto constant = getConstantIntValue(op->getOperand(number)))
      return builder.getIndexAttr(*constant);
    return getValueOrCreateCastToIndexLike(
        builder, op->getLoc(), builder.getIndexType(), op->getOperand(number));
  };
  OpFoldResult size = indexAt(2), toOffset = indexAt(3),
               fromOffset = indexAt(4);
  if (countsBytes)
    size = getAsOpFoldResult(builder.createOrFold<arith::DivSIOp>(
        getValueOrCreateConstantIndexOp(builder, op->getLoc(), size),
        arith::ConstantIndexOp::create(
            builder, llvm::PowerOf2Ceil(
                         llvm::divideCeil(to.getElementTypeBitWidth(), 8)))));
  if (failed(checkRun(op, to, toOffset, size)) ||
      failed(checkRun(op, from, fromOffset, size)))
    return failure();
  Value source = runIn(builder, op->getOperand(1), fromOffset, size);
  Value target = runIn(builder, op->getOperand(0), toOffset, size);
  if (isAlike)
    writeCopy(builder, op->getLoc(), policy, source, target);
  else
    copyBits(builder, source, target);
  op->erase();
  return success();
}
