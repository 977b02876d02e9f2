#include "Conversion/Bufferize/Workarounds/Reductions.h"

#include "Builders/MemRefTypes.h"
#include "Conversion/Bufferize/Workarounds/Bitcasts.h"
#include "Conversion/Bufferize/Workarounds/FloatBits.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace berth;

using arith::AtomicRMWKind;

/// Returns `type` as the ops of `arith` take it.
static Type signless(Type type) {
  return type.isInteger()
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

static Value writeIdentity(ImplicitLocOpBuilder &builder, AtomicRMWKind kind,
                           Type type) {
  // Placement compares and frees what a loop carries, so that must be a buffer.
  if (auto memref = dyn_cast<MemRefType>(type); memref && admitsDense(memref)) {
    MemRefType dense = MemRefType::Builder(memref).setLayout({});
    SmallVector<Value> sizes(dense.getNumDynamicDims(),
                             arith::ConstantIndexOp::create(builder, 0));
    return builder.createOrFold<memref::CastOp>(
        type, memref::AllocOp::create(builder, dense, sizes));
  }
  if (kind == AtomicRMWKind::assign)
    return ub::PoisonOp::create(builder, type);
  bool lacksInfinity =
      isSmallFloat(type) &&
      !APFloat::semanticsHasInf(cast<FloatType>(type).getFloatSemantics());
  return writeBitcast(builder, builder.getLoc(),
                      arith::getIdentityValue(kind, signless(type), builder,
                                              builder.getLoc(), lacksInfinity),
                      type);
}

static Value writeStep(OpBuilder &builder, Location location,
                       AtomicRMWKind kind, Value old, Value next) {
  if (kind == AtomicRMWKind::assign)
    return next;
  Type type = old.getType();
  old = writeBitcast(builder, location, old, signless(type));
  next = writeBitcast(builder, location, next, signless(type));
  return writeBitcast(builder, location,
                      arith::getReductionOp(kind, builder, location, old, next),
                      type);
}

static void serialize(affine::AffineParallelOp op,
                      ArrayRef<AtomicRMWKind> kinds) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  SmallVector<Value> carried, indices;
  for (auto [kind, type] : llvm::zip(kinds, op.getResultTypes()))
    carried.push_back(writeIdentity(builder, kind, type));
  SmallVector<affine::AffineForOp> loops;
  for (auto [i, step] : llvm::enumerate(op.getSteps())) {
    loops.push_back(affine::AffineForOp::create(
        builder, op.getLowerBoundsOperands(), op.getLowerBoundMap(i),
        op.getUpperBoundsOperands(), op.getUpperBoundMap(i), step, carried));
    indices.push_back(loops.back().getInductionVar());
    carried.assign(loops.back().getRegionIterArgs().begin(),
                   loops.back().getRegionIterArgs().end());
    builder.setInsertionPointToEnd(loops.back().getBody());
  }

  IRRewriter rewriter(op);
  Operation *exit = op.getBody()->getTerminator();
  rewriter.inlineBlockBefore(op.getBody(), builder.getBlock(),
                             builder.getInsertionPoint(), indices);
  for (auto [kind, value, next] :
       llvm::zip(kinds, carried, exit->getOperands()))
    value = writeStep(builder, op.getLoc(), kind, value, next);
  exit->erase();
  for (affine::AffineForOp loop : llvm::reverse(loops)) {
    builder.setInsertionPointToEnd(loop.getBody());
    affine::AffineYieldOp::create(builder, carried);
    carried.assign(loop.result_begin(), loop.result_end());
  }
  rewriter.replaceOp(op, carried);
}

void berth::serializeParallelReductions(ModuleOp module) {
  module.walk([](affine::AffineParallelOp op) {
    auto kinds = llvm::map_to_vector(op.getReductions(), [](Attribute kind) {
      return AtomicRMWKind(cast<IntegerAttr>(kind).getInt());
    });
    if (llvm::is_contained(kinds, AtomicRMWKind::assign) ||
        llvm::any_of(op.getResultTypes(), [](Type type) {
          return type != signless(type) || isSmallFloat(type);
        }))
      serialize(op, kinds);
  });
}

void berth::expandAtomics(ModuleOp module) {
  module.walk([](memref::AtomicRMWOp op) {
    AtomicRMWKind kind = op.getKind();
    if (kind != AtomicRMWKind::mulf && kind != AtomicRMWKind::muli)
      return;
    IRRewriter rewriter(op);
    auto generic = memref::GenericAtomicRMWOp::create(
        rewriter, op.getLoc(), op.getMemref(), op.getIndices());
    rewriter.setInsertionPointToEnd(&generic.getAtomicBody().front());
    memref::AtomicYieldOp::create(rewriter, op.getLoc(),
                                  writeStep(rewriter, op.getLoc(), kind,
                                            generic.getCurrentValue(),
                                            op.getValue()));
    rewriter.replaceOp(op, generic);
  });
}
