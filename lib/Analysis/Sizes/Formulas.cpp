#include "Analysis/Sizes/Formulas.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

using namespace mlir;
using namespace berth;

/// Large enough that a dynamic dimension counts, and a multiple of most tiles.
constexpr int64_t typicalSize = 64;

Formulas::Formulas(FunctionOpInterface function)
    : builder(OpBuilder::atBlockBegin(&function.front())),
      location(function.getLoc()),
      end(UnrealizedConversionCastOp::create(builder, location, TypeRange(),
                                             ValueRange())) {
  builder.setInsertionPoint(end);
}

void Formulas::release() {
  if (!end)
    return;
  std::exchange(end, nullptr)->erase();
  for (Operation *op : llvm::reverse(made))
    if (op->use_empty())
      op->erase();
}

Value Formulas::constant(int64_t number, Type type) {
  type = type ? type : builder.getIndexType();
  APInt bits(ConstantIntRanges::getStorageBitwidth(type), number,
             /*isSigned=*/true,
             /*implicitTrunc=*/true);
  return make<arith::ConstantOp>(builder.getIntegerAttr(type, bits));
}

Value Formulas::dimension(Value argument, int64_t index) {
  return make<memref::DimOp>(argument, constant(index));
}

Value Formulas::like(Operation *op, ValueRange operands) {
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  // A promise holds only where the op runs, and a formula runs on entry.
  if (isa<arith::ArithIntegerOverflowFlagsInterface>(copy))
    copy->setAttr("overflowFlags",
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::none));
  copy->removeAttr("isExact");
  return intern(copy);
}

Value Formulas::roundUp(Value number, int64_t alignment) {
  return make<arith::AndIOp>(
      make<arith::AddIOp>(number, constant(alignment - 1)),
      constant(-alignment));
}

Value Formulas::intern(Operation *op) {
  SmallVector<OpFoldResult> folded;
  // A fold in place, as of a constant to the right, may allow another.
  while (!isa<arith::ConstantOp>(op) && succeeded(op->fold(folded)) &&
         folded.empty())
    ;
  if (!folded.empty()) {
    auto number =
        dyn_cast_if_present<IntegerAttr>(dyn_cast<Attribute>(folded[0]));
    auto value = dyn_cast<Value>(folded[0]);
    if (number || value) {
      op->erase();
      return value ? value : make<arith::ConstantOp>(number);
    }
  }

  Value result = op->getResult(0);
  std::vector<const void *> key = {op->getName().getAsOpaquePointer(),
                                   op->getAttrDictionary().getAsOpaquePointer(),
                                   result.getType().getAsOpaquePointer()};
  for (Value operand : op->getOperands())
    key.push_back(operand.getAsOpaquePointer());
  auto [entry, isNew] = interned.try_emplace(std::move(key), result);
  if (isNew) {
    made.push_back(op);
    evaluate(op);
  } else {
    op->erase();
  }
  return entry->second;
}

void Formulas::evaluate(Operation *op) {
  auto inferring = dyn_cast<InferIntRangeInterface>(op);
  if (!inferring || isa<memref::DimOp>(op))
    return;
  SmallVector<IntegerValueRange> operands;
  for (Value operand : op->getOperands())
    operands.emplace_back(ConstantIntRanges::constant(
        APInt(ConstantIntRanges::getStorageBitwidth(operand.getType()),
              typical(operand),
              /*isSigned=*/true, /*implicitTrunc=*/true)));
  inferring.inferResultRangesFromOptional(
      operands, [&](Value result, const IntegerValueRange &range) {
        if (range.isUninitialized())
          return;
        if (std::optional<APInt> number = range.getValue().getConstantValue())
          typicals[result] = number->trySExtValue().value_or(typicalSize);
      });
}

int64_t Formulas::typical(Value formula) const {
  return typicals.lookup_or(formula, typicalSize);
}

SmallVector<Operation *> Formulas::opsOf(Value formula) {
  SetVector<Operation *> needed;
  if (Operation *op = formula.getDefiningOp())
    needed.insert(op);
  for (size_t i = 0; i < needed.size(); ++i)
    for (Value operand : needed[i]->getOperands())
      if (Operation *op = operand.getDefiningOp())
        needed.insert(op);
  SmallVector<Operation *> ops = needed.takeVector();
  llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
  return ops;
}

Formula::Formula(Value formula) {
  Block *entry = formula.getParentBlock();
  IRMapping mapping;
  for (BlockArgument argument : entry->getArguments())
    mapping.map(argument,
                block->addArgument(argument.getType(), argument.getLoc()));
  for (Operation *op : Formulas::opsOf(formula))
    block->push_back(op->clone(mapping));
  result = mapping.lookup(formula);
}

Value Formula::write(OpBuilder &builder, ValueRange arguments,
                     Formulas *owner) const {
  IRMapping mapping;
  mapping.map(block->getArguments(), arguments);
  for (Operation &op : *block) {
    Operation *copy = builder.clone(op, mapping);
    if (owner)
      owner->adopt(copy);
  }
  return mapping.lookup(result);
}
