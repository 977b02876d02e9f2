#include "Transforms/BufferOpt/Shapes.h"

#include "Analysis/Access.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

/// How far arithmetic is followed.
constexpr int maxDepth = 6;

Shapes::Shapes(const Ledger &ledger) : ledger(ledger) {
  for (Value value : ledger.pointsTo.values()) {
    auto type = dyn_cast<MemRefType>(value.getType());
    for (int64_t i = 0; type && i < type.getRank(); ++i)
      if (type.isDynamicDim(i))
        if (std::optional<Size> size = trace(value, i))
          traced[{value, i}] = *size;
  }
}

Shapes::Size Shapes::of(OpFoldResult size) const {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return {Value(), *constant};
  auto value = cast<Value>(size);
  if (auto dim = value.getDefiningOp<memref::DimOp>()) {
    auto type = dyn_cast<MemRefType>(dim.getSource().getType());
    int64_t index = dim.getConstantIndex().value_or(-1);
    if (type && index >= 0 && index < type.getRank())
      return of(dim.getSource(), index);
  }
  return {value};
}

Shapes::Size Shapes::of(Value memref, int64_t dimension) const {
  auto type = cast<MemRefType>(memref.getType());
  if (!type.isDynamicDim(dimension))
    return {Value(), type.getDimSize(dimension)};
  return traced.lookup_or({memref, dimension}, Size{memref, dimension});
}

std::optional<Shapes::Size> Shapes::trace(Value memref,
                                          int64_t dimension) const {
  auto type = cast<MemRefType>(memref.getType());
  Operation *op = memref.getDefiningOp();
  if (!op || op->getNumRegions())
    return traceCarried(memref, dimension);
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return of(op->getOperand(type.getDynamicDimIndex(dimension)));
  if (auto subview = dyn_cast<memref::SubViewOp>(op))
    return of(subview.getSizes()[type.getDynamicDimIndex(dimension)]);
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    return of(getMixedValues(expand.getStaticOutputShape(),
                             expand.getOutputShape(),
                             op->getContext())[dimension]);
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    SmallVector<int64_t> group = llvm::filter_to_vector(
        collapse.getReassociationIndices()[dimension],
        [&](int64_t i) { return collapse.getSrcType().getDimSize(i) != 1; });
    if (group.size() == 1)
      return of(collapse.getSrc(), group.front());
  }
  if (isa<memref::CastOp>(op) && isa<MemRefType>(op->getOperand(0).getType()))
    return of(op->getOperand(0), dimension);
  return traceCall(cast<OpResult>(memref), dimension);
}

/// Only a size that is the same throughout the call survives an edge.
std::optional<Shapes::Size> Shapes::traceCarried(Value memref,
                                                 int64_t dimension) const {
  constexpr size_t maxSteps = 32;
  if (ledger.pointsTo.isSource(memref))
    return std::nullopt;
  std::optional<Size> common;
  llvm::SmallSetVector<Value, 8> values;
  values.insert(memref);
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    ArrayRef<Flow> flows = ledger.pointsTo.flowsInto(value);
    if (i == maxSteps || value.getType() != memref.getType())
      return std::nullopt;
    if (!ledger.pointsTo.isSource(value) && !flows.empty() && flows[0].edge) {
      for (const Flow &flow : flows)
        values.insert(flow.from);
      continue;
    }
    Size size = of(value, dimension);
    if (value.getDefiningOp<memref::AllocOp>())
      size = *trace(value, dimension);
    if (size == Size{memref, dimension})
      continue;
    if ((common && *common != size) ||
        (size.value &&
         size.value.getParentBlock() != &ledger.graph.function().front()))
      return std::nullopt;
    common = size;
  }
  return common;
}

std::optional<Shapes::Size> Shapes::traceCall(OpResult result,
                                              int64_t dimension) const {
  Operation *call = result.getOwner();
  const Callee *callee = ledger.calleeAt(call);
  memref::AllocOp alloc =
      callee ? callee->results[result.getResultNumber()] : nullptr;
  if (!alloc || alloc.getType() != result.getType())
    return std::nullopt;
  // Nothing of the callee has been traced, so this is one of its own values.
  Size size =
      of(alloc->getOperand(alloc.getType().getDynamicDimIndex(dimension)));
  auto argument = dyn_cast_if_present<BlockArgument>(size.value);
  if (!argument || !argument.getOwner()->isEntryBlock() ||
      !isa<FunctionOpInterface>(argument.getOwner()->getParentOp()))
    return std::nullopt;
  Value operand = call->getOperand(argument.getArgNumber());
  return isMemRef(operand) ? of(operand, size.number) : of(operand);
}

/// The op that computes `value` from other integers, if one does.
static Operation *arithmeticOf(Value value) {
  Operation *op = value ? value.getDefiningOp() : nullptr;
  return op && !isMemRef(value) && op->getNumOperands() &&
                 op->getNumResults() == 1 && !op->getNumRegions() &&
                 isMemoryEffectFree(op) &&
                 llvm::all_of(op->getOperandTypes(),
                              std::mem_fn(&Type::isIntOrIndex))
             ? op
             : nullptr;
}

bool Shapes::areEqual(Size a, Size b, int depth) const {
  if (a == b)
    return true;
  Operation *first = arithmeticOf(a.value), *second = arithmeticOf(b.value);
  if (!first || !second || !depth)
    return false;
  return OperationEquivalence::isEquivalentTo(
      first, second,
      [&](Value x, Value y) {
        return success(x.getType() == y.getType() &&
                       areEqual(of(x), of(y), depth - 1));
      },
      nullptr, OperationEquivalence::IgnoreLocations);
}

bool Shapes::areEqual(Value a, Value b) const {
  int64_t rank = cast<MemRefType>(a.getType()).getRank();
  return rank == cast<MemRefType>(b.getType()).getRank() &&
         llvm::all_of(llvm::seq(rank), [&](int64_t i) {
           return areEqual(of(a, i), of(b, i), maxDepth);
         });
}

bool Shapes::isSizeOf(OpFoldResult size, Value memref,
                      int64_t dimension) const {
  return areEqual(of(size), of(memref, dimension), maxDepth);
}

bool Shapes::followsFromArguments(Size size, int depth) const {
  if (!size.value)
    return true;
  if (auto argument = dyn_cast<BlockArgument>(size.value))
    return argument.getOwner() == &ledger.graph.function().front();
  Operation *op = arithmeticOf(size.value);
  return op && depth && llvm::all_of(op->getOperands(), [&](Value operand) {
           return followsFromArguments(of(operand), depth - 1);
         });
}

bool Shapes::followsFromArguments(Value memref) const {
  auto type = dyn_cast<MemRefType>(memref.getType());
  return type && llvm::all_of(llvm::seq(type.getRank()), [&](int64_t i) {
           return followsFromArguments(of(memref, i), maxDepth);
         });
}
