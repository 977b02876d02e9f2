#include "Bufferize/Values.h"

#include "Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

static bool writesAll(linalg::LinalgOp op, OpOperand &init) {
  AffineMap map = op.getMatchingIndexingMap(&init);
  if (map.isPermutation())
    return true;
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return false;
  for (auto [index, size] : llvm::zip(map.getResults(), op.getShape(&init)))
    if (index == 0 && size != 1)
      return false;
  for (auto [loop, trips] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!map.isFunctionOfDim(loop) && trips < 1)
      return false;
  return true;
}

static bool writesAll(vector::TransferWriteOp op) {
  ShapedType type = op.getShapedType();
  if (op.getMask() || !type.hasStaticShape() ||
      !llvm::all_of(op.getIndices(), isZeroInteger))
    return false;
  SmallVector<int64_t> written(type.getRank(), 1);
  for (auto [index, lanes] : llvm::zip(op.getPermutationMap().getResults(),
                                       op.getVectorType().getShape()))
    if (auto dimension = dyn_cast<AffineDimExpr>(index))
      written[dimension.getPosition()] = lanes;
  return llvm::all_of_zip(written, type.getShape(), std::greater_equal<>());
}

/// Upstream refuses a write within a `vector.mask` if it needs a copy. One with
/// the mask as an operand may have one.
static void unwrapMaskedWrites(ModuleOp module) {
  SmallVector<Operation *> masks;
  module.walk([&](vector::MaskOp op) {
    if (llvm::any_of(op.getResultTypes(), llvm::IsaPred<TensorType>))
      masks.push_back(op);
  });
  if (masks.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  (void)applyOpPatternsGreedily(masks, std::move(patterns),
                                GreedyRewriteConfig().setStrictness(
                                    GreedyRewriteStrictness::ExistingOps));
}

void berth::guardPartialWrites(ModuleOp module) {
  unwrapMaskedWrites(module);
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  auto guard = [&](OpOperand &init, function_ref<bool()> isWhole) {
    if (!isa<RankedTensorType>(init.get().getType()) ||
        init.get().getDefiningOp<tensor::EmptyOp>() ||
        state.bufferizesToMemoryRead(init) || isWhole())
      return;
    OpBuilder builder(init.getOwner());
    init.set(copyOfTensor(builder, init.get()));
  };
  module.walk([&](Operation *op) {
    if (auto structured = dyn_cast<linalg::LinalgOp>(op))
      for (OpOperand &init : structured.getDpsInitsMutable())
        guard(init, [&] { return writesAll(structured, init); });
    else if (auto write = dyn_cast<vector::TransferWriteOp>(op))
      guard(write.getBaseMutable(), [&] { return writesAll(write); });
  });
}

/// Whether nothing is written through `use`, and its buffer goes nowhere else.
static bool onlyReads(OpOperand &use, bufferization::AnalysisState &state) {
  SmallVector<OpOperand *> work = {&use};
  DenseSet<Value> seen;
  while (!work.empty()) {
    OpOperand &next = *work.pop_back_val();
    Operation *user = next.getOwner();
    if (user->hasTrait<OpTrait::IsTerminator>() ||
        isa<CallOpInterface, ToBufferOp>(user) ||
        state.bufferizesToMemoryWrite(next))
      return false;
    for (const auto &alias : state.getAliasingValues(next))
      if (seen.insert(alias.value).second)
        llvm::append_range(work,
                           llvm::make_pointer_range(alias.value.getUses()));
  }
  return true;
}

/// Gives the users of `tensor` a copy, unless they only read it.
static void copyIfWritten(Value tensor, bufferization::AnalysisState &state) {
  if (!llvm::all_of(tensor.getUses(),
                    [&](OpOperand &use) { return onlyReads(use, state); }))
    giveUsersCopy(tensor);
}

void berth::guardUnranked(ModuleOp module) {
  auto isUnranked = llvm::IsaPred<UnrankedTensorType>;
  bool isReshaped = false;
  SmallVector<tensor::CastOp> casts;
  module.walk([&](Operation *op) {
    if (auto reshape = dyn_cast<tensor::ReshapeOp>(op))
      isReshaped |= isUnranked(reshape.getSource().getType());
    if (auto cast = dyn_cast<tensor::CastOp>(op);
        cast &&
        isUnranked(cast.getSource().getType()) != isUnranked(cast.getType()))
      casts.push_back(cast);
  });
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  for (tensor::CastOp cast : casts) {
    OpBuilder builder(cast);
    if (!isUnranked(cast.getType()))
      copyIfWritten(cast, state);
    else if (isReshaped)
      cast.getSourceMutable().set(copyOfTensor(builder, cast.getSource()));
  }
}

static bool isInsertedBack(tensor::ExtractSliceOp slice) {
  return llvm::any_of(slice.getSource().getUsers(), [&](Operation *user) {
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(user);
    return insert && insert.getDest() == slice.getSource() &&
           (insert.isSameAs(slice, isEqualConstantIntOrValue) ||
            ValueBoundsConstraintSet::areEquivalentSlices(
                slice.getContext(), HyperrectangularSlice(slice),
                HyperrectangularSlice(insert))
                .value_or(false));
  });
}

void berth::guardSharedOutputs(ModuleOp module) {
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  SmallVector<OpOperand *> uses;
  module.walk([&](scf::ForallOp loop) {
    for (Value shared : loop.getRegionOutArgs())
      llvm::append_range(uses, llvm::make_pointer_range(shared.getUses()));
  });
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner();
    OpBuilder builder(user);
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(user)) {
      if (!isInsertedBack(slice))
        copyIfWritten(slice, state);
    } else if (!isa<tensor::ParallelInsertSliceOp>(user) &&
               !onlyReads(*use, state)) {
      use->set(copyOfTensor(builder, use->get()));
    }
  }
}

static bool isOnlyConverted(Value tensor) {
  return llvm::all_of(tensor.getUsers(), llvm::IsaPred<ToBufferOp>);
}

/// The tensor is what the memref holds now. A way there and back is the memref
/// itself, as upstream folds it.
static void guard(ToTensorOp op) {
  Value tensor = op.getResult();
  if (op.getRestrict() || !isa<RankedTensorType>(tensor.getType()))
    return;
  for (Operation *user : tensor.getUsers())
    if (auto back = dyn_cast<ToBufferOp>(user);
        back && back.getType() == op.getBuffer().getType())
      back.replaceAllUsesWith(op.getBuffer());
  op.setRestrict(true);
  if (isOnlyConverted(tensor))
    return op.setWritable(true);
  giveUsersCopy(tensor);
}

/// Whether no op on tensors can write to the buffer of `tensor`.
static bool isLeftAlone(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  Block *home = tensor.getParentBlock();
  bool isGiven = op ? isa<ToTensorOp>(op)
                    : home->isEntryBlock() &&
                          isa<FunctionOpInterface>(home->getParentOp());
  return (op && op->hasTrait<OpTrait::ConstantLike>()) ||
         (isGiven && isOnlyConverted(tensor));
}

void berth::guardConversions(ModuleOp module) {
  module.walk([](ToTensorOp op) { guard(op); });
  module.walk([](ToBufferOp op) {
    Value tensor = op.getTensor();
    if (op->use_empty())
      return op.erase();
    if (!isa<RankedTensorType>(tensor.getType()) || isLeftAlone(tensor))
      return;
    OpBuilder builder(op);
    op.getTensorMutable().set(copyOfTensor(builder, tensor));
  });
}
