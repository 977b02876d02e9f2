#include "Placement/Rewrite/Erase.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace berth;

/// Whether `op`, or an op within it, makes a buffer.
static bool makesBuffer(Operation *op) {
  auto visit = [](Operation *nested) {
    if (hasEffect<MemoryEffects::Allocate>(nested) ||
        marks::buffer.isOn(nested))
      return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return op->walk(visit).wasInterrupted();
}

void berth::eraseFrees(ArrayRef<Operation *> frees) {
  llvm::SetVector<Operation *> maybeDead;
  auto erase = [&](Operation *op) {
    if (isa<scf::IfOp>(op->getParentOp()))
      maybeDead.insert(op->getParentOp());
    op->walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        if (Operation *definer = operand.getDefiningOp())
          maybeDead.insert(definer);
    });
    op->walk([&](Operation *nested) { maybeDead.remove(nested); });
    op->erase();
  };

  for (Operation *op : frees) {
    // `bufferization.dealloc` says which buffers the program still has to free.
    OpBuilder builder(op);
    for (Value owns : op->getResults())
      owns.replaceAllUsesWith(arith::ConstantOp::create(
          builder, op->getLoc(), builder.getBoolAttr(false)));
    erase(op);
  }
  while (!maybeDead.empty()) {
    Operation *op = maybeDead.pop_back_val();
    // An allocation stays, used or not: the plan lists it.
    if (isOpTriviallyDead(op) && !makesBuffer(op))
      erase(op);
  }
}

void berth::eraseUnusedArithmetic(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() == 1 && op->getResult(0).getType().isIntOrIndex() &&
        !op->getNumRegions() && isOpTriviallyDead(op))
      op->erase();
  });
}
