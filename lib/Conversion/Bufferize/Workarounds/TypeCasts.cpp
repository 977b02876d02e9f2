#include "Conversion/Bufferize/Workarounds/TypeCasts.h"

#include "Conversion/Bufferize/Workarounds/Lanes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;

/// Returns where the vector at `position` in the result of `op` starts in its
/// source.
static SmallVector<Value> startOf(ImplicitLocOpBuilder &builder,
                                  vector::TypeCastOp op, ValueRange position) {
  SmallVector<Value> start = position;
  start.resize(op.getMemRefType().getRank(),
               arith::ConstantIndexOp::create(builder, 0));
  return start;
}

static Value writeLoad(ImplicitLocOpBuilder &builder, vector::TypeCastOp op,
                       ValueRange position) {
  auto type = cast<VectorType>(op.getResultMemRefType().getElementType());
  SmallVector<bool> inBounds(type.getRank(), true);
  return vector::TransferReadOp::create(builder, type, op.getMemref(),
                                        startOf(builder, op, position),
                                        /*padding=*/std::nullopt, inBounds);
}

static void writeStore(ImplicitLocOpBuilder &builder, vector::TypeCastOp op,
                       Value vector, ValueRange position) {
  SmallVector<bool> inBounds(cast<VectorType>(vector.getType()).getRank(),
                             true);
  vector::TransferWriteOp::create(builder, vector, op.getMemref(),
                                  startOf(builder, op, position), inBounds);
}

/// Calls `body` within loops over all positions in `type`.
static void
forEachPosition(ImplicitLocOpBuilder &builder, MemRefType type,
                function_ref<void(ImplicitLocOpBuilder &, ValueRange)> body) {
  affine::buildAffineLoopNest(
      builder, builder.getLoc(), SmallVector<int64_t>(type.getRank(), 0),
      type.getShape(), SmallVector<int64_t>(type.getRank(), 1),
      [&](OpBuilder &inner, Location location, ValueRange position) {
        ImplicitLocOpBuilder located(location, inner);
        body(located, position);
      });
}

/// Gives `user` a buffer of true vectors, which is filled before it and written
/// back after it.
static void lendCopy(vector::TypeCastOp op, Operation *user) {
  ImplicitLocOpBuilder builder(user->getLoc(), user);
  MemRefType type = op.getResultMemRefType();
  Value copy = memref::AllocOp::create(builder, type);
  forEachPosition(builder, type,
                  [&](ImplicitLocOpBuilder &inner, ValueRange position) {
                    memref::StoreOp::create(
                        inner, writeLoad(inner, op, position), copy, position);
                  });
  user->replaceUsesOfWith(op, copy);
  builder.setInsertionPointAfter(user);
  // A constant cannot have changed, and must not be written.
  auto global = op.getMemref().getDefiningOp<memref::GetGlobalOp>();
  if (global && SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                    global, global.getNameAttr())
                    .getConstant())
    return;
  forEachPosition(
      builder, type, [&](ImplicitLocOpBuilder &inner, ValueRange position) {
        writeStore(inner, op, memref::LoadOp::create(inner, copy, position),
                   position);
      });
}

/// Replaces `user` if it is a plain load or store through `op`, and says so.
static bool replaceAccess(vector::TypeCastOp op, Operation *user) {
  ImplicitLocOpBuilder builder(user->getLoc(), user);
  Type element = op.getResultMemRefType().getElementType();
  bool hasPlainIndices = !isa<affine::AffineMapAccessInterface>(user) ||
                         op.getResultMemRefType().getRank() == 0;
  if (isa<memref::LoadOp, vector::LoadOp, affine::AffineLoadOp>(user) &&
      hasPlainIndices && user->getResult(0).getType() == element)
    user->getResult(0).replaceAllUsesWith(
        writeLoad(builder, op, user->getOperands().drop_front()));
  else if (isa<memref::StoreOp, vector::StoreOp, affine::AffineStoreOp>(user) &&
           hasPlainIndices && user->getOperand(0).getType() == element)
    writeStore(builder, op, user->getOperand(0),
               user->getOperands().drop_front(2));
  else
    return false;
  user->erase();
  return true;
}

static LogicalResult replace(vector::TypeCastOp op) {
  MemRefType result = op.getResultMemRefType();
  auto type = dyn_cast<VectorType>(result.getElementType());
  if (!type || type.getRank() == 0 || type.isScalable() ||
      isa<VectorType>(op.getMemRefType().getElementType()))
    return success();
  int64_t row = type.getShape().back();
  bool differs = hasPackedLanes(type) ||
                 (!llvm::isPowerOf2_64(row) &&
                  type.getNumElements() * result.getNumElements() > row);
  for (Operation *user :
       SetVector<Operation *>(op->user_begin(), op->user_end())) {
    if (replaceAccess(op, user) || !differs || isa<memref::DeallocOp>(user))
      continue;
    if (user->hasTrait<OpTrait::IsTerminator>() ||
        llvm::any_of(user->getResultTypes(), llvm::IsaPred<BaseMemRefType>))
      return emitError(user->getLoc())
             << "LLVM lays out " << type << " unlike the elements of "
             << op.getMemRefType()
             << ", so their 'vector.type_cast' cannot be passed on by '"
             << user->getName() << "'; pass on the array instead";
    lendCopy(op, user);
  }
  if (op->use_empty())
    op.erase();
  return success();
}

LogicalResult berth::replaceTypeCasts(ModuleOp module) {
  SmallVector<vector::TypeCastOp> casts;
  module.walk([&](vector::TypeCastOp op) { casts.push_back(op); });
  return success(llvm::all_of(
      casts, [](vector::TypeCastOp op) { return succeeded(replace(op)); }));
}
