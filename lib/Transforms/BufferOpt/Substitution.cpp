#include "Transforms/BufferOpt/Substitution.h"

#include "Transforms/BufferOpt/BufferEditor.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

/// Whether `op` reaches memrefs by their indices alone.
static bool onlyIndexes(Operation *op) {
  return isa<linalg::LinalgOp, memref::LoadOp, memref::StoreOp, memref::DimOp,
             affine::AffineLoadOp, affine::AffineStoreOp>(op) &&
         !op->hasAttr("alignment");
}

bool bufferopt::isRelocatable(Value memref,
                              const RelocatableOperands &operands) {
  return llvm::all_of(memref.getUses(), [&](OpOperand &use) {
    Operation *op = use.getOwner();
    if (operands.contains({op, use.getOperandNumber()}))
      return true;
    if (std::optional<ViewInfo> view = viewThrough(use);
        view && view->selectsElements)
      return isRelocatable(view->result, operands);
    return onlyFrees(use) || onlyIndexes(op) ||
           isa<memref::CopyOp, vector::TransferReadOp, vector::TransferWriteOp>(
               op);
  });
}

/// Whether the users of `memref` are as fast with any strides, but for at most
/// `copies` of its own `memref.copy`s: one that is not contiguous is lowered to
/// a slow call.
static bool takesAnyLayout(Value memref, int copies) {
  return llvm::all_of(memref.getUses(), [&](OpOperand &use) {
    Operation *op = use.getOwner();
    if (auto subview = dyn_cast<memref::SubViewOp>(op))
      return onlyFrees(use) || takesAnyLayout(subview, 0);
    if (isa<memref::CopyOp>(op)) {
      --copies;
      return copies >= 0 && op->getBlock() == memref.getParentBlock();
    }
    return onlyFrees(use) || onlyIndexes(op);
  });
}

/// Whether a view of `memref` drops some dimensions of size 1 and keeps others.
/// Upstream tells which by their strides, and errs if those are dynamic.
static bool dropsSomeUnitDims(Value memref) {
  return llvm::any_of(memref.getUsers(), [](Operation *user) {
    auto view = dyn_cast<memref::SubViewOp>(user);
    return view &&
           (dropsSomeUnitDims(view) ||
            (view.getType().getRank() < view.getSourceType().getRank() &&
             llvm::is_contained(view.getType().getShape(), 1)));
  });
}

bool bufferopt::canTakeType(Value allocation, MemRefType type,
                            Operation *copy) {
  auto own = cast<MemRefType>(allocation.getType());
  if (!own.getLayout().isIdentity() || own.getShape() != type.getShape() ||
      own.getElementType() != type.getElementType() ||
      own.getMemorySpace() != type.getMemorySpace())
    return false;
  if (own == type)
    return true;
  // A copy that makes rows contiguous may well pay for itself.
  return type.isStrided() && type.isLastDimUnitStride() &&
         (ShapedType::isStaticShape(type.getStridesAndOffset().first) ||
          !dropsSomeUnitDims(allocation)) &&
         takesAnyLayout(allocation, isa<memref::CopyOp>(copy) ? 2 : 0);
}

/// Whether `size` may reach an affine op. Beyond `depth` ops, any pure one may.
static bool feedsAffineOp(Value size, int depth = 4) {
  return llvm::any_of(size.getUsers(), [&](Operation *user) {
    if (isa_and_nonnull<affine::AffineDialect>(user->getDialect()))
      return true;
    return llvm::any_of(user->getResults(), [&](Value result) {
      return depth ? feedsAffineOp(result, depth - 1) : isPure(user);
    });
  });
}

bool bufferopt::hasAffineSizeUse(Value memref) {
  return llvm::any_of(memref.getUses(), [](OpOperand &use) {
    Operation *op = use.getOwner();
    if (isa<memref::DimOp>(op))
      return !isFoldableDim(op) && feedsAffineOp(op->getResult(0));
    return isViewSource(use) && hasAffineSizeUse(op->getResult(0));
  });
}

void bufferopt::inferLayout(memref::SubViewOp op) {
  op.getResult().setType(memref::SubViewOp::inferRankReducedResultType(
      op.getType().getShape(), op.getSourceType(), op.getMixedOffsets(),
      op.getMixedSizes(), op.getMixedStrides()));
  for (Operation *user : op->getUsers())
    if (auto subview = dyn_cast<memref::SubViewOp>(user))
      inferLayout(subview);
}

void bufferopt::substitute(Value allocation, Value memref) {
  SmallVector<Operation *> users(allocation.getUsers());
  allocation.replaceAllUsesWith(memref);
  if (allocation.getType() != memref.getType())
    for (Operation *user : users)
      if (auto subview = dyn_cast<memref::SubViewOp>(user))
        inferLayout(subview);
}
