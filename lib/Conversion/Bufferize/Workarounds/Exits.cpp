#include "Conversion/Bufferize/Workarounds/Exits.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

/// Adds a block that leaves `region` with its own arguments.
template <typename Exit>
static Block *addExit(Region &region, TypeRange types) {
  OpBuilder builder(region.getContext());
  Block *end =
      builder.createBlock(&region, region.end(), types,
                          SmallVector<Location>(types.size(), region.getLoc()));
  Exit::create(builder, region.getLoc(), end->getArguments());
  return end;
}

/// Workaround endless-function: upstream refuses a function that never returns.
static void ensureExit(func::FuncOp function) {
  if (!function.isExternal() && function.getOps<func::ReturnOp>().empty())
    addExit<func::ReturnOp>(function.getBody(), function.getResultTypes());
}

/// Workaround region-exits: upstream refuses a region with several yields, or
/// with none.
static void joinExits(scf::ExecuteRegionOp op) {
  auto exits = llvm::to_vector(op.getOps<scf::YieldOp>());
  if (exits.size() == 1)
    return;
  Block *end = addExit<scf::YieldOp>(op.getRegion(), op.getResultTypes());
  for (scf::YieldOp exit : exits) {
    OpBuilder builder(exit);
    cf::BranchOp::create(builder, exit.getLoc(), end, exit.getOperands());
    exit.erase();
  }
}

/// Workaround scope-yields-tensor: upstream cannot bufferize a scope. Makes it
/// yield buffers instead.
static void yieldBuffers(memref::AllocaScopeOp scope) {
  Operation *exit = scope.getBodyRegion().front().getTerminator();
  for (auto [use, result] :
       llvm::zip(exit->getOpOperands(), scope.getResults())) {
    if (!isa<RankedTensorType>(result.getType()))
      continue;
    OpBuilder builder(exit);
    use.set(bufferization::ToBufferOp::create(
        builder, scope.getLoc(), denseTypeOf(result),
        copyOfTensor(builder, use.get())));
    builder.setInsertionPointAfter(scope);
    turnIntoBuffer(builder, result);
  }
}

void berth::normalizeExits(ModuleOp module) {
  module.walk(ensureExit);
  module.walk(joinExits);
  module.walk(yieldBuffers);
}
