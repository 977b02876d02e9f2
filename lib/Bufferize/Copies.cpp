#include "Bufferize/Copies.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace berth;

MemRefType berth::denseTypeOf(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

Value berth::copyOfTensor(OpBuilder &builder, Value tensor) {
  return bufferization::AllocTensorOp::create(
      builder, tensor.getLoc(), cast<RankedTensorType>(tensor.getType()),
      ValueRange(), tensor);
}

void berth::giveUsersCopy(Value tensor) {
  OpBuilder builder(tensor.getContext());
  builder.setInsertionPointAfterValue(tensor);
  Value copy = copyOfTensor(builder, tensor);
  tensor.replaceAllUsesExcept(copy, copy.getDefiningOp());
}

void berth::turnIntoBuffer(OpBuilder &builder, Value tensor) {
  Type type = tensor.getType();
  tensor.setType(denseTypeOf(tensor));
  auto seen = bufferization::ToTensorOp::create(builder, tensor.getLoc(), type,
                                                tensor, /*restrict=*/true,
                                                /*writeable=*/true);
  tensor.replaceAllUsesExcept(seen, seen);
}
