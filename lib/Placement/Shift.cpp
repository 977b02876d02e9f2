#include "Placement/Shift.h"

#include "Analysis/Access.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;

static bool isShiftableView(Operation *op) {
  return isa<memref::SubViewOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
             memref::ReinterpretCastOp>(op);
}

/// A reshape's verifier wants just the layout that it infers.
static FailureOr<MemRefType> inferReshape(Operation *op, MemRefType source) {
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    return memref::ExpandShapeOp::computeExpandedType(
        source, expand.getResultType().getShape(),
        expand.getReassociationIndices());
  auto groups = cast<memref::CollapseShapeOp>(op).getReassociationIndices();
  if (!memref::CollapseShapeOp::isGuaranteedCollapsible(source, groups))
    return failure();
  return memref::CollapseShapeOp::computeCollapsedType(source, groups);
}

static bool takesAnyLayout(Operation *op) {
  return isa<linalg::LinalgOp, linalg::SoftmaxOp, memref::LoadOp,
             memref::StoreOp, memref::CopyOp, memref::DimOp, memref::DeallocOp,
             affine::AffineLoadOp, affine::AffineStoreOp, vector::LoadOp,
             vector::StoreOp, vector::TransferReadOp, vector::TransferWriteOp>(
             op) &&
         llvm::none_of(op->getOperands(), isTable);
}

bool berth::canShift(Value buffer) {
  SmallVector<Value> work = {buffer};
  while (!work.empty()) {
    Value value = work.pop_back_val();
    // With a dynamic shape, only the identity layout says that it is dense.
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !type.isStrided() ||
        (type.getLayout().isIdentity() &&
         (!type.hasStaticShape() || !type.getNumElements())))
      return false;
    for (Operation *user : value.getUsers()) {
      if (isa<memref::CollapseShapeOp, memref::ExpandShapeOp>(user) &&
          failed(inferReshape(user, type)))
        return false;
      if (isShiftableView(user))
        work.push_back(user->getResult(0));
      else if (!takesAnyLayout(user))
        return false;
    }
  }
  return true;
}

MemRefType berth::shifted(MemRefType type, int64_t elements) {
  auto [strides, offset] = type.getStridesAndOffset();
  if (!elements || ShapedType::isDynamic(offset))
    return type;
  MemRefType dense = MemRefType::Builder(type).setLayout({});
  if (offset == -elements && type.hasStaticShape() &&
      strides == dense.getStridesAndOffset().first)
    return dense;
  return MemRefType::Builder(type).setLayout(
      StridedLayoutAttr::get(type.getContext(), offset + elements, strides));
}

/// Its offset counts from the start of the memory, not from its source's.
static void shiftOffset(memref::ReinterpretCastOp cast, int64_t elements) {
  if (cast.getOffsets().empty())
    return cast.setStaticOffsets({cast.getStaticOffset(0) + elements});
  OpBuilder builder(cast);
  Value distance =
      arith::ConstantIndexOp::create(builder, cast.getLoc(), elements);
  cast.getOffsetsMutable().assign(arith::AddIOp::create(
      builder, cast.getLoc(), cast.getOffsets().front(), distance));
}

void berth::shiftViews(Value buffer, int64_t elements) {
  SmallVector<Value> work = {buffer};
  while (elements && !work.empty()) {
    Value source = work.pop_back_val();
    for (Operation *user : llvm::to_vector(source.getUsers())) {
      if (!isShiftableView(user))
        continue;
      Value view = work.emplace_back(user->getResult(0));
      MemRefType type = shifted(cast<MemRefType>(view.getType()), elements);
      if (auto reinterpret = dyn_cast<memref::ReinterpretCastOp>(user))
        shiftOffset(reinterpret, elements);
      else if (!isa<memref::SubViewOp>(user))
        type = inferReshape(user, cast<MemRefType>(source.getType()))
                   .value_or(type);
      view.setType(type);
    }
  }
}
