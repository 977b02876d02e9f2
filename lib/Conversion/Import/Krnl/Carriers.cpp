// onnx-mlir takes a sequence round a loop in a memref of one element, here
// called a carrier. As a value of the loop, the sequence can be followed:
//
//   memref.store %seq, %carrier[]
//   scf.for ... {                          scf.for ... iter_args(%s = %seq) {
//     %s = memref.load %carrier[]      ->    ...
//     memref.store %next, %carrier[]         scf.yield %next

#include "Builders/PromoteVariable.h"
#include "Conversion/Import/Krnl/Krnl.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace berth;

static bool isStore(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp>(op);
}

/// Whether `maker` allocates one table that is only loaded and stored, within
/// its block, and stored first.
static bool isCarrier(Operation *maker) {
  auto type = cast<MemRefType>(maker->getResultTypes()[0]);
  auto table = dyn_cast<MemRefType>(type.getElementType());
  if (!table || !isa<MemRefType>(table.getElementType()) ||
      !type.hasStaticShape() || type.getNumElements() != 1)
    return false;
  Operation *first = nullptr;
  for (OpOperand &use : maker->getUses()) {
    Operation *op = use.getOwner();
    Operation *outer = maker->getBlock()->findAncestorOpInBlock(*op);
    if (!outer ||
        !(isa<memref::LoadOp, affine::AffineLoadOp, memref::DeallocOp>(op) ||
          (isStore(op) && use.getOperandNumber() == 1)))
      return false;
    if (!first || outer->isBeforeInBlock(first))
      first = outer;
  }
  return first && isStore(first);
}

void krnl::promoteCarriers(ModuleOp module) {
  SmallVector<Operation *> carriers;
  module.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp>(op) && isCarrier(op))
      carriers.push_back(op);
  });
  for (Operation *carrier : carriers)
    (void)promoteVariable(carrier, /*initial=*/Value(), [](Operation *op) {
      return isStore(op) ? op->getOperand(0) : Value();
    });
}
