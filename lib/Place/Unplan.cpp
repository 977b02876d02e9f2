// Turns a planned program back into one with an allocation for each buffer.

#include "Place/Erase.h"
#include "Place/Place.h"
#include "Plan/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

bool berth::isPlanned(ModuleOp module) {
  auto visit = [](Operation *op) {
    return op->hasAttr(marks::arena) || op->hasAttr(marks::buffer)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

static void giveOwnAllocation(memref::ViewOp view, const Policy &policy) {
  OpBuilder builder(view);
  auto alignment = view->getAttrOfType<IntegerAttr>(marks::alignment);
  int64_t bytes = alignment ? alignment.getValue().getLimitedValue() : 1;
  Value buffer =
      policy.allocate(builder, view.getLoc(), view.getType(), view.getSizes(),
                      Policy::isValidAlignment(bytes) ? bytes : 1);
  auto offset = view.getByteShift().getDefiningOp<arith::ConstantOp>();
  view.replaceAllUsesWith(buffer);
  view.erase();
  if (offset && offset->use_empty())
    offset.erase();
}

LogicalResult berth::unplan(ModuleOp module, const Policy &policy) {
  SmallVector<Operation *> arenas, frees;
  module.walk([&](Operation *op) {
    if (isa<memref::AllocOp>(op) && op->hasAttr(marks::arena))
      arenas.push_back(op);
    else if (auto dealloc = dyn_cast<memref::DeallocOp>(op);
             dealloc && op->hasAttr(marks::free))
      frees.push_back(op);
    op->removeDiscardableAttr(marks::buffer);
    op->removeDiscardableAttr(marks::unmanaged);
  });
  eraseFrees(frees);

  for (Operation *arena : arenas) {
    for (Operation *user : llvm::to_vector(arena->getUsers())) {
      if (auto view = dyn_cast<memref::ViewOp>(user))
        giveOwnAllocation(view, policy);
      else if (isa<memref::DeallocOp>(user))
        user->erase();
      else
        return emitError(user->getLoc())
               << "'" << user->getName()
               << "' uses an arena as a whole, so its buffers cannot be told "
                  "apart; start again from the unplanned program";
    }
    arena->erase();
  }
  return success();
}
