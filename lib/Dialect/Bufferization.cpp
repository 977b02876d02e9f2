// Each op takes and gives memrefs as it does tensors, so bufferizing one only
// changes its types.

#include "Dialect/Containers.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace berth;

static MemRefType bufferFor(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  return MemRefType::get(tensor.getShape(), tensor.getElementType());
}

namespace {
template <typename Op>
struct Model : BufferizableOpInterface::ExternalModel<Model<Op>, Op> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }
  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }
  bool bufferizesToAllocation(Operation *op, Value) const {
    return isa<ConcatOp>(op);
  }
  /// Whoever writes to an element gets a copy. The lowering takes that out
  /// again where nothing else has the element.
  bool isWritable(Operation *op, Value, const AnalysisState &) const {
    return isa<ConcatOp>(op);
  }
  FailureOr<BufferLikeType> getBufferType(Operation *, Value value,
                                          const BufferizationOptions &,
                                          const BufferizationState &,
                                          SmallVector<Value> &) const {
    return cast<BufferLikeType>(bufferFor(value.getType()));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    SmallVector<Value> operands = op->getOperands();
    for (Value &operand : operands) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (failed(buffer))
        return failure();
      operand = *buffer;
    }
    Operation *onBuffers = op->clone();
    onBuffers->setOperands(operands);
    for (Value result : onBuffers->getResults())
      if (isa<TensorType>(result.getType()))
        result.setType(bufferFor(result.getType()));
    rewriter.insert(onBuffers);
    replaceOpWithBufferizedValues(rewriter, op, onBuffers->getResults());
    return success();
  }
};
} // namespace

void berth::attachBufferizationModels(MLIRContext &context) {
  InsertOp::attachInterface<Model<InsertOp>>(context);
  StoreOp::attachInterface<Model<StoreOp>>(context);
  AtOp::attachInterface<Model<AtOp>>(context);
  ConcatOp::attachInterface<Model<ConcatOp>>(context);
}
