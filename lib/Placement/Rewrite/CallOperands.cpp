#include "Placement/Rewrite/CallOperands.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

void berth::appendCallOperand(
    const FunctionModel &callee,
    function_ref<Value(OpBuilder &, Operation *)> writeOperand) {
  for (Operation *op : callee.calls) {
    OpBuilder builder(op);
    auto call = cast<func::CallOp>(op);
    call.getOperandsMutable().append(writeOperand(builder, op));
    if (ArrayAttr attributes = call.getArgAttrsAttr()) {
      SmallVector<Attribute> longer(attributes.getValue());
      longer.push_back(builder.getDictionaryAttr({}));
      call.setArgAttrsAttr(builder.getArrayAttr(longer));
    }
  }
}
