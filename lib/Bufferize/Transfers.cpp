#include "Bufferize/Transfers.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace {
struct Transfer {
  struct End {
    Value memref;
    SmallVector<Value> indices;
  };

  End from, to;
  Value count;
  /// Null unless the slower end has `chunk` elements every `stride`.
  Value stride, chunk;
};
} // namespace

static Transfer transferOf(memref::DmaStartOp op, OpBuilder &) {
  return {{op.getSrcMemRef(), op.getSrcIndices()},
          {op.getDstMemRef(), op.getDstIndices()},
          op.getNumElements(),
          op.getStride(),
          op.getNumElementsPerStride()};
}

static Transfer transferOf(affine::AffineDmaStartOp op, OpBuilder &builder) {
  auto expand = [&](AffineMap map, ValueRange operands) {
    return SmallVector<Value>(
        *affine::expandAffineMap(builder, op.getLoc(), map, operands));
  };
  return {{op.getSrcMemRef(), expand(op.getSrcMap(), op.getSrcIndices())},
          {op.getDstMemRef(), expand(op.getDstMap(), op.getDstIndices())},
          op.getNumElements(),
          op.getStride(),
          op.getNumElementsPerStride()};
}

/// A view of `rows` runs of `length` elements, `step` apart, from the element
/// of `end` on. An engine counts in memory, whatever the strides of the type.
static Value viewOfRuns(OpBuilder &builder, Location location,
                        const Transfer::End &end, Value rows, Value length,
                        Value step) {
  auto type = cast<MemRefType>(end.memref.getType());
  auto metadata =
      memref::ExtractStridedMetadataOp::create(builder, location, end.memref);
  Value offset = metadata.getOffset();
  for (auto [index, stride] : llvm::zip(end.indices, metadata.getStrides()))
    offset = builder.createOrFold<arith::AddIOp>(
        location, offset,
        builder.createOrFold<arith::MulIOp>(location, index, stride));
  constexpr int64_t any = ShapedType::kDynamic;
  auto runs =
      MemRefType::get({any, any}, type.getElementType(),
                      StridedLayoutAttr::get(type.getContext(), any, {any, 1}),
                      type.getMemorySpace());
  return memref::ReinterpretCastOp::create(
      builder, location, runs, metadata.getBaseBuffer(), OpFoldResult(offset),
      ArrayRef<OpFoldResult>{rows, length},
      ArrayRef<OpFoldResult>{step, builder.getIndexAttr(1)});
}

static void writeCopy(OpBuilder &builder, Location location,
                      const Transfer &transfer) {
  auto spaceOf = [](const Transfer::End &end) {
    auto space = dyn_cast_if_present<IntegerAttr>(
        cast<MemRefType>(end.memref.getType()).getMemorySpace());
    return space ? space.getValue().getLimitedValue() : 0;
  };
  Value rows = arith::ConstantIndexOp::create(builder, location, 1);
  Value length = transfer.count, fromStep = length, toStep = length;
  if (transfer.stride) {
    rows = builder.createOrFold<arith::DivUIOp>(location, transfer.count,
                                                transfer.chunk);
    length = fromStep = toStep = transfer.chunk;
    (spaceOf(transfer.to) < spaceOf(transfer.from) ? toStep : fromStep) =
        transfer.stride;
  }
  Value from =
      viewOfRuns(builder, location, transfer.from, rows, length, fromStep);
  Value to = viewOfRuns(builder, location, transfer.to, rows, length, toStep);
  memref::CopyOp::create(builder, location, from, to);
}

void berth::turnDmaIntoCopies(ModuleOp module) {
  auto isStrided = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return !memref || memref.isStrided();
  };
  module.walk([&](FunctionOpInterface function) {
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) {
      if (isa<memref::DmaStartOp, memref::DmaWaitOp, affine::AffineDmaStartOp,
              affine::AffineDmaWaitOp>(op))
        ops.push_back(op);
    });
    for (Operation *op : ops) {
      if (llvm::all_of(op->getOperandTypes(), isStrided))
        continue;
      emitWarning(op->getLoc())
          << "the transfers of '" << function.getName()
          << "' stay, since this one's layout is not strided";
      return;
    }
    for (Operation *op : ops) {
      OpBuilder builder(op);
      TypeSwitch<Operation *>(op)
          .Case<memref::DmaStartOp, affine::AffineDmaStartOp>([&](auto start) {
            writeCopy(builder, op->getLoc(), transferOf(start, builder));
          });
      op->erase();
    }
  });
}

void berth::expandOddCopies(ModuleOp module) {
  module.walk([](memref::CopyOp copy) {
    auto from = dyn_cast<MemRefType>(copy.getSource().getType());
    auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (!from || !to ||
        (from.getLayout().isIdentity() && to.getLayout().isIdentity()) ||
        !from.getElementType().isIntOrFloat() ||
        llvm::isPowerOf2_64(llvm::divideCeil(from.getElementTypeBitWidth(), 8)))
      return;
    OpBuilder builder(copy);
    linalg::makeMemRefCopyOp(builder, copy.getLoc(), copy.getSource(),
                             copy.getTarget());
    copy.erase();
  });
}

void berth::unstageVectorTransfers(ModuleOp module) {
  constexpr int64_t maxUnrolledRows = 64;
  SmallVector<Operation *> few, many;
  module.walk([&](VectorTransferOpInterface op) {
    VectorType type = op.getVectorType();
    if (type.getRank() > 1 && !type.isScalable() &&
        isa<MemRefType>(op.getShapedType()) &&
        op->getParentOfType<LoopLikeOpInterface>() &&
        !isa<vector::MaskOp>(op->getParentOp()))
      (type.getNumElements() / type.getShape().back() <= maxUnrolledRows ? few
                                                                         : many)
          .push_back(op);
  });
  for (auto [ops, unroll] : {std::pair(&few, true), std::pair(&many, false)}) {
    if (ops->empty())
      continue;
    RewritePatternSet patterns(module.getContext());
    vector::populateVectorTransferPermutationMapLoweringPatterns(patterns,
                                                                 /*benefit=*/2);
    populateVectorToSCFConversionPatterns(
        patterns, VectorTransferToSCFOptions().enableFullUnroll(unroll));
    (void)applyOpPatternsGreedily(
        *ops, std::move(patterns),
        GreedyRewriteConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
  }
}
