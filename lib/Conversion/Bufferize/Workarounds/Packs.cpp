#include "Conversion/Bufferize/Workarounds/Packs.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace berth;

using ElementAt = function_ref<Value(ImplicitLocOpBuilder &, ValueRange)>;

/// Replaces `op` by a tensor with the sizes of `dest`.
static void generate(Operation *op, Value dest, ElementAt elementAt) {
  OpBuilder builder(op);
  SmallVector<Value> sizes =
      decomposeMixedValues(tensor::getMixedSizes(builder, op->getLoc(), dest))
          .second;
  op->replaceAllUsesWith(tensor::GenerateOp::create(
      builder, op->getLoc(), dest.getType(), sizes,
      [&](OpBuilder &body, Location location, ValueRange position) {
        ImplicitLocOpBuilder inner(location, body);
        tensor::YieldOp::create(inner, elementAt(inner, position));
      }));
  op->erase();
}

static Value extractOrPad(ImplicitLocOpBuilder &builder, Value tensor,
                          ValueRange position, Value padding) {
  Value isInside = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
  for (auto [i, index] : llvm::enumerate(position))
    isInside = arith::AndIOp::create(
        builder, isInside,
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, index,
                              builder.createOrFold<tensor::DimOp>(tensor, i)));
  auto branch = scf::IfOp::create(builder, padding.getType(), isInside,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(
      builder, Value(tensor::ExtractOp::create(builder, tensor, position)));
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, padding);
  return branch.getResult(0);
}

static void expandPack(linalg::PackOp op) {
  IRRewriter rewriter(op);
  if (op.getInnerTiles().empty() && succeeded(linalg::lowerPack(rewriter, op)))
    return;
  SmallVector<Value> tiles = getValueOrCreateConstantIndexOp(
      rewriter, op.getLoc(), op.getMixedTiles());
  auto elementAt = [&](ImplicitLocOpBuilder &builder, ValueRange packed) {
    SmallVector<Value> plain = packed.take_front(op.getSourceRank());
    if (!op.getOuterDimsPerm().empty())
      applyPermutationToVector(plain,
                               invertPermutationVector(op.getOuterDimsPerm()));
    for (auto [i, tile, inTile] : llvm::zip(op.getInnerDimsPos(), tiles,
                                            packed.drop_front(plain.size())))
      plain[i] = arith::AddIOp::create(
          builder, arith::MulIOp::create(builder, plain[i], tile), inTile);
    return op.getPaddingValue()
               ? extractOrPad(builder, op.getSource(), plain,
                              op.getPaddingValue())
               : tensor::ExtractOp::create(builder, op.getSource(), plain);
  };
  generate(op, op.getDest(), elementAt);
}

static void expandUnPack(linalg::UnPackOp op) {
  IRRewriter rewriter(op);
  if (op.getInnerTiles().empty() &&
      succeeded(linalg::lowerUnPack(rewriter, op)))
    return;
  SmallVector<Value> tiles = getValueOrCreateConstantIndexOp(
      rewriter, op.getLoc(), op.getMixedTiles());
  auto elementAt = [&](ImplicitLocOpBuilder &builder, ValueRange plain) {
    SmallVector<Value> packed = plain, inTiles;
    for (auto [i, tile] : llvm::zip(op.getInnerDimsPos(), tiles)) {
      packed[i] = arith::DivUIOp::create(builder, plain[i], tile);
      inTiles.push_back(arith::RemUIOp::create(builder, plain[i], tile));
    }
    if (!op.getOuterDimsPerm().empty())
      applyPermutationToVector(packed, op.getOuterDimsPerm());
    packed.append(inTiles);
    return Value(tensor::ExtractOp::create(builder, op.getSource(), packed));
  };
  generate(op, op.getDest(), elementAt);
}

void berth::expandPacks(ModuleOp module) {
  module.walk([](linalg::PackOp op) {
    if (op->getNumResults())
      expandPack(op);
  });
  module.walk([](linalg::UnPackOp op) {
    if (op->getNumResults())
      expandUnPack(op);
  });
}
