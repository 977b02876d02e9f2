#include "CodeGen/ToLLVM/StackScopes.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

/// Returns the function around `op`, or null if an op between them may start
/// threads.
static func::FuncOp serialFunctionOf(Operation *op) {
  do
    op = op->getParentOp();
  while (isa_and_nonnull<scf::SCFDialect, affine::AffineDialect,
                         memref::MemRefDialect>(op->getDialect()));
  return dyn_cast<func::FuncOp>(op);
}

bool berth::hoistStackScopes(ModuleOp module) {
  SmallVector<LLVM::StackSaveOp> saves;
  module.walk([&](LLVM::StackSaveOp save) {
    if (marks::stackScope.isOn(save) && save->hasOneUse())
      saves.push_back(save);
  });
  for (LLVM::StackSaveOp save : saves) {
    func::FuncOp function = serialFunctionOf(save);
    if (!function)
      continue;
    Block *body = save->getBlock();
    for (auto alloca :
         llvm::make_early_inc_range(body->getOps<memref::AllocaOp>()))
      if (!alloca->getNumOperands())
        alloca->moveBefore(&function.front().front());
    if (body->walk([](memref::AllocaOp) { return WalkResult::interrupt(); })
            .wasInterrupted())
      continue;
    save->user_begin()->erase();
    save.erase();
  }
  return !saves.empty();
}
