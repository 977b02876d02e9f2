#include "Analysis/ForwardAliases.h"

#include "Analysis/Access.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

void ForwardAliasAnalysis::addUse(OpOperand &use, const FunctionModel &model,
                                  ForwardAliases &aliases) const {
  Operation *op = use.getOwner();
  if (model.graph->isReturn(op))
    return aliases.results.push_back(use.getOperandNumber());
  if (const FunctionModel *callee = program.calleeOf(op)) {
    const CallSummary::Argument &may =
        callee->summary.arguments[use.getOperandNumber()];
    if (may.writes)
      aliases.writers.push_back(op);
    if (may.isKeptOrFreed() && storingCalls.contains(op))
      aliases.stores.push_back(op);
    else
      aliases.isLost |= may.isKeptOrFreed() || may.exposed;
    return;
  }

  OperandAccess access = describeAccess(use, *model.graph);
  if (access.stores) {
    aliases.stores.push_back(op);
  } else if (access.frees) {
    aliases.frees.push_back(op);
    aliases.isConfined &= isa<memref::DeallocOp>(op) &&
                          model.pointsTo->originsOf(use.get()).count() == 1;
  } else if (access.touchesBytes()) {
    // An indirect call may reach a function that keeps what it is given.
    aliases.isLost |= endsBlock(op) || isa<func::CallIndirectOp>(op);
    if (access.writes)
      aliases.writers.push_back(op);
  }
}

ForwardAliases ForwardAliasAnalysis::follow(Value memref) const {
  const FunctionModel &model = *program.modelAround(memref);
  const PointsTo &pointsTo = *model.pointsTo;
  auto isIgnored = [&](Operation *op) {
    return op && copiesContents && copiesContents(op);
  };
  ForwardAliases aliases;
  SetVector<Value> values;
  values.insert(memref);
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    aliases.isConfined &= i == 0 || model.graph->precedes(memref, value);
    for (Value next : pointsTo.flowsOutOf(value))
      if (!isIgnored(next.getDefiningOp()))
        values.insert(next);
    for (OpOperand &use : value.getUses())
      if (!isIgnored(use.getOwner()))
        addUse(use, model, aliases);
  }
  for (unsigned origin : pointsTo.originsAt(memref))
    aliases.isLost |= pointsTo.origins()[origin].addressTakenAt ||
                      pointsTo.origins()[origin].usedUnseenAt;
  aliases.isConfined &=
      !aliases.isLost && aliases.stores.empty() && aliases.results.empty();
  aliases.values = values.takeVector();
  return aliases;
}

const ForwardAliases &ForwardAliasAnalysis::aliasesOf(Value memref) {
  std::unique_ptr<ForwardAliases> &aliases = cache[memref];
  if (!aliases)
    aliases = std::make_unique<ForwardAliases>(follow(memref));
  return *aliases;
}

bool ForwardAliasAnalysis::mayChangeInCaller(Value memref) {
  SetVector<Value> returned;
  returned.insert(memref);
  for (size_t i = 0; i < returned.size(); ++i) {
    const ForwardAliases &aliases = aliasesOf(returned[i]);
    const FunctionModel &model = *program.modelAround(returned[i]);
    bool isInCaller = i != 0;
    if (isInCaller && (aliases.mayBeWritten() || !aliases.stores.empty()))
      return true;
    for (unsigned number : aliases.results) {
      if (model.referencedOtherwise)
        return true;
      for (Operation *call : model.calls) {
        if (!program.modelAround(call->getResult(number)))
          return true;
        returned.insert(call->getResult(number));
      }
    }
  }
  return false;
}

bool ForwardAliasAnalysis::isSettledAt(Value memref, Operation *op) {
  const FlowGraph &graph = *program.modelAround(memref)->graph;
  Block *home = memref.getParentBlock();
  // Whether `writer` runs before `op` and not again, or on another path.
  auto comesFirst = [&](Operation *writer) {
    for (; writer != home->getParentOp(); writer = writer->getParentOp()) {
      Block *block = writer->getBlock();
      Operation *peer = block->findAncestorOpInBlock(*op);
      if (!peer && block == home)
        return true;
      if (peer)
        return writer->isBeforeInBlock(peer) &&
               (block == home || !graph.mayRepeat(writer, home->getParent()));
    }
    return false;
  };
  const ForwardAliases &aliases = aliasesOf(memref);
  if (aliases.isLost)
    return false;
  // A value that outlives the memref may carry it round a loop to any writer.
  auto isInScope = [&](Value value) {
    return value == memref || graph.precedes(memref, value);
  };
  return aliases.writers.empty() || (llvm::all_of(aliases.values, isInScope) &&
                                     llvm::all_of(aliases.writers, comesFirst));
}

Value berth::wholeBufferOf(Value memref, const PointsTo &pointsTo) {
  Value whole;
  SetVector<Value> values;
  values.insert(memref);
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    if (auto cast = value.getDefiningOp<memref::CastOp>()) {
      values.insert(cast.getSource());
    } else if (!pointsTo.isSource(value) &&
               llvm::all_of(pointsTo.flowsInto(value),
                            [](const Flow &flow) { return flow.edge; })) {
      for (const Flow &flow : pointsTo.flowsInto(value))
        values.insert(flow.from);
    } else if (whole) {
      return memref;
    } else {
      whole = value;
    }
  }
  return whole ? whole : memref;
}
