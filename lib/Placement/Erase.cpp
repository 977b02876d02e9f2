#include "Placement/Erase.h"

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

static bool allocates(Operation *op) {
  return op
      ->walk([](Operation *nested) {
        return hasEffect<MemoryEffects::Allocate>(nested) ||
                       marks::buffer.isOn(nested)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

void berth::eraseFrees(ArrayRef<Operation *> frees) {
  llvm::SetVector<Operation *> suspects;
  auto erase = [&](Operation *op) {
    if (isa<scf::IfOp>(op->getParentOp()))
      suspects.insert(op->getParentOp());
    op->walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        if (Operation *definer = operand.getDefiningOp())
          suspects.insert(definer);
    });
    op->walk([&](Operation *nested) { suspects.remove(nested); });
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
  // An allocation stays, used or not: the plan lists it.
  while (!suspects.empty())
    if (Operation *op = suspects.pop_back_val();
        isOpTriviallyDead(op) && !allocates(op))
      erase(op);
}

void berth::eraseUnusedArithmetic(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() == 1 && op->getResult(0).getType().isIntOrIndex() &&
        !op->getNumRegions() && isOpTriviallyDead(op))
      op->erase();
  });
}

void berth::eraseIdleScopes(Operation *root) {
  root->walk([](memref::AllocaScopeOp scope) {
    bool branches = llvm::any_of(scope.getResultTypes(),
                                 llvm::IsaPred<BaseMemRefType>),
         usesStack = false;
    scope.getBodyRegion().walk([&](Operation *op) {
      branches |= marks::check.isOn(op) || op->getNumRegions();
      usesStack |= isa<memref::AllocaOp>(op);
    });
    if (branches && !usesStack)
      inlineScope(scope);
  });
}
