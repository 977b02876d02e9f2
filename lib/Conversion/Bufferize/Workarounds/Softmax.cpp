#include "Conversion/Bufferize/Workarounds/Softmax.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

static void raise(linalg::SoftmaxOp op) {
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

void berth::raiseSoftmaxes(ModuleOp module) {
  module.walk([](linalg::SoftmaxOp op) {
    if (op.hasPureBufferSemantics())
      raise(op);
  });
}

void berth::decomposeSoftmaxes(ModuleOp module) {
  module.walk([](linalg::SoftmaxOp op) {
    if (!op->getNumResults())
      return;
    IRRewriter rewriter(op);
    if (auto parts = op.decomposeOperation(rewriter); succeeded(parts))
      rewriter.replaceOp(op, *parts);
  });
}
