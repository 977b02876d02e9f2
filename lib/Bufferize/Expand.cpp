#include "Bufferize/Expand.h"

#include "Bufferize/Gathers.h"
#include "Bufferize/Values.h"
#include "Policy/Duplicate.h"
#include "Policy/StockOps.h"
#include "mlir/Dialect/Affine/Analysis/LoopAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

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

/// The ops of `arith` take no integer with a sign.
static Value writeBitcast(OpBuilder &builder, Location location, Value number,
                          Type type) {
  auto signless = [&](Type type) {
    return type.isInteger()
               ? builder.getIntegerType(type.getIntOrFloatBitWidth())
               : type;
  };
  auto retype = [&](Value value, Type to) {
    return value.getType() == to ? value
                                 : UnrealizedConversionCastOp::create(
                                       builder, location, to, value)
                                       .getResult(0);
  };
  return retype(
      builder.createOrFold<arith::BitcastOp>(
          location, signless(type), retype(number, signless(number.getType()))),
      type);
}

/// Upstream does not bufferize it.
static void expand(tensor::BitcastOp op) {
  auto from = dyn_cast<RankedTensorType>(op.getSource().getType());
  if (!from)
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Type element = op.getType().getElementType();
  Value empty = tensor::EmptyOp::create(
      builder, tensor::getMixedSizes(builder, op.getLoc(), op.getSource()),
      element);
  auto castOne = [&](OpBuilder &body, Location location, ValueRange numbers) {
    linalg::YieldOp::create(body, location,
                            writeBitcast(body, location, numbers[0], element));
  };
  Value bits = linalg::MapOp::create(builder, op.getSource(), empty, castOne)
                   ->getResult(0);
  if (bits.getType() != op.getType())
    bits = tensor::CastOp::create(builder, op.getType(), bits);
  op.replaceAllUsesWith(bits);
  op.erase();
}

/// Upstream takes a softmax apart only on tensors.
static void expand(linalg::SoftmaxOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Value input = bufferization::ToTensorOp::create(
      builder, memref::getTensorTypeFromMemRefType(op.getInput().getType()),
      op.getInput());
  Value empty = tensor::EmptyOp::create(
      builder, memref::getMixedSizes(builder, op.getLoc(), op.getOutput()),
      op.getOutputOperandType().getElementType());
  auto onTensors = linalg::SoftmaxOp::create(builder, empty.getType(), input,
                                             empty, op.getDimension());
  bufferization::MaterializeInDestinationOp::create(
      builder, op.getLoc(), onTensors->getResult(0), op.getOutput())
      .setWritable(true);
  op.erase();
}

static void expand(ub::PoisonOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!type || !type.hasStaticShape())
    return;
  OpBuilder builder(op);
  op->replaceAllUsesWith(
      tensor::EmptyOp::create(builder, op.getLoc(), type, ValueRange()));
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
      turnIntoBranch(select);
    else if (auto bitcast = dyn_cast<tensor::BitcastOp>(op))
      expand(bitcast);
    else if (auto poison = dyn_cast<ub::PoisonOp>(op))
      expand(poison);
    else if (auto gather = dyn_cast<tensor::GatherOp>(op))
      expandGather(gather);
    else if (auto scatter = dyn_cast<tensor::ScatterOp>(op))
      expandScatter(scatter);
    else if (isa<bufferization::DeallocTensorOp>(op))
      op->erase();
    else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
             softmax && softmax.hasPureBufferSemantics())
      expand(softmax);
    else if (auto loop = dyn_cast<affine::AffineForOp>(op);
             loop && affine::getConstantTripCount(loop) == 0)
      rewriter.replaceOp(loop, loop.getInits());
    else if (auto loop = dyn_cast<scf::ForOp>(op);
             loop && isIdleAndUnsigned(loop))
      rewriter.replaceOp(loop, loop.getInitArgs());
  });
  guardConversions(module);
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
