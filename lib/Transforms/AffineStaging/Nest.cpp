#include "Transforms/AffineStaging/Nest.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Transforms/AffineStaging/Indices.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

/// Of a loop that neither its bounds nor its arrays tell anything about.
constexpr double usualTrips = 1024;

namespace {
class NestReader {
public:
  NestReader(Nest &nest, Draft &draft, SymbolTableCollection &symbols)
      : nest(nest), draft(draft), symbols(symbols),
        layout(DataLayout::closest(draft.body().getParentOp())) {}

  void run() {
    draft.body().walk<WalkOrder::PreOrder>([&](Operation *op) {
      nest.positions.try_emplace(op, nest.positions.size() + 1);
    });
    nest.nodes = read(draft.body(), 0);
    nest.variables.resize(reader.values().size());
    for (auto [info, value] : llvm::zip(nest.variables, reader.values())) {
      info.value = value;
      info.position = positionOf(value);
    }
  }

private:
  unsigned positionOf(Value value) const {
    Operation *op = value.getDefiningOp();
    return nest.positions.lookup(op ? op
                                    : value.getParentBlock()->getParentOp());
  }

  /// Whether it may run in any order with the accesses.
  bool leavesMemoryAlone(Operation *op) {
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

  std::vector<Node> read(Block &block, unsigned condition) {
    std::vector<Node> nodes;
    for (Operation &op : block.without_terminator()) {
      if (leavesMemoryAlone(&op))
        continue;
      Node &node = nodes.emplace_back();
      node.op = &op;
      node.position = nest.positions.at(&op);
      node.depth = loops.size();
      node.firstAccess = nest.accesses.size();
      if (auto load = dyn_cast<memref::LoadOp>(op)) {
        addAccess(node, load.getMemRef(), load.getIndices(), condition);
      } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
        addAccess(node, store.getMemRef(), store.getIndices(), condition);
      } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
        node.loop = loops.emplace_back(addLoop(loop));
        node.hasLoop = true;
        node.blocks.push_back(read(*loop.getBody(), condition));
        loops.pop_back();
      } else if (isa<scf::IfOp>(op)) {
        for (Region &region : op.getRegions())
          for (Block &branch : region)
            node.blocks.push_back(read(branch, node.position));
      } else {
        node.barrier = &op;
      }
      node.endAccess = nest.accesses.size();
      for (const std::vector<Node> &inner : node.blocks) {
        for (const Node &child : inner) {
          node.hasLoop |= child.hasLoop;
          node.barrier = node.barrier ? node.barrier : child.barrier;
        }
      }
    }
    return nodes;
  }

  Variable addLoop(scf::ForOp loop) {
    VariableInfo info;
    info.loop = loop;
    if (loop.getStep().getType().isIndex() && !loop.getUnsignedCmp()) {
      info.range = reader.rangeOf(loop);
      info.isDense = isOneInteger(loop.getStep());
    }
    // After those of its bounds, so that a range uses only lower variables.
    Variable variable = reader.variableOf(loop.getInductionVar());
    nest.variables.resize(variable + 1);
    nest.variables[variable] = std::move(info);
    return variable;
  }

  void addAccess(const Node &node, Value memref, ValueRange indices,
                 unsigned condition) {
    auto [entry, isNew] = arrays.try_emplace(memref, nest.arrays.size());
    if (isNew)
      nest.arrays.push_back(describe(memref));
    Array &array = nest.arrays[entry->second];
    array.accesses.push_back(nest.accesses.size());
    Access &access = nest.accesses.emplace_back();
    access.op = node.op;
    access.position = node.position;
    access.array = entry->second;
    access.isWrite = isa<memref::StoreOp>(node.op);
    access.loops = loops;
    access.condition = condition;
    for (Value index : indices)
      access.subscripts.push_back(reader.read(index));
    array.isWritten |= access.isWrite;
  }

  Array describe(Value memref) {
    Array array;
    array.memref = memref;
    array.type = cast<MemRefType>(memref.getType());
    array.position = positionOf(memref);
    Type element = array.type.getElementType();
    std::optional<ElementLayout> bytes = elementLayout(element, layout);
    if (bytes)
      array.elementBytes = std::max<int64_t>(bytes->stride, 1);
    if (array.type.getMemorySpace())
      array.obstacle = "it is not in the default memory space";
    else if (!array.type.isStrided())
      array.obstacle = "its layout is not strided";
    else if (!bytes ||
             !isa<IntegerType, IndexType, FloatType, ComplexType, VectorType>(
                 element))
      array.obstacle = "its elements are not plain data";

    array.isPrivate =
        isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
            memref.getDefiningOp()) &&
        memref.getParentBlock() == draft.body().getParentOp()->getBlock() &&
        llvm::all_of(memref.getUsers(), [&](Operation *user) {
          return nest.positions.contains(user)
                     ? isa<memref::LoadOp>(user) ||
                           (isa<memref::StoreOp>(user) &&
                            user->getOperand(0) != memref)
                     : draft.covers(user);
        });
    return array;
  }

  Nest &nest;
  Draft &draft;
  SymbolTableCollection &symbols;
  DataLayout layout;
  FormReader reader;
  DenseMap<Value, unsigned> arrays;
  SmallVector<Variable> loops;
};
} // namespace

/// As many as keep the subscripts within their arrays.
static double tripsByArrays(const Nest &nest, Variable loop) {
  std::optional<double> trips;
  for (const Access &access : nest.accesses)
    for (auto [subscript, size] : llvm::zip(
             access.subscripts, nest.arrays[access.array].type.getShape()))
      if (int64_t factor = subscript.factorOf(loop);
          factor && ShapedType::isStatic(size))
        trips = std::min(trips.value_or(HUGE_VAL),
                         double(size) / double(std::abs(factor)));
  return std::max(1.0, trips.value_or(usualTrips));
}

/// Takes each loop to be halfway through, and each unknown bound to be what the
/// arrays suggest.
static void guess(Nest &nest, Variable loop) {
  VariableInfo &info = nest.variables[loop];
  auto evaluate = [&](const Form &form, double wanted) {
    double sum = form.constant();
    for (auto [variable, factor] : form.terms())
      sum += double(factor) * nest.variables[variable].typical.value_or(0);
    for (auto [variable, factor] : form.terms()) {
      VariableInfo &symbol = nest.variables[variable];
      if (symbol.typical)
        continue;
      symbol.typical = (wanted - sum) / double(factor);
      for (const Form &ceiling : symbol.range.highs)
        symbol.typical = std::min<double>(*symbol.typical, ceiling.constant());
      sum += double(factor) * *symbol.typical;
    }
    return sum;
  };
  double low = info.range.lows.empty() ? 0 : -HUGE_VAL;
  for (const Form &form : info.range.lows)
    low = std::max(low, evaluate(form, 0));
  double wanted = low + tripsByArrays(nest, loop) - 1;
  double high = info.range.highs.empty() ? wanted : HUGE_VAL;
  for (const Form &form : info.range.highs)
    high = std::min(high, evaluate(form, wanted));
  info.typical = (low + high) / 2;
  info.trips = std::max(1.0, high - low + 1);
}

Nest::Nest(Draft &draft, const Ceilings &ceilings,
           SymbolTableCollection &symbols) {
  NestReader(*this, draft, symbols).run();
  for (VariableInfo &info : variables) {
    std::pair<Value, int64_t> quantity(info.value, -1);
    if (auto dim = info.value.getDefiningOp<memref::DimOp>();
        dim && dim.getConstantIndex())
      quantity = {dim.getSource(), *dim.getConstantIndex()};
    if (auto ceiling = ceilings.find(quantity); ceiling != ceilings.end())
      info.range.highs.push_back(ceiling->second);
  }
  for (Variable variable = 0; variable < variables.size(); ++variable)
    if (variables[variable].loop)
      guess(*this, variable);
}

std::string Nest::obstacleAround(ArrayRef<Node> around) const {
  for (const Node &node : around)
    if (node.barrier)
      return ("what a '" + node.barrier->getName().getStringRef() +
              "' in its loop does to memory is not followed")
          .str();
  auto inside = llvm::seq(around.front().firstAccess, around.back().endAccess);
  llvm::SmallDenseSet<unsigned> used;
  for (unsigned access : inside) {
    if (arrayOf(access).position >= around.front().position)
      return "its loop makes a memref that it accesses";
    used.insert(accesses[access].array);
  }
  for (unsigned access : inside)
    if (accesses[access].isWrite)
      for (unsigned other : arrayOf(access).tangled)
        if (used.contains(other))
          return "its loop writes elements that it may also reach in another "
                 "way";
  return "";
}
