#include "Conversion/Bufferize/Workarounds/Elementwise.h"

#include "Builders/RegionOps.h"
#include "Conversion/Bufferize/Workarounds/Unranked.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

/// Returns `op` computed on `operands`, which are scalars or have one ranked
/// shape.
static SmallVector<Value> writeMaps(ImplicitLocOpBuilder &builder,
                                    Operation *op, ValueRange operands) {
  auto tensors = llvm::filter_to_vector(operands, [](Value operand) {
    return isa<TensorType>(operand.getType());
  });
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(builder, op->getLoc(), tensors.front());
  auto elements = llvm::map_to_vector(op->getResultTypes(), [](Type type) {
    return cast<TensorType>(type).getElementType();
  });
  SmallVector<Value> results;
  for (OpResult result : op->getResults()) {
    auto ranked = dyn_cast<RankedTensorType>(result.getType());
    Value empty = tensor::EmptyOp::create(
        builder, sizes, elements[result.getResultNumber()],
        ranked ? ranked.getEncoding() : nullptr);
    auto computeOne = [&](OpBuilder &body, Location location,
                          ValueRange numbers) {
      Operation *scalar = body.clone(*op);
      auto next = numbers.begin();
      for (OpOperand &use : scalar->getOpOperands())
        if (isa<TensorType>(use.get().getType()))
          use.set(*next++);
      for (auto [value, type] : llvm::zip(scalar->getResults(), elements))
        value.setType(type);
      linalg::YieldOp::create(body, location,
                              scalar->getResult(result.getResultNumber()));
    };
    Value map = linalg::MapOp::create(builder, tensors, empty, computeOne)
                    ->getResult(0);
    results.push_back(ranked && ranked != map.getType()
                          ? tensor::CastOp::create(builder, ranked, map)
                          : map);
  }
  return results;
}

/// Workaround unranked-elementwise: upstream converts only ops on ranked
/// tensors. Computes on their elements in a row.
static void expandUnranked(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  SmallVector<Value> operands(op->getOperands());
  auto isTensor = [](Value value) { return isa<TensorType>(value.getType()); };
  UnrankedShape shape = writeShape(builder, *llvm::find_if(operands, isTensor));
  // Stock lowering reshapes an unranked memref only to another.
  Value length = tensor::CastOp::create(
      builder, shape.sizes.getType(),
      tensor::FromElementsOp::create(builder, shape.count));
  for (Value &operand : llvm::make_filter_range(operands, isTensor)) {
    Type element = getElementTypeOrSelf(operand);
    Value row = tensor::ReshapeOp::create(
        builder, UnrankedTensorType::get(element), operand, length);
    operand = tensor::CastOp::create(
        builder, RankedTensorType::get({ShapedType::kDynamic}, element), row);
  }
  for (auto [result, row] :
       llvm::zip(op->getResults(), writeMaps(builder, op, operands)))
    result.replaceAllUsesWith(
        tensor::ReshapeOp::create(builder, result.getType(), row, shape.sizes));
  op->erase();
}

/// Workaround dynamic-self-fold: upstream folds `x - x`, `x == x` and their
/// like to a constant even if the shape is dynamic, which no constant may be.
static bool foldsToDynamicConstant(Operation *op) {
  return op->getNumOperands() == 2 && op->getOperand(0) == op->getOperand(1) &&
         !cast<TensorType>(op->getResult(0).getType()).hasStaticShape();
}

static bool hasEncoding(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getEncoding();
}

void berth::expandElementwise(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!OpTrait::hasElementwiseMappableTraits(op) ||
        op->getNumResults() == 0 ||
        !llvm::all_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
      return;
    // A choice between whole tensors needs no copy of either.
    if (auto select = dyn_cast<arith::SelectOp>(op);
        select && select.getCondition().getType().isInteger())
      return turnIntoBranch(select);
    if (llvm::all_of(op->getResultTypes(), llvm::IsaPred<UnrankedTensorType>))
      return expandUnranked(op);
    // Upstream's conversion would drop the encoding of a result.
    if (llvm::none_of(op->getOperandTypes(),
                      llvm::IsaPred<UnrankedTensorType>) &&
        (foldsToDynamicConstant(op) ||
         llvm::any_of(op->getResultTypes(), hasEncoding))) {
      ImplicitLocOpBuilder builder(op->getLoc(), op);
      op->replaceAllUsesWith(writeMaps(builder, op, op->getOperands()));
      op->erase();
    }
  });
}
