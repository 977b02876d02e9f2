#include "Transforms/AffineStaging/NestReader.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Transforms/AffineStaging/NestExprReader.h"
#include "Transforms/AffineStaging/TripEstimates.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// Why DMA cannot move the elements of an array; empty if it can.
static StringRef obstacleInType(MemRefType type, bool hasElementSize) {
  if (type.getMemorySpace())
    return "it is not in the default memory space";
  if (!type.isStrided())
    return "its layout is not strided";
  if (!hasElementSize ||
      !isa<IntegerType, IndexType, FloatType, ComplexType, VectorType>(
          type.getElementType()))
    return "its elements are not plain data";
  return "";
}

namespace {
class NestReader {
public:
  NestReader(NestModel &model, NormalizedClone &clone,
             SymbolTableCollection &symbols)
      : model(model), clone(clone), symbols(symbols),
        layout(DataLayout::closest(clone.body().getParentOp())) {}

  void read() {
    clone.body().walk<WalkOrder::PreOrder>([&](Operation *op) {
      model.points.try_emplace(op, model.points.size() + 1);
    });
    model.nodes = readBlock(clone.body(), /*conditionPoint=*/0);
    model.variables.resize(exprs.values().size());
    for (auto [variable, value] : llvm::zip(model.variables, exprs.values())) {
      variable.value = value;
      variable.point = model.pointOf(value);
    }
  }

private:
  /// Whether `op` may run in any order with the loads and stores.
  bool commutesWithAccesses(Operation *op) {
    if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
          op, call.getCalleeAttr());
      return callee && !callee.isExternal() &&
             llvm::all_of(callee.getOps(), [](Operation &inner) {
               return isMemoryEffectFree(&inner);
             });
    }
    return isa<cf::AssertOp>(op) || isMemoryEffectFree(op);
  }

  std::vector<NestNode> readBlock(Block &block, unsigned conditionPoint) {
    std::vector<NestNode> nodes;
    for (Operation &op : block.without_terminator())
      if (!commutesWithAccesses(&op))
        nodes.push_back(readNode(&op, conditionPoint));
    return nodes;
  }

  NestNode readNode(Operation *op, unsigned conditionPoint) {
    NestNode node;
    node.op = op;
    node.point = model.points.at(op);
    node.depth = openLoops.size();
    node.firstAccess = model.accesses.size();
    if (auto load = dyn_cast<memref::LoadOp>(op)) {
      addAccess(node, load.getMemRef(), load.getIndices(), conditionPoint);
    } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
      addAccess(node, store.getMemRef(), store.getIndices(), conditionPoint);
    } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
      node.loop = addLoop(loop);
      node.hasLoop = true;
      openLoops.push_back(*node.loop);
      node.blocks.push_back(readBlock(*loop.getBody(), conditionPoint));
      openLoops.pop_back();
    } else if (isa<scf::IfOp>(op)) {
      for (Region &region : op->getRegions())
        for (Block &branch : region)
          node.blocks.push_back(readBlock(branch, node.point));
    } else {
      node.barrier = op;
    }
    node.endAccess = model.accesses.size();
    for (const std::vector<NestNode> &block : node.blocks) {
      for (const NestNode &child : block) {
        node.hasLoop |= child.hasLoop;
        if (!node.barrier)
          node.barrier = child.barrier;
      }
    }
    return node;
  }

  VariableId addLoop(scf::ForOp loop) {
    NestVariable variable;
    variable.loop = loop;
    variable.depth = openLoops.size();
    if (loop.getStep().getType().isIndex() && !loop.getUnsignedCmp()) {
      variable.range = exprs.readRange(loop);
      variable.hasUnitStep = isOneInteger(loop.getStep());
    }
    // The bounds were read first, so the range uses only lower variables.
    VariableId id = exprs.variableOf(loop.getInductionVar());
    assert(id + 1 == exprs.values().size() && "a loop is met before its uses");
    model.variables.resize(id + 1);
    model.variables[id] = std::move(variable);
    return id;
  }

  void addAccess(const NestNode &node, Value memref, ValueRange indices,
                 unsigned conditionPoint) {
    auto [entry, isNew] = arrayIndices.try_emplace(memref, model.arrays.size());
    if (isNew)
      model.arrays.push_back(describeArray(memref));
    NestArray &array = model.arrays[entry->second];
    array.accesses.push_back(model.accesses.size());
    ArrayAccess &access = model.accesses.emplace_back();
    access.op = node.op;
    access.point = node.point;
    access.array = entry->second;
    access.isWrite = isa<memref::StoreOp>(node.op);
    access.loops = openLoops;
    access.conditionPoint = conditionPoint;
    for (Value index : indices)
      access.subscripts.push_back(exprs.read(index));
    array.isWritten |= access.isWrite;
  }

  /// Whether `memref` is allocated in the block of the nests, and used only by
  /// their loads and stores.
  bool isPrivate(Value memref) {
    if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
            memref.getDefiningOp()) ||
        memref.getParentBlock() != clone.body().getParentOp()->getBlock())
      return false;
    return llvm::all_of(memref.getUsers(), [&](Operation *user) {
      if (!model.points.contains(user))
        return clone.containsInCloneOrNests(user);
      auto store = dyn_cast<memref::StoreOp>(user);
      return store ? store.getValue() != memref : isa<memref::LoadOp>(user);
    });
  }

  NestArray describeArray(Value memref) {
    NestArray array;
    array.memref = memref;
    array.type = cast<MemRefType>(memref.getType());
    array.point = model.pointOf(memref);
    std::optional<ElementLayout> element =
        elementLayout(array.type.getElementType(), layout);
    if (element)
      array.elementBytes = std::max<int64_t>(element->stride, 1);
    array.obstacle = obstacleInType(array.type, element.has_value());
    array.isPrivate = isPrivate(memref);
    return array;
  }

  NestModel &model;
  NormalizedClone &clone;
  SymbolTableCollection &symbols;
  DataLayout layout;
  NestExprReader exprs;
  DenseMap<Value, unsigned> arrayIndices;
  /// The loops around the op that is being read.
  SmallVector<VariableId> openLoops;
};
} // namespace

/// The dimension that `value` is the size of, or else `value` itself.
static ValueOrDim asValueOrDim(Value value) {
  auto dim = value.getDefiningOp<memref::DimOp>();
  if (dim && dim.getConstantIndex())
    return {dim.getSource(), *dim.getConstantIndex()};
  return value;
}

NestModel staging::readNestModel(NormalizedClone &clone,
                                 const SizeMaxima &maxima,
                                 SymbolTableCollection &symbols) {
  NestModel model;
  model.target = targetOf(clone.body().getParentOp());
  NestReader(model, clone, symbols).read();
  for (NestVariable &variable : model.variables)
    if (auto maximum = maxima.find(asValueOrDim(variable.value));
        maximum != maxima.end())
      variable.range.upper.push_back(maximum->second);
  for (NestArray &array : model.arrays)
    for (auto [dimension, size] : llvm::enumerate(array.type.getShape()))
      array.maxShape.push_back(
          maxima.lookup_or(ValueOrDim(array.memref, int64_t(dimension)), size));
  estimateTripCounts(model);
  return model;
}
