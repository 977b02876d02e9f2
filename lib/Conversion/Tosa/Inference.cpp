// Gives a TOSA op the result types that follow from its operands.
//
//   %y = tosa.transpose %x : (tensor<2x3xi8>) -> tensor<?x?xi8>
// becomes
//   %t = tosa.transpose %x : (tensor<2x3xi8>) -> tensor<3x2xi8>
//   %y = tensor.cast %t : tensor<3x2xi8> to tensor<?x?xi8>
//
// Upstream's `tosa-infer-shapes` only ever adds static sizes, and does not look
// into regions of other dialects.

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Traits.h"

using namespace mlir;
using namespace berth;

void berth::skipCastsOfOperands(Operation *op) {
  for (OpOperand &operand : op->getOpOperands()) {
    while (auto cast = operand.get().getDefiningOp<tensor::CastOp>()) {
      if (cast.getType().hasRank() && !tensor::canFoldIntoConsumerOp(cast))
        break;
      operand.set(cast.getSource());
    }
  }
}

/// Returns the shapes of the results, or none if nothing is known.
static SmallVector<ShapedTypeComponents> inferShapes(Operation *op) {
  SmallVector<ShapedTypeComponents> shapes;
  // Upstream's inference gives up on a broadcast of a dynamic size.
  if (op->hasTrait<OpTrait::ResultsBroadcastableShape>() ||
      isa<tosa::MulOp>(op)) {
    auto shapeOf = [](Value value) {
      return cast<TensorType>(value.getType()).getShape();
    };
    SmallVector<int64_t> all(shapeOf(op->getOperand(0))), both;
    for (Value operand : op->getOperands().drop_back(isa<tosa::MulOp>(op))) {
      if (!OpTrait::util::getBroadcastedShape(all, shapeOf(operand), both))
        return {};
      all = both;
    }
    shapes.emplace_back(ArrayRef(all));
    return shapes;
  }
  // These are lowered with the type of their first operand.
  if (isa<tosa::FFT2dOp, tosa::ScatterOp>(op)) {
    shapes.assign(op->getNumResults(),
                  cast<TensorType>(op->getOperand(0).getType()).getShape());
    return shapes;
  }
  // A gather is lowered with the dynamic sizes of exactly these operands.
  if (auto gather = dyn_cast<tosa::GatherOp>(op)) {
    SmallVector<int64_t> sizes(gather.getValues().getType().getShape());
    sizes[1] = cast<TensorType>(gather.getIndices().getType()).getDimSize(1);
    return {ShapedTypeComponents(ArrayRef(sizes))};
  }
  // Upstream takes a bias of one element for the number of channels.
  if (isa<tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp,
          tosa::TransposeConv2DOp>(op) &&
      !cast<TensorType>(op->getOperand(1).getType()).hasStaticShape())
    return {};
  auto inference = dyn_cast<InferShapedTypeOpInterface>(op);
  if (!inference || failed(inference.inferReturnTypeComponents(
                        op->getContext(), std::nullopt, op->getOperands(),
                        op->getDiscardableAttrDictionary(),
                        op->getPropertiesStorage(), op->getRegions(), shapes)))
    return {};
  return shapes;
}

/// Whether the lowering of `op` can use a size that only its result type has.
static bool usesDeclaredSizes(Operation *op) {
  return isa<tosa::ArgMaxOp, tosa::Conv2DOp, tosa::Conv3DOp,
             tosa::DepthwiseConv2DOp, tosa::MatMulOp, tosa::MaxPool2dOp,
             tosa::ReshapeOp, tosa::ResizeOp, tosa::SliceOp, tosa::TileOp,
             tosa::TransposeConv2DOp>(op);
}

// Workaround tosa-result-types: where a result type has other dynamic sizes
// than the operands imply, or no rank, stock MLIR crashes, makes invalid IR, or
// takes the size from the wrong operand.
void berth::inferResultTypes(TosaWriter &writer, Operation *op) {
  OpBuilder::InsertionGuard guard(writer);
  writer.setInsertionPointAfter(op);
  for (auto [result, shape] : llvm::zip(op->getResults(), inferShapes(op))) {
    auto declared = dyn_cast<TensorType>(result.getType());
    if (!declared || !shape.hasRank())
      continue;
    SmallVector<int64_t> sizes(shape.getDims());
    if (declared.hasRank()) {
      if (failed(verifyCompatibleShape(sizes, declared.getShape())))
        continue;
      for (auto [size, given] : llvm::zip(sizes, declared.getShape()))
        if (ShapedType::isDynamic(size) && usesDeclaredSizes(op))
          size = given;
    }
    if (Type type = declared.clone(sizes); type != declared) {
      result.setType(type);
      Value cast = writer.castTo(result, declared);
      result.replaceAllUsesExcept(cast, cast.getDefiningOp());
    }
  }
}
