#include "Bufferize/Prepare.h"

#include "Bufferize/Bufferize.h"
#include "Bufferize/Calls.h"
#include "Bufferize/Loops.h"
#include "Bufferize/Values.h"
#include "Policy/Duplicate.h"
#include "Policy/StockOps.h"
#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

/// What cannot be taken apart stays, and is reported as not bufferizable.
static void decompose(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<linalg::SoftmaxOp, linalg::PackOp, linalg::UnPackOp>(op) &&
        op->getNumResults())
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      (void)linalg::lowerPack(rewriter, pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      (void)linalg::lowerUnPack(rewriter, unpack);
    } else if (auto parts =
                   cast<linalg::SoftmaxOp>(op).decomposeOperation(rewriter);
               succeeded(parts)) {
      rewriter.replaceOp(op, *parts);
    }
  }
}

/// Upstream takes a load for a view of the global, which a later store then
/// changes, and takes a store not to read its operand.
static void isolateGlobals(ModuleOp module) {
  SymbolTableCollection symbols;
  module.walk([&](Operation *op) {
    OpBuilder builder(op);
    if (isa<ml_program::GlobalStoreOp>(op) &&
        isa<RankedTensorType>(op->getOperand(0).getType()))
      op->setOperand(0, copyOfTensor(builder, op->getOperand(0)));
    auto load = dyn_cast<ml_program::GlobalLoadOp>(op);
    auto global = load ? load.getGlobalOp(symbols) : nullptr;
    if (!global || !global.getIsMutable() ||
        !isa<RankedTensorType>(load.getType()))
      return;
    builder.setInsertionPointAfter(op);
    Value copy = copyOfTensor(builder, load);
    load.getResult().replaceAllUsesExcept(copy, copy.getDefiningOp());
  });
}

static void expand(arith::SelectOp select) {
  OpBuilder builder(select);
  auto branch =
      scf::IfOp::create(builder, select.getLoc(), select.getType(),
                        select.getCondition(), /*withElseRegion=*/true);
  for (auto [region, value] :
       llvm::zip(branch->getRegions(), select->getOperands().drop_front())) {
    builder.setInsertionPointToStart(&region.front());
    scf::YieldOp::create(builder, select.getLoc(), value);
  }
  select.replaceAllUsesWith(branch.getResult(0));
  select.erase();
}

/// Runs the one of `regions`, which are numbered from `first`, that `chosen`
/// says.
static Operation *writeChoice(ImplicitLocOpBuilder &builder, Value chosen,
                              MutableArrayRef<Region> regions, int64_t first) {
  size_t half = regions.size() / 2;
  Value isLow = arith::CmpIOp::create(
      builder, arith::CmpIPredicate::ult, chosen,
      arith::ConstantIndexOp::create(builder, first + half));
  auto branch = scf::IfOp::create(
      builder, regions.front().getParentOp()->getResultTypes(), isLow,
      /*addThenBlock=*/false, /*addElseBlock=*/false);
  for (Region &side : branch->getRegions()) {
    MutableArrayRef<Region> part = side.getRegionNumber()
                                       ? regions.drop_front(half)
                                       : regions.take_front(half);
    if (part.size() == 1) {
      side.takeBody(part.front());
    } else {
      OpBuilder::InsertionGuard guard(builder);
      builder.createBlock(&side);
      scf::YieldOp::create(
          builder, writeChoice(builder, chosen, part, first)->getResults());
    }
    first += half;
  }
  return branch;
}

/// Upstream does not know that a switch's result is what a case yields, and so
/// writes over it. It does know that of an `scf.if`.
static void expand(scf::IndexSwitchOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  if (op.getCases().empty()) {
    auto only = scf::ExecuteRegionOp::create(builder, op.getResultTypes());
    only.getRegion().takeBody(op.getDefaultRegion());
    op->replaceAllUsesWith(only);
    return op.erase();
  }
  auto number =
      scf::IndexSwitchOp::create(builder, builder.getIndexType(), op.getArg(),
                                 op.getCases(), op.getNumCases());
  for (Region &region : number->getRegions()) {
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&region);
    scf::YieldOp::create(builder, Value(arith::ConstantIndexOp::create(
                                      builder, region.getRegionNumber())));
  }
  op->replaceAllUsesWith(
      writeChoice(builder, number.getResult(0), op->getRegions(), 0));
  op.erase();
}

/// Upstream's expansion is invalid where a static size shrinks.
static void expand(memref::ReallocOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value source = op.getSource();
  SmallVector<Value, 1> sizes;
  if (op.getDynamicResultSize())
    sizes.push_back(op.getDynamicResultSize());
  auto keep = [&] {
    return writeDenseView(builder, op.getLoc(), source, op.getType(), sizes);
  };
  auto grow = [&] {
    Value larger = memref::AllocOp::create(builder, op.getType(), sizes,
                                           op.getAlignmentAttr());
    SmallVector<Value, 1> oldSizes;
    if (!op.getSource().getType().hasStaticShape())
      oldSizes.push_back(memref::DimOp::create(builder, source, 0));
    memref::CopyOp::create(builder, source,
                           writeDenseView(builder, op.getLoc(), larger,
                                          op.getSource().getType(), oldSizes));
    writeFree(builder, op.getLoc(), source);
    return larger;
  };

  Value result;
  if (sizes.empty() && op.getSource().getType().hasStaticShape()) {
    result = op.getSource().getType().getDimSize(0) < op.getType().getDimSize(0)
                 ? grow()
                 : keep();
  } else {
    Value old = memref::DimOp::create(builder, source, 0);
    Value wanted = sizes.empty() ? arith::ConstantIndexOp::create(
                                       builder, op.getType().getDimSize(0))
                                 : sizes[0];
    auto branch = scf::IfOp::create(
        builder, op.getType(),
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, old, wanted),
        /*withElseRegion=*/true);
    builder.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(builder, grow());
    builder.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(builder, keep());
    result = branch.getResult(0);
  }
  op.replaceAllUsesWith(result);
  op.erase();
}

/// Upstream compares the bounds as signed, and may then drop what the loop
/// carries in.
static bool isIdleAndUnsigned(scf::ForOp loop) {
  APInt first, end;
  return loop.getUnsignedCmp() &&
         matchPattern(loop.getLowerBound(), m_ConstantInt(&first)) &&
         matchPattern(loop.getUpperBound(), m_ConstantInt(&end)) &&
         end.ule(first);
}

static SmallVector<Value> dynamicSizesOf(tensor::CollapseShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  SmallVector<Value> sizes;
  for (auto [i, group] : llvm::enumerate(op.getReassociationIndices())) {
    if (!op.getResultType().isDynamicDim(i))
      continue;
    Value size = arith::ConstantIndexOp::create(builder, 1);
    for (int64_t part : group)
      size = builder.createOrFold<arith::MulIOp>(
          size, builder.createOrFold<tensor::DimOp>(op.getSrc(), part));
    sizes.push_back(size);
  }
  return sizes;
}

/// Where a size of 0 meets a dynamic one, upstream infers a type that it then
/// refuses, or divides by it. Such a tensor has no elements to keep.
static void replaceEmptyReshapes(ModuleOp module) {
  auto isOdd = [](RankedTensorType type) {
    return !type.hasStaticShape() && llvm::is_contained(type.getShape(), 0);
  };
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
        collapse && isOdd(collapse.getSrcType())) {
      rewriter.replaceOpWithNewOp<tensor::EmptyOp>(op, collapse.getResultType(),
                                                   dynamicSizesOf(collapse));
    } else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op);
               expand && isOdd(expand.getResultType())) {
      SmallVector<Value> sizes;
      for (auto [i, size] : llvm::enumerate(expand.getMixedOutputShape()))
        if (expand.getResultType().isDynamicDim(i))
          sizes.push_back(
              getValueOrCreateConstantIndexOp(rewriter, op->getLoc(), size));
      rewriter.replaceOpWithNewOp<tensor::EmptyOp>(op, expand.getResultType(),
                                                   sizes);
    }
  });
}

void berth::expandBeforeLinalg(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  module.walk([&](Operation *op) {
    if (auto realloc = dyn_cast<memref::ReallocOp>(op))
      expand(realloc);
    else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op);
             choice &&
             llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
      expand(choice);
    else if (auto select = dyn_cast<arith::SelectOp>(op);
             select && isa<TensorType>(select.getType()) &&
             select.getCondition().getType().isInteger())
      expand(select);
    else if (auto loop = dyn_cast<affine::AffineForOp>(op);
             loop && affine::getConstantTripCount(loop) == 0)
      rewriter.replaceOp(loop, loop.getInits());
    else if (auto loop = dyn_cast<scf::ForOp>(op);
             loop && isIdleAndUnsigned(loop))
      rewriter.replaceOp(loop, loop.getInitArgs());
  });
  guardConversions(module);
}

void berth::prepareTensors(ModuleOp module) {
  decompose(module);
  replaceEmptyReshapes(module);
  guardPartialWrites(module);
  bufferizeFunctionValues(module);
  isolateGlobals(module);
  guardLoops(module);
}

void berth::expandClones(ModuleOp module, const Policy &policy) {
  module.walk([&](bufferization::CloneOp clone) {
    OpBuilder builder(clone);
    if (Value copy =
            duplicate(builder, clone.getLoc(), clone.getInput(), policy)) {
      if (copy.getType() != clone.getType())
        copy = memref::CastOp::create(builder, clone.getLoc(), clone.getType(),
                                      copy);
      clone.replaceAllUsesWith(copy);
      clone.erase();
    }
  });
}
