// onnx-mlir takes a sequence round a loop in a *carrier*, a memref of one. This
// makes it a value of the loop, so that it can be followed.

#include "Conversion/Import/Krnl/Krnl.h"
#include "Dialect/Variables.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace berth;

static bool isStore(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp>(op);
}

/// Whether it is only loaded and stored, within its block, and first of all
/// stored.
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
