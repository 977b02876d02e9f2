#include "Conversion/Bufferize/Copies.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace berth;

MemRefType berth::denseTypeOf(RankedTensorType type) {
  return MemRefType::get(type.getShape(), type.getElementType(), AffineMap(),
                         type.getEncoding());
}

MemRefType berth::denseTypeOf(Value tensor) {
  return denseTypeOf(cast<RankedTensorType>(tensor.getType()));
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

bool berth::onlyReads(OpOperand &use, bufferization::AnalysisState &state) {
  SmallVector<OpOperand *> work = {&use};
  DenseSet<Value> seen;
  while (!work.empty()) {
    OpOperand &next = *work.pop_back_val();
    Operation *user = next.getOwner();
    if (user->hasTrait<OpTrait::IsTerminator>() ||
        isa<CallOpInterface, bufferization::ToBufferOp>(user) ||
        state.bufferizesToMemoryWrite(next))
      return false;
    for (const auto &alias : state.getAliasingValues(next))
      if (seen.insert(alias.value).second)
        llvm::append_range(work,
                           llvm::make_pointer_range(alias.value.getUses()));
  }
  return true;
}

void berth::copyIfWritten(Value tensor, bufferization::AnalysisState &state) {
  if (!llvm::all_of(tensor.getUses(),
                    [&](OpOperand &use) { return onlyReads(use, state); }))
    giveUsersCopy(tensor);
}
