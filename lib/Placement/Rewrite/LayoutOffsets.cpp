#include "Placement/Rewrite/LayoutOffsets.h"

#include "Analysis/Access.h"
#include "Analysis/Views.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;

/// Whether `op` is a view whose result type this file can update. A cast is
/// there for a user that needs just its type, and a transpose states its layout
/// as a map.
static bool isRetypableView(Operation *op) {
  std::optional<ViewInfo> view = describeView(op);
  return view && view->isPlain && !isa<memref::CastOp, memref::TransposeOp>(op);
}

static bool isReshape(Operation *op) {
  return isa<memref::CollapseShapeOp, memref::ExpandShapeOp>(op);
}

/// Returns the one result type that the verifier of `reshape` accepts.
static FailureOr<MemRefType> inferReshapeType(Operation *reshape,
                                              MemRefType source) {
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(reshape))
    return memref::ExpandShapeOp::computeExpandedType(
        source, expand.getResultType().getShape(),
        expand.getReassociationIndices());
  auto groups =
      cast<memref::CollapseShapeOp>(reshape).getReassociationIndices();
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

/// Whether a strided layout can say all that `type` says. With a dynamic or
/// empty shape, only the identity layout says that a memref is dense.
static bool hasStridedEquivalent(MemRefType type) {
  if (type.getLayout().isIdentity())
    return type.hasStaticShape() && type.getNumElements();
  return type.isStrided();
}

bool berth::acceptsLayoutOffset(Value buffer) {
  SmallVector<Value> worklist = {buffer};
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !hasStridedEquivalent(type))
      return false;
    for (Operation *user : value.getUsers()) {
      if (isReshape(user) && failed(inferReshapeType(user, type)))
        return false;
      if (isRetypableView(user))
        worklist.push_back(user->getResult(0));
      else if (!takesAnyLayout(user))
        return false;
    }
  }
  return true;
}

MemRefType berth::addLayoutOffset(MemRefType type, int64_t elements) {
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

/// Adds `elements` to the offset operand of `cast`, which counts from the start
/// of the memory and not from the offset of its source.
static void addToOffsetOperand(memref::ReinterpretCastOp cast,
                               int64_t elements) {
  if (cast.getOffsets().empty())
    return cast.setStaticOffsets({cast.getStaticOffset(0) + elements});
  OpBuilder builder(cast);
  Value distance =
      arith::ConstantIndexOp::create(builder, cast.getLoc(), elements);
  cast.getOffsetsMutable().assign(arith::AddIOp::create(
      builder, cast.getLoc(), cast.getOffsets().front(), distance));
}

void berth::addLayoutOffsetToViews(Value buffer, int64_t elements) {
  if (!elements)
    return;
  SmallVector<Value> worklist = {buffer};
  while (!worklist.empty()) {
    Value source = worklist.pop_back_val();
    for (Operation *user : llvm::to_vector(source.getUsers())) {
      if (!isRetypableView(user))
        continue;
      Value view = user->getResult(0);
      MemRefType type =
          addLayoutOffset(cast<MemRefType>(view.getType()), elements);
      if (auto reinterpret = dyn_cast<memref::ReinterpretCastOp>(user))
        addToOffsetOperand(reinterpret, elements);
      else if (isReshape(user))
        type = inferReshapeType(user, cast<MemRefType>(source.getType()))
                   .value_or(type);
      view.setType(type);
      worklist.push_back(view);
    }
  }
}
