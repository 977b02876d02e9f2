#include "Conversion/Bufferize/Workarounds/Loops.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

static bool isTensor(Value value) {
  return isa<RankedTensorType>(value.getType());
}

/// Returns the `wanted` ops that lie in no other.
static SmallVector<Operation *>
findOutermost(ModuleOp module, function_ref<bool(Operation *)> wanted) {
  SmallVector<Operation *> found;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!wanted(op))
      return WalkResult::advance();
    found.push_back(op);
    return WalkResult::skip();
  });
  return found;
}

/// Workaround affine-yields-tensor: upstream cannot bufferize an affine op that
/// yields tensors. Lowers it, and the ops within it too, since their indices
/// would no longer be affine.
static void lowerAffineOps(ModuleOp module) {
  SmallVector<Operation *> nests = findOutermost(module, [](Operation *op) {
    return isa<affine::AffineForOp, affine::AffineIfOp>(op) &&
           llvm::any_of(op->getResults(), isTensor);
  });
  if (nests.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa_and_nonnull<affine::AffineDialect>(op->getDialect());
  });
  // What stays is reported as not bufferizable.
  (void)applyPartialConversion(nests, target, std::move(patterns));
}

/// Workaround parallel-reduces-tensor: upstream cannot bufferize an
/// `scf.parallel` that reduces tensors. Its lowering of it begins with a nest
/// of `scf.for`.
static void serializeReductions(ModuleOp module) {
  auto reducesTensors = [](Operation *op) {
    return isa<scf::ParallelOp>(op) && llvm::any_of(op->getResults(), isTensor);
  };
  SmallVector<Operation *> loops = findOutermost(module, reducesTensors);
  if (loops.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal(std::not_fn(reducesTensors));
  (void)applyPartialConversion(loops, target, std::move(patterns));
}

/// Whether `op` runs its body for each element, which upstream does not know,
/// and does more there with a tensor than look into it.
static bool mayWriteForEachElement(Operation *op) {
  if (!isa<linalg::LinalgOp, tensor::GenerateOp, tensor::PadOp>(op))
    return false;
  auto stopAtWriter = [](Operation *inner) {
    return WalkResult(failure(!isa<tensor::ExtractOp, tensor::DimOp>(inner) &&
                              llvm::any_of(inner->getOperands(), isTensor)));
  };
  return op->getRegion(0).walk(stopAtWriter).wasInterrupted();
}

/// Workaround write-in-loop: upstream writes in place to a tensor from outside
/// `op`, although a later iteration or element reads it. Adds a read after
/// `op`, for which the analysis keeps the tensor intact.
static void protectCaptured(Operation *op) {
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  for (Value tensor : llvm::make_filter_range(captured, isTensor)) {
    OpBuilder builder(op->getContext());
    // It has nothing to keep, but iterations that run at once cannot share it.
    if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>()) {
      for (Region &region : op->getRegions()) {
        if (region.empty())
          continue;
        builder.setInsertionPointToStart(&region.front());
        replaceAllUsesInRegionWith(tensor, builder.clone(*empty)->getResult(0),
                                   region);
      }
      continue;
    }
    builder.setInsertionPointAfter(op);
    bufferization::ToBufferOp::create(
        builder, op->getLoc(),
        bufferization::getMemRefTypeWithFullyDynamicLayout(
            cast<TensorType>(tensor.getType())),
        tensor, /*read_only=*/true);
  }
}

/// Lets other blocks see the buffer of `tensor` as its own block leaves it, but
/// not write to it.
static void shareWithOtherBlocks(Value tensor) {
  Block *home = tensor.getParentBlock();
  Value buffer;
  llvm::SmallDenseMap<Block *, Value> locals;
  for (OpOperand *use :
       llvm::to_vector(llvm::make_pointer_range(tensor.getUses()))) {
    Block *block = home->getParent()->findAncestorBlockInRegion(
        *use->getOwner()->getBlock());
    if (block == home)
      continue;
    Value &local = locals[block];
    auto builder = OpBuilder::atBlockBegin(block);
    if (!local && tensor.getDefiningOp<tensor::EmptyOp>()) {
      local = builder.clone(*tensor.getDefiningOp())->getResult(0);
    } else if (!local) {
      OpBuilder atEnd(home->getTerminator());
      if (!buffer)
        buffer = bufferization::ToBufferOp::create(atEnd, tensor.getLoc(),
                                                   denseTypeOf(tensor), tensor,
                                                   /*read_only=*/true);
      local = bufferization::ToTensorOp::create(
          builder, tensor.getLoc(), tensor.getType(), buffer,
          /*restrict=*/true, /*writeable=*/false);
    }
    use->set(local);
  }
}

/// Workaround write-in-blocks: upstream writes in place to a tensor that a loop
/// of blocks reads again. Each block argument gets a buffer of its own, and so
/// does what the region yields, since the analysis no longer sees what that may
/// be a view of.
static void separateBlocks(Region &region) {
  auto isUnderstood = [](Block &block) {
    return block.mightHaveTerminator() &&
           (block.hasNoSuccessors() ||
            isa<BranchOpInterface>(block.getTerminator()));
  };
  if (!llvm::all_of(region, isUnderstood))
    return;
  for (Block &block : region) {
    Operation *terminator = block.getTerminator();
    OpBuilder builder(terminator);
    for (OpOperand &use : terminator->getOpOperands()) {
      if (!isTensor(use.get()))
        continue;
      use.set(copyOfTensor(builder, use.get()));
      if (terminator->getNumSuccessors())
        use.set(bufferization::ToBufferOp::create(
            builder, use.get().getLoc(), denseTypeOf(use.get()), use.get()));
    }
    builder.setInsertionPointToStart(&block);
    for (BlockArgument argument : block.getArguments())
      if (!block.isEntryBlock() && isTensor(argument))
        turnIntoBuffer(builder, argument);
  }

  SmallVector<Value> tensors;
  for (Block &block : region) {
    llvm::copy_if(block.getArguments(), std::back_inserter(tensors), isTensor);
    for (Operation &op : block)
      llvm::copy_if(op.getResults(), std::back_inserter(tensors), isTensor);
  }
  llvm::for_each(tensors, shareWithOtherBlocks);
}

void berth::guardLoops(ModuleOp module) {
  lowerAffineOps(module);
  serializeReductions(module);
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (op->getNumRegions())
      ops.push_back(op);
  });
  auto hasBranches = [](Region &region) {
    return !region.empty() && !region.hasOneBlock();
  };
  for (Operation *op : ops) {
    if (!op->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
        !op->hasTrait<OpTrait::IsTerminator>() &&
        (!isa<bufferization::BufferizableOpInterface>(op) ||
         llvm::any_of(op->getRegions(), hasBranches) ||
         mayWriteForEachElement(op)))
      protectCaptured(op);
    for (Region &region :
         llvm::make_filter_range(op->getRegions(), hasBranches))
      separateBlocks(region);
  }
}
