#include "Conversion/Bufferize/Workarounds/Destinations.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace berth;

using bufferization::MaterializeInDestinationOp;

/// Returns the operand whose buffer `tensor` has if all goes in place, or null.
static OpOperand *inPlaceSource(Value tensor) {
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    auto loop =
        dyn_cast<LoopLikeOpInterface>(argument.getOwner()->getParentOp());
    return loop ? loop.getTiedLoopInit(argument) : nullptr;
  }
  auto result = cast<OpResult>(tensor);
  Operation *op = result.getOwner();
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    return loop.getTiedLoopInit(result);
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return writer.getTiedOpOperand(result);
  return isa<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp,
             tensor::ExtractSliceOp, tensor::ReshapeOp>(op)
             ? &op->getOpOperand(0)
             : nullptr;
}

/// Whether the program has said that `tensor` is memory which it may write.
static bool isWritableMemory(Value tensor) {
  if (auto conversion = tensor.getDefiningOp<bufferization::ToTensorOp>())
    return conversion.getWritable();
  auto argument = dyn_cast<BlockArgument>(tensor);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return false;
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return function &&
         function.getArgAttr(
             argument.getArgNumber(),
             bufferization::BufferizationDialect::kWritableAttrName) ==
             BoolAttr::get(tensor.getContext(), true);
}

/// Whether `user` of `tensor` has run for the last time before `op` runs.
static bool isDoneBefore(Operation *user, Value tensor, Operation *op,
                         DominanceInfo &dominance) {
  auto loop = op->getParentOfType<LoopLikeOpInterface>();
  for (; loop && loop.isDefinedOutsideOfLoop(tensor);
       loop = loop->getParentOfType<LoopLikeOpInterface>())
    op = loop;
  while (user && !user->getParentRegion()->isAncestor(op->getParentRegion()))
    user = user->getParentOp();
  return user && dominance.properlyDominates(user, op, /*enclosingOpOk=*/false);
}

/// Gives a copy to those who may read the old elements of `op`'s destination
/// after it. `chain` leads from that operand back to the memory.
static void copyForLaterReaders(MaterializeInDestinationOp op,
                                ArrayRef<OpOperand *> chain,
                                DominanceInfo &dominance) {
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  bool isOverwritten = false;
  for (OpOperand *link : chain) {
    Value tensor = link->get(), copy;
    for (OpOperand *use :
         llvm::to_vector(llvm::make_pointer_range(tensor.getUses()))) {
      Operation *user = use->getOwner();
      // A later one overwrites the result of this one.
      if (auto next = dyn_cast<MaterializeInDestinationOp>(user);
          next && next != op && use == &next.getDestMutable() &&
          !isDoneBefore(user, tensor, op, dominance))
        isOverwritten = true;
      // An insertion puts the destination back into what it is a slice of.
      auto writer = dyn_cast<DestinationStyleOpInterface>(user);
      bool continuesChain =
          writer && writer.isDpsInit(use) && !isa<linalg::LinalgOp>(user);
      if (use == link || user == op || continuesChain ||
          isa<tensor::ExtractSliceOp, tensor::ParallelInsertSliceOp>(user) ||
          !state.bufferizesToMemoryRead(*use) ||
          isDoneBefore(user, tensor, op, dominance))
        continue;
      OpBuilder builder(op.getContext());
      builder.setInsertionPointAfterValue(tensor);
      if (!copy)
        copy = copyOfTensor(builder, tensor);
      use->set(copy);
    }
  }
  if (isOverwritten && !op->use_empty())
    giveUsersCopy(op.getResult());
}

void berth::relaxDestinations(ModuleOp module) {
  DominanceInfo dominance;
  module.walk([&](MaterializeInDestinationOp op) {
    if (!isa<RankedTensorType>(op.getDest().getType()))
      return;
    SmallVector<OpOperand *> chain = {&op.getDestMutable()};
    while (OpOperand *source = inPlaceSource(chain.back()->get())) {
      if (!isa<RankedTensorType>(source->get().getType()))
        break;
      chain.push_back(source);
    }
    if (isWritableMemory(chain.back()->get()))
      return copyForLaterReaders(op, chain, dominance);
    IRRewriter rewriter(op);
    rewriter.replaceOpWithNewOp<linalg::CopyOp>(op, op.getSource(),
                                                op.getDest());
  });
}
