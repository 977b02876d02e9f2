#include "Transforms/BufferOpt/Substitutes.h"

#include "Transforms/BufferOpt/Editor.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

/// Whether `op` reaches memrefs by their indices alone.
static bool onlyIndexes(Operation *op) {
  return isa<linalg::LinalgOp, memref::LoadOp, memref::StoreOp, memref::DimOp,
             affine::AffineLoadOp, affine::AffineStoreOp>(op) &&
         !op->hasAttr("alignment");
}

bool buffers::takesAnyAddress(Value memref, const Ledger &ledger) {
  return llvm::all_of(memref.getUses(), [&](OpOperand &use) {
    Operation *op = use.getOwner();
    if (const Callee *callee = ledger.calleeAt(op))
      return callee->arguments[use.getOperandNumber()].takesAnyAddress;
    if (isa<memref::SubViewOp, memref::CastOp, memref::CollapseShapeOp,
            memref::ExpandShapeOp, memref::TransposeOp>(op))
      return takesAnyAddress(op->getResult(0), ledger);
    return onlyFrees(use) || onlyIndexes(op) ||
           isa<memref::CopyOp, vector::TransferReadOp, vector::TransferWriteOp>(
               op);
  });
}

/// `copies` is how many direct `memref.copy`s may still be found: one that is
/// not contiguous is lowered to a slow call.
static bool takesAnyLayout(Value memref, int copies) {
  return llvm::all_of(memref.getUses(), [&](OpOperand &use) {
    Operation *op = use.getOwner();
    if (auto subview = dyn_cast<memref::SubViewOp>(op))
      return onlyFrees(use) || takesAnyLayout(subview, 0);
    if (isa<memref::CopyOp>(op))
      return op->getBlock() == memref.getParentBlock() && copies-- > 0;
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

bool buffers::takesAnyOfType(Value allocation, MemRefType type, Operation *copy,
                             const Ledger &ledger) {
  auto own = cast<MemRefType>(allocation.getType());
  if (!own.getLayout().isIdentity() || own.getShape() != type.getShape() ||
      own.getElementType() != type.getElementType() ||
      own.getMemorySpace() != type.getMemorySpace() ||
      !takesAnyAddress(allocation, ledger))
    return false;
  if (own == type)
    return true;
  // A copy that makes rows contiguous may well pay for itself.
  return type.isStrided() && type.isLastDimUnitStride() &&
         (ShapedType::isStaticShape(type.getStridesAndOffset().first) ||
          !dropsSomeUnitDims(allocation)) &&
         takesAnyLayout(allocation, isa<memref::CopyOp>(copy) ? 2 : 0);
}

static bool feedsAffineOp(Value size, int depth = 4) {
  return llvm::any_of(size.getUsers(), [&](Operation *user) {
    if (isa_and_nonnull<affine::AffineDialect>(user->getDialect()))
      return true;
    return llvm::any_of(user->getResults(), [&](Value result) {
      return (!depth && isPure(user)) ||
             (depth && feedsAffineOp(result, depth - 1));
    });
  });
}

bool buffers::hasMeasuredView(Value memref) {
  return llvm::any_of(memref.getUses(), [](OpOperand &use) {
    Operation *op = use.getOwner();
    if (isa<memref::DimOp>(op))
      return !asksKnownSize(op) && feedsAffineOp(op->getResult(0));
    return isViewed(use) && hasMeasuredView(op->getResult(0));
  });
}

void buffers::inferLayout(memref::SubViewOp op) {
  op.getResult().setType(memref::SubViewOp::inferRankReducedResultType(
      op.getType().getShape(), op.getSourceType(), op.getMixedOffsets(),
      op.getMixedSizes(), op.getMixedStrides()));
  for (Operation *user : op->getUsers())
    if (auto subview = dyn_cast<memref::SubViewOp>(user))
      inferLayout(subview);
}

void buffers::substitute(Value allocation, Value memref) {
  SmallVector<Operation *> users(allocation.getUsers());
  allocation.replaceAllUsesWith(memref);
  if (allocation.getType() != memref.getType())
    for (Operation *user : users)
      if (auto subview = dyn_cast<memref::SubViewOp>(user))
        inferLayout(subview);
}
