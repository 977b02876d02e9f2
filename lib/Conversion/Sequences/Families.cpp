#include "Conversion/Sequences/Families.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

static SmallVector<Value> rowsOf(const FlowGraph &graph) {
  SmallVector<Value> rows;
  auto add = [&](ValueRange values) {
    llvm::copy_if(values, std::back_inserter(rows), isRow);
  };
  auto addArguments = [&](Operation *op) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        add(block.getArguments());
  };
  addArguments(graph.function());
  for (Operation *op : graph.ops()) {
    add(op->getResults());
    addArguments(op);
  }
  return rows;
}

static void keepOnHeap(Family &family, Operation *cause) {
  if (family.cause)
    return;
  family.cause = cause;
  bool isCall =
      isa<CallOpInterface, FunctionOpInterface, func::ReturnOp>(cause);
  family.reason = isCall ? "it passes through a call that cannot be inlined"
                         : "it passes through an op that may run in parallel";
  family.wayOut =
      isCall ? "keep it within one function" : "keep it out of that op";
}

std::vector<Family> sequence::findFamilies(const FlowGraph &graph,
                                           const Elements &elements) {
  // A row stands for itself, and a memref for its box.
  llvm::EquivalenceClasses<Value> classes;
  SmallVector<std::pair<Operation *, Value>> members;
  DenseMap<Value, SmallVector<Value, 2>> incoming;
  DenseSet<OpOperand *> forwarded;
  for (Operation *op : graph.ops()) {
    for (const Edge &edge : graph.edgesFrom(op)) {
      for (auto [operand, input] : edge.forwarded) {
        if (!isRow(input))
          continue;
        classes.unionSets(operand->get(), input);
        incoming[input].push_back(operand->get());
        forwarded.insert(operand);
      }
    }
    if (const auto *birth = elements.births.find(op);
        birth != elements.births.end()) {
      members.emplace_back(op, op->getResult(0));
      if (AtOp original = birth->second.original)
        classes.unionSets(original, op->getResult(0));
    }
    if (!isSequenceOp(op))
      continue;
    const auto *operand = llvm::find_if(
        op->getOpOperands(), [](OpOperand &use) { return isRow(use.get()); });
    Value row = operand == op->getOpOperands().end() ? Value(op->getResult(0))
                                                     : operand->get();
    members.emplace_back(op, row);
    if (isa<InsertOp, EraseOp, AtOp>(op))
      classes.unionSets(row, op->getResult(0));
    if (Source source = elements.sources.lookup(op);
        source.kind == Source::Kind::Shared)
      classes.unionSets(row, source.buffer);
  }

  llvm::MapVector<Value, Family> families;
  auto familyOf = [&](Value value) -> Family & {
    return families[classes.getOrInsertLeaderValue(value)];
  };
  for (Value row : rowsOf(graph)) {
    Family &family = familyOf(row);
    family.rows.push_back(row);
    Operation *maker = row.getDefiningOp();
    if (auto entry = incoming.find(row); entry != incoming.end())
      family.incoming[row] = entry->second;
    else if (!maker)
      keepOnHeap(family, row.getParentBlock()->getParentOp());
    else if (!isSequenceOp(maker))
      keepOnHeap(family, maker);
    else if (auto from = dyn_cast<FromTableOp>(maker); from && from.getAdopt())
      keepOnHeap(family, from.getTable().getDefiningOp());
    for (OpOperand &use : row.getUses())
      if (!isSequenceOp(use.getOwner()) && !forwarded.contains(&use))
        keepOnHeap(family, use.getOwner());
  }
  for (auto [op, value] : members)
    familyOf(value).ops.push_back(op);

  std::vector<Family> all;
  for (Family &family : llvm::make_second_range(families))
    all.push_back(std::move(family));
  return all;
}
