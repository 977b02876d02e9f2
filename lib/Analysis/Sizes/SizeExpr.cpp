#include "Analysis/Sizes/SizeExpr.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

using namespace mlir;
using namespace berth;

SizeContext &SizeExpr::context() const { return *storage->context; }
Type SizeExpr::type() const { return storage->node.getType(); }
unsigned SizeExpr::id() const { return storage->id; }
Operation *SizeExpr::op() const { return storage->node.getDefiningOp(); }
ArrayRef<SizeExpr> SizeExpr::operands() const { return storage->operands; }
std::optional<ValueOrDim> SizeExpr::asSymbol() const { return storage->symbol; }

std::optional<int64_t> SizeExpr::asConstant() const {
  auto constant = storage->node.getDefiningOp<arith::ConstantOp>();
  if (!constant)
    return std::nullopt;
  return cast<IntegerAttr>(constant.getValue()).getValue().trySExtValue();
}

SmallVector<SizeExpr, 8>
SizeExpr::subexpressions(function_ref<bool(SizeExpr)> skip) const {
  llvm::SmallSetVector<SizeExpr, 8> found;
  auto add = [&](SizeExpr part) {
    if (!skip || !skip(part))
      found.insert(part);
  };
  add(*this);
  for (size_t next = 0; next != found.size();)
    llvm::for_each(found[next++].operands(), add);
  SmallVector<SizeExpr, 8> parts(found.getArrayRef());
  llvm::sort(parts, [](SizeExpr a, SizeExpr b) { return a.id() < b.id(); });
  return parts;
}

/// A copy of `op`, in no block and with no operands yet.
static Operation *cloneOperator(Operation *op) {
  return op->clone(Operation::CloneOptions());
}

Value SizeExpr::materialize(OpBuilder &builder, Location location,
                            function_ref<Value(ValueOrDim)> valueOf) const {
  return evaluate<Value>(valueOf, [&](Operation *op, ArrayRef<Value> inputs) {
    Operation *copy = cloneOperator(op);
    copy->setLoc(location);
    copy->setOperands(inputs);
    return Value(builder.insert(copy)->getResult(0));
  });
}

Value SizeExpr::materializeForCall(OpBuilder &builder, Operation *call) const {
  return materialize(builder, call->getLoc(), [&](ValueOrDim symbol) -> Value {
    assert(symbol.isFunctionArgument() && "a caller knows only the arguments");
    Value operand =
        call->getOperand(cast<BlockArgument>(symbol.value).getArgNumber());
    if (!symbol.isDim())
      return operand;
    return memref::DimOp::create(builder, call->getLoc(), operand, symbol.dim);
  });
}

/// Prints `expr` as a tree, which may be exponentially larger than the graph
/// that it is; so only `budget` more operators are printed.
static void printTree(SizeExpr expr, raw_ostream &out, int &budget,
                      bool isInfixOperand) {
  if (std::optional<ValueOrDim> symbol = expr.asSymbol()) {
    out << *symbol;
  } else if (std::optional<int64_t> number = expr.asConstant()) {
    if (expr.type().isInteger(1))
      out << (*number ? "true" : "false");
    else
      out << *number;
  } else if (--budget < 0) {
    out << "...";
  } else if (expr.is<arith::AddIOp, arith::SubIOp, arith::MulIOp>()) {
    out << (isInfixOperand ? "(" : "");
    printTree(expr.operands()[0], out, budget, /*isInfixOperand=*/true);
    out << (expr.is<arith::AddIOp>()   ? " + "
            : expr.is<arith::SubIOp>() ? " - "
                                       : " * ");
    printTree(expr.operands()[1], out, budget, /*isInfixOperand=*/true);
    out << (isInfixOperand ? ")" : "");
  } else {
    if (auto comparison = dyn_cast<arith::CmpIOp>(expr.op()))
      out << stringifyEnum(comparison.getPredicate());
    else
      out << expr.op()->getName().stripDialect();
    out << '(';
    llvm::interleaveComma(expr.operands(), out, [&](SizeExpr operand) {
      printTree(operand, out, budget, /*isInfixOperand=*/false);
    });
    out << ')';
  }
}

void SizeExpr::print(raw_ostream &out) const {
  int budget = 64;
  if (storage)
    printTree(*this, out, budget, /*isInfixOperand=*/false);
  else
    out << "unknown";
}

SizeContext::SizeContext(MLIRContext *context) : builder(context) {
  builder.setInsertionPointToEnd(&block);
}

Value SizeContext::unwrap(SizeExpr expr) const {
  assert(expr && &expr.context() == this && "expected one of this context");
  return expr.storage->node;
}

SizeExprStorage &SizeContext::addStorage(Value node) {
  storages.push_back({this, unsigned(storages.size()), node});
  exprOfNode[node] = &storages.back();
  return storages.back();
}

SizeExpr SizeContext::constant(IntegerAttr number) {
  SizeExpr &expr = constants[number];
  if (!expr)
    expr = &addStorage(
        arith::ConstantOp::create(builder, builder.getUnknownLoc(), number));
  return expr;
}

SizeExpr SizeContext::constant(int64_t number, Type type) {
  if (!type)
    type = builder.getIndexType();
  APInt bits(ConstantIntRanges::getStorageBitwidth(type), number,
             /*isSigned=*/true, /*implicitTrunc=*/true);
  return constant(builder.getIntegerAttr(type, bits));
}

SizeExpr SizeContext::symbol(ValueOrDim size) {
  SizeExpr &expr = symbols[size];
  if (!expr) {
    SizeExprStorage &storage =
        addStorage(block.addArgument(size.type(), builder.getUnknownLoc()));
    storage.symbol = size;
    expr = &storage;
  }
  return expr;
}

SizeExpr SizeContext::apply(Operation *op, ArrayRef<SizeExpr> operands) {
  if (auto number = dyn_cast<arith::ConstantOp>(op))
    return constant(cast<IntegerAttr>(number.getValue()));
  Operation *copy = builder.insert(cloneOperator(op));
  copy->setOperands(llvm::map_to_vector(
      operands, [&](SizeExpr operand) { return unwrap(operand); }));
  if (isa<arith::ArithIntegerOverflowFlagsInterface>(copy))
    copy->setAttr("overflowFlags",
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::none));
  copy->removeAttr("isExact");
  return intern(copy);
}

SizeExpr SizeContext::intern(Operation *op) {
  assert(op->getNumResults() == 1 && !isa<arith::ConstantOp>(op) &&
         "expected an operator with one result");
  // A fold in place, such as moving a constant to the right, may allow another.
  SmallVector<OpFoldResult> folded;
  while (succeeded(op->fold(folded)) && folded.empty())
    ;
  if (!folded.empty()) {
    auto number =
        dyn_cast_if_present<IntegerAttr>(dyn_cast<Attribute>(folded[0]));
    auto node = dyn_cast<Value>(folded[0]);
    if (number || node) {
      op->erase();
      return node ? exprOfNode.at(node) : constant(number);
    }
  }

  SmallVector<const void *, 6> key = {
      op->getName().getAsOpaquePointer(),
      op->getAttrDictionary().getAsOpaquePointer(),
      op->getResult(0).getType().getAsOpaquePointer()};
  for (Value operand : op->getOperands())
    key.push_back(operand.getAsOpaquePointer());
  SizeExpr &expr = applications[key];
  if (expr) {
    op->erase();
    return expr;
  }
  SizeExprStorage &storage = addStorage(op->getResult(0));
  for (Value operand : op->getOperands())
    storage.operands.push_back(exprOfNode.at(operand));
  return expr = &storage;
}

SizeExpr berth::operator+(SizeExpr a, SizeExpr b) {
  return a.context().make<arith::AddIOp>(a, b);
}

SizeExpr berth::operator-(SizeExpr a, SizeExpr b) {
  return a.context().make<arith::SubIOp>(a, b);
}

SizeExpr berth::operator*(SizeExpr a, SizeExpr b) {
  return a.context().make<arith::MulIOp>(a, b);
}

SizeExpr berth::operator*(SizeExpr a, int64_t b) {
  return a * a.context().constant(b, a.type());
}

SizeExpr berth::signedMin(SizeExpr a, SizeExpr b) {
  return a.context().make<arith::MinSIOp>(a, b);
}

SizeExpr berth::signedMax(SizeExpr a, SizeExpr b) {
  return a.context().make<arith::MaxSIOp>(a, b);
}

SizeExpr berth::roundUp(SizeExpr size, int64_t alignment) {
  assert(llvm::isPowerOf2_64(alignment) && "expected a power of two");
  SizeContext &context = size.context();
  SizeExpr padded = size + context.constant(alignment - 1, size.type());
  return context.make<arith::AndIOp>(padded,
                                     context.constant(-alignment, size.type()));
}
