#include "Analysis/Sizes/SizeMaterializer.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

OpBuilder SizeMaterializer::builderAfterSizes() {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  if (lastWritten)
    builder.setInsertionPointAfter(lastWritten);
  return builder;
}

/// Writes the root of `expr`, whose operands have been written.
Value SizeMaterializer::write(SizeExpr expr) {
  Operation *op = nullptr;
  if (std::optional<ValueOrDim> symbol = expr.asSymbol()) {
    assert(symbol->value.getParentBlock() == &function.front() &&
           symbol->isFunctionArgument() && "expected a size known on entry");
    if (!symbol->isDim())
      return symbol->value;
    Value index = materialize(expr.context().constant(symbol->dim));
    OpBuilder builder = builderAfterSizes();
    op =
        memref::DimOp::create(builder, function.getLoc(), symbol->value, index);
  } else {
    op = builderAfterSizes().clone(*expr.op());
    op->setLoc(function.getLoc());
    for (auto [use, operand] : llvm::zip(op->getOpOperands(), expr.operands()))
      use.set(values.at(operand));
  }
  lastWritten = op;
  return op->getResult(0);
}

Value SizeMaterializer::materialize(SizeExpr expr) {
  auto isWritten = [&](SizeExpr part) { return values.contains(part); };
  for (SizeExpr part : expr.subexpressions(isWritten)) {
    // Writing a dimension has written the constant for its number, too.
    if (isWritten(part))
      continue;
    Value value = write(part);
    values[part] = value;
  }
  return values.at(expr);
}
