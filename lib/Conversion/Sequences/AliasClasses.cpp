#include "Conversion/Sequences/AliasClasses.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

static SmallVector<Value> containersIn(const FlowGraph &graph) {
  SmallVector<Value> containers;
  auto add = [&](ValueRange values) {
    llvm::copy_if(values, std::back_inserter(containers), isContainer);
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
  return containers;
}

/// The first container operand of an op of the dialect, or else its result.
static Value containerOf(Operation *op) {
  for (Value operand : op->getOperands())
    if (isContainer(operand))
      return operand;
  return op->getResult(0);
}

/// The op from which `container`, which no branch passes, comes unseen; if any.
static Operation *unseenSourceOf(Value container) {
  Operation *op = container.getDefiningOp();
  if (!op)
    return container.getParentBlock()->getParentOp();
  if (!isSequenceOp(op))
    return op;
  if (auto from = dyn_cast<FromTableOp>(op); from && from.getAdopt())
    return from.getTable().getDefiningOp();
  return nullptr;
}

std::vector<ContainerClass>
sequence::findAliasClasses(const FlowGraph &graph,
                           const ElementDecisions &elements) {
  // A container stands for its table, and a memref for its element block.
  llvm::EquivalenceClasses<Value> equivalence;
  SmallVector<std::pair<Operation *, Value>> members;
  DenseMap<Value, SmallVector<Value, 2>> incoming;
  DenseSet<OpOperand *> forwarded;
  for (Operation *op : graph.ops()) {
    for (const Edge &edge : graph.edgesFrom(op)) {
      for (auto [operand, input] : edge.forwarded) {
        if (!isContainer(input))
          continue;
        equivalence.unionSets(operand->get(), input);
        incoming[input].push_back(operand->get());
        forwarded.insert(operand);
      }
    }
    if (const auto *allocation = elements.allocations.find(op);
        allocation != elements.allocations.end()) {
      members.emplace_back(op, op->getResult(0));
      if (AtOp original = allocation->second.original)
        equivalence.unionSets(original, op->getResult(0));
    }
    if (!isSequenceOp(op))
      continue;
    Value container = containerOf(op);
    members.emplace_back(op, container);
    if (isa<InsertOp, EraseOp, AtOp>(op))
      equivalence.unionSets(container, op->getResult(0));
    if (ElementSource source = elements.sources.lookup(op);
        source.kind == ElementSource::Kind::Shared)
      equivalence.unionSets(container, source.buffer);
  }

  llvm::MapVector<Value, ContainerClass> classes;
  auto classOf = [&](Value value) -> ContainerClass & {
    return classes[equivalence.getOrInsertLeaderValue(value)];
  };
  for (Value container : containersIn(graph)) {
    ContainerClass &aliasClass = classOf(container);
    aliasClass.containers.push_back(container);
    if (auto entry = incoming.find(container); entry != incoming.end())
      aliasClass.incoming[container] = entry->second;
    else if (!aliasClass.escapesAt)
      aliasClass.escapesAt = unseenSourceOf(container);
    for (OpOperand &use : container.getUses())
      if (!aliasClass.escapesAt && !isSequenceOp(use.getOwner()) &&
          !forwarded.contains(&use))
        aliasClass.escapesAt = use.getOwner();
  }
  for (auto [op, value] : members)
    classOf(value).ops.push_back(op);

  std::vector<ContainerClass> all;
  for (ContainerClass &aliasClass : llvm::make_second_range(classes))
    all.push_back(std::move(aliasClass));
  return all;
}
