#include "Conversion/Bufferize/Workarounds/Unranked.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

/// Workaround unranked-alias: upstream writes through a cast of an unranked
/// tensor that is still needed, and reshapes one in place as if it were dense.
/// Copies the first, and makes all dense if any is reshaped.
static void guardCasts(ModuleOp module) {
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

UnrankedShape berth::writeShape(ImplicitLocOpBuilder &builder, Value tensor) {
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value one = arith::ConstantIndexOp::create(builder, 1);
  Value rank = tensor::RankOp::create(builder, tensor);
  Value empty = tensor::EmptyOp::create(builder, ArrayRef<OpFoldResult>{rank},
                                        builder.getIndexType());
  auto loop = scf::ForOp::create(
      builder, zero, rank, one, ValueRange{empty, one},
      [&](OpBuilder &body, Location location, Value i, ValueRange carried) {
        ImplicitLocOpBuilder inner(location, body);
        Value size = tensor::DimOp::create(inner, tensor, i);
        Value sizes = tensor::InsertOp::create(inner, size, carried[0], i);
        Value count = arith::MulIOp::create(inner, carried[1], size);
        scf::YieldOp::create(inner, ValueRange{sizes, count});
      });
  return {loop.getResult(0), loop.getResult(1)};
}

/// Returns the same value as the unranked `tensor`, in a buffer of its own.
static Value writeCopy(ImplicitLocOpBuilder &builder, Value tensor) {
  auto type = cast<TensorType>(tensor.getType());
  // A copy of known rank needs no run-time library.
  if (auto origin = tensor.getDefiningOp<tensor::CastOp>();
      origin && origin.getSource().getType().hasRank()) {
    Value ranked =
        tensor::CastOp::create(builder, origin.getSource().getType(), tensor);
    return tensor::CastOp::create(builder, type, copyOfTensor(builder, ranked));
  }
  Type element = type.getElementType();
  auto toBuffer = [&](Value value, Type memref) -> Value {
    return bufferization::ToBufferOp::create(builder, memref, value,
                                             /*read_only=*/true);
  };
  UnrankedShape shape = writeShape(builder, tensor);
  Value flat = memref::AllocOp::create(
      builder, MemRefType::get({ShapedType::kDynamic}, element), shape.count);
  Value copy = memref::ReshapeOp::create(
      builder, UnrankedMemRefType::get(element, Attribute()), flat,
      toBuffer(shape.sizes, denseTypeOf(shape.sizes)));
  memref::CopyOp::create(builder, toBuffer(tensor, copy.getType()), copy);
  return bufferization::ToTensorOp::create(
      builder, type, copy, /*restrict=*/true, /*writeable=*/true);
}

/// Whether upstream takes `use` to be written through.
static bool mayWrite(OpOperand &use, SymbolTableCollection &symbols) {
  Operation *user = use.getOwner();
  if (auto conversion = dyn_cast<bufferization::ToBufferOp>(user))
    return !conversion.getReadOnly();
  if (auto call = dyn_cast<func::CallOp>(user)) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    auto access = callee.getArgAttrOfType<StringAttr>(
        use.getOperandNumber(),
        bufferization::BufferizationDialect::kBufferAccessAttrName);
    return access ? access != "read" : callee.isExternal();
  }
  return isa<scf::ForOp, scf::WhileOp>(
      user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user);
}

/// Whether `use` is plainly the only one of a new buffer, and runs once.
static bool isSoleUse(OpOperand &use) {
  auto cast = use.get().getDefiningOp<tensor::CastOp>();
  auto writer =
      cast ? cast.getSource().getDefiningOp<DestinationStyleOpInterface>()
           : nullptr;
  return writer && cast->hasOneUse() && writer->hasOneUse() &&
         writer->getBlock() == use.getOwner()->getBlock() &&
         llvm::all_of(writer.getDpsInits(), [](Value init) {
           return init.getDefiningOp<tensor::EmptyOp>();
         });
}

/// Workaround unranked-copy: upstream refuses an unranked operand that needs a
/// copy, such as one that is printed and then read. Copies each that may.
static void guardWrites(ModuleOp module) {
  SymbolTableCollection symbols;
  SmallVector<OpOperand *> written;
  module.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (isa<UnrankedTensorType>(use.get().getType()) &&
          mayWrite(use, symbols) && !isSoleUse(use))
        written.push_back(&use);
  });
  for (OpOperand *use : written) {
    ImplicitLocOpBuilder builder(use->getOwner()->getLoc(), use->getOwner());
    use->set(writeCopy(builder, use->get()));
  }
}

void berth::guardUnranked(ModuleOp module) {
  guardCasts(module);
  guardWrites(module);
}
