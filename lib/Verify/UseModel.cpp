#include "Verify/UseModel.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth::verify;

bool berth::verify::isArena(Value value) {
  return isa<MemRefType>(value.getType()) && marks::arena.isOn(value);
}

bool berth::verify::hasOffsetBase(Value view) {
  Operation *op = view.getDefiningOp();
  return op && isa<ViewLikeOpInterface>(op) &&
         (isa<memref::ViewOp>(op) ||
          !isa<memref::MemRefDialect>(op->getDialect()));
}

std::pair<Value, Value> berth::verify::viewEndsOf(Operation *op) {
  if (auto view = dyn_cast_if_present<ViewLikeOpInterface>(op))
    return {view.getViewSource(), view.getViewDest()};
  if (auto transpose = dyn_cast_if_present<memref::TransposeOp>(op))
    return {transpose.getIn(), transpose.getResult()};
  return {};
}

static Type elementOf(Value memref) {
  return cast<BaseMemRefType>(memref.getType()).getElementType();
}

/// Whether `op` may store the memref `value` in a memref of memrefs.
static bool isPutInTable(Value value, Operation *op) {
  return llvm::any_of(op->getOperands(), [&](Value table) {
    return isMemRef(table) && elementOf(table) == value.getType();
  });
}

static bool overwritesOperand(linalg::LinalgOp op, OpOperand &operand) {
  if (!op.isDpsInit(&operand) || op.payloadUsesValueFromOperand(&operand))
    return false;
  // Each element is written if each dimension has a loop of its own, and the
  // remaining loops run at all.
  AffineMap map = op.getMatchingIndexingMap(&operand);
  if (!map.isProjectedPermutation())
    return false;
  if (map.isPermutation())
    return true;
  for (auto [loop, range] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!map.isFunctionOfDim(loop) && range <= 0)
      return false;
  return true;
}

/// Fills in `use` from the memory effects that the op declares.
static void readEffects(OpOperand &operand, OperandUse &use) {
  Operation *op = operand.getOwner();
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op)) {
    use.overwrites = overwritesOperand(linalgOp, operand);
    use.reads = !use.overwrites;
    return;
  }
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op)) {
    unsigned number = operand.getOperandNumber();
    use.escapes = number < dealloc.getMemrefs().size() &&
                  !matchPattern(dealloc.getConditions()[number], m_Zero());
    return;
  }
  auto declared = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declared) {
    use.reads = true;
    return;
  }
  SmallVector<MemoryEffects::EffectInstance> effects;
  declared.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    if (effect.getValue() && effect.getValue() != operand.get())
      continue;
    bool named = bool(effect.getValue());
    bool frees = named && isa<MemoryEffects::Free>(effect.getEffect());
    // An op that frees and has results, as a reallocation does, may keep it.
    if (frees && op->getNumResults())
      use.escapes = true;
    else if (frees)
      use.frees = true;
    else if (named && isa<MemoryEffects::Write>(effect.getEffect()) &&
             effect.getEffectOnFullRegion() &&
             !isa<linalg::LinalgDialect>(op->getDialect()))
      use.overwrites = true;
    else
      use.reads = true;
  }
}

static bool mayHoldPointer(Type type) {
  auto stopAtPointer = [](Type part) {
    StringRef name = part.getAbstractType().getName();
    return WalkResult(success(part.isIntOrIndexOrFloat() ||
                              isa<VectorType, ComplexType>(part) ||
                              name == "llvm.struct" || name == "llvm.array"));
  };
  return !isHandle(type) && !isa<VectorType>(type) &&
         type.walk(stopAtPointer).wasInterrupted();
}

/// Returns what `op` does with an `async.value` that holds the buffer.
static OperandUse useOfValue(Operation *op) {
  OperandUse use;
  StringRef name = op->getName().getStringRef();
  if (name == "async.await")
    use.views.push_back(op->getResult(0));
  else
    use.escapes = !isExecute(op) && name != "async.add_to_group";
  return use;
}

/// Adds what may come out of an op that does not say how it makes it.
static void addUnknownOutputs(Value input, Operation *op, OperandUse &use) {
  SmallVector<Value> outputs = op->getResults();
  for (Region &region : op->getRegions())
    llvm::append_range(outputs, region.getArguments());
  for (Value output : outputs) {
    Type type = output.getType();
    if (type == elementOf(input))
      continue;
    if (isMemRef(output)) {
      if (!hasEffect<MemoryEffects::Allocate>(op, output))
        use.maybeViews.push_back(output);
    } else if (isa<OpResult>(output) && mayHoldPointer(type) &&
               llvm::none_of(op->getOperands(), [&](Value other) {
                 return isMemRef(other) && elementOf(other) == type;
               })) {
      use.addresses.push_back(output);
    }
  }
}

OperandUse UseModel::useOf(OpOperand &operand) const {
  Operation *op = operand.getOwner();
  Value value = operand.get();
  if (!isMemRef(value))
    return useOfValue(op);
  OperandUse use;
  use.isKeptOutside = marks::lifetimeEnd.isOn(op);
  if (isa<CallOpInterface>(op)) {
    readCall(operand, use);
    return use;
  }
  if (isa<BranchOpInterface>(op) || ControlFlow::isOrdered(op) ||
      (isTerminator(op) && isExecute(op->getParentOp())) ||
      (isa<RegionBranchTerminatorOpInterface>(op) &&
       ControlFlow::isOrdered(op->getParentOp())))
    return use;
  if (isTerminator(op)) {
    Operation *parent = op->getParentOp();
    use.reads = true;
    if (!isa<FunctionOpInterface>(parent) || op->getNumSuccessors())
      use.escapes = true;
    return use;
  }

  readEffects(operand, use);
  use.escapes |= isPutInTable(value, op);
  if (auto [source, view] = viewEndsOf(op); view) {
    if (source != value)
      return use;
    if (isMemRef(view))
      use.views.push_back(view);
    else
      use.addresses.push_back(view);
  } else if (isa<memref::DistinctObjectsOp>(op)) {
    use.views.push_back(op->getResult(operand.getOperandNumber()));
  } else if (isa<SelectLikeOpInterface>(op)) {
    use.maybeViews.push_back(op->getResult(0));
  } else if (isa<memref::ExtractAlignedPointerAsIndexOp>(op)) {
    use.addresses.push_back(op->getResult(0));
  } else if (auto start = dyn_cast<memref::DmaStartOp>(op)) {
    if (start.getTagMemRef() != value)
      use.addresses.push_back(start.getTagMemRef());
  } else if (auto start = dyn_cast<affine::AffineDmaStartOp>(op)) {
    if (start.getTagMemRef() != value)
      use.addresses.push_back(start.getTagMemRef());
  } else {
    addUnknownOutputs(value, op, use);
  }
  return use;
}

SetVector<Value> UseModel::follow(ValueRange start, const ControlFlow &control,
                                  function_ref<bool(Value)> goesOn) const {
  SetVector<Value> found(start.begin(), start.end());
  for (size_t i = 0; i < found.size(); ++i) {
    Value value = found[i];
    if (goesOn && !goesOn(value))
      continue;
    for (OpOperand &operand : value.getUses()) {
      OperandUse use = useOf(operand);
      found.insert_range(use.views);
      found.insert_range(use.maybeViews);
      Operation *op = operand.getOwner();
      if (isTerminator(op) || ControlFlow::isOrdered(op) || isExecute(op))
        for (const ControlEdge &edge : control.edgesFrom(op))
          for (auto [from, to] : edge.passed)
            if (from == value && (isMemRef(to) || isExecute(op->getParentOp())))
              found.insert(to);
    }
  }
  return found;
}
