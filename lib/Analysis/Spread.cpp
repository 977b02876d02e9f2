#include "Analysis/Spread.h"

#include "Analysis/Access.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;

/// Whether `op` is one of a container that has values, not buffers.
static bool takesValues(Operation *op) {
  return op && (op->getName().getStringRef().starts_with("berth.seq.") ||
                op->getName().getStringRef().starts_with("krnl.seq"));
}

bool berth::mayWrite(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
    return linalgOp.isDpsInit(&use);
  auto declaring = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declaring)
    return true;
  SmallVector<MemoryEffects::EffectInstance> effects;
  declaring.getEffects(effects);
  return llvm::any_of(effects, [&](MemoryEffects::EffectInstance effect) {
    return isa<MemoryEffects::Write>(effect.getEffect()) &&
           (!effect.getValue() || effect.getValue() == use.get());
  });
}

Spreads::Spreads(const Program &program) : program(program) {
  for (const FunctionModel &model : program.functions())
    for (Operation *call : model.calls)
      callees[call] = &model;
}

void Spreads::note(OpOperand &use, const FunctionModel &model, Spread &spread) {
  Operation *op = use.getOwner();
  if (takesValues(op))
    return;
  if (model.graph->isReturn(op))
    return spread.results.push_back(use.getOperandNumber());
  if (const FunctionModel *callee = callees.lookup(op)) {
    FunctionOpInterface function = callee->function;
    Value argument = function.getArgument(use.getOperandNumber());
    // Of a recursion that is still being followed, the worst is assumed.
    auto entry = known.find(argument);
    const Spread *inner =
        entry == known.end() ? &of(argument) : entry->second.get();
    if (!inner || !inner->writers.empty())
      spread.writers.push_back(op);
    const CallEffects::Argument &may =
        callee->effects.arguments[use.getOperandNumber()];
    if (may.isKeptOrFreed() && storingCalls.contains(op))
      return spread.stores.push_back(op);
    spread.isLost |= may.isKeptOrFreed() ||
                     (inner && (inner->isLost || !inner->stores.empty()));
    return;
  }

  switch (accessOf(use, *model.graph)) {
  case Access::None:
    return;
  case Access::Store:
    return spread.stores.push_back(op);
  case Access::Free:
    spread.frees.push_back(op);
    spread.isConfined &= isa<memref::DeallocOp>(op) &&
                         model.pointsTo->originsOf(use.get()).count() == 1;
    return;
  case Access::Touch:
  case Access::Overwrite:
    // An indirect call may reach a function that keeps what it is given.
    spread.isLost |= endsBlock(op) || isa<func::CallIndirectOp>(op);
    if (mayWrite(use))
      spread.writers.push_back(op);
  }
}

Spread Spreads::follow(Value memref) {
  const FunctionModel &model = *program.modelAround(memref);
  const PointsTo &pointsTo = *model.pointsTo;
  Spread spread;
  SetVector<Value> values;
  values.insert(memref);
  for (size_t i = 0; i < values.size(); ++i) {
    Value value = values[i];
    spread.isConfined &= i == 0 || model.graph->precedes(memref, value);
    for (Value next : pointsTo.flowsOutOf(value))
      if (!takesValues(next.getDefiningOp()))
        values.insert(next);
    for (OpOperand &use : value.getUses())
      note(use, model, spread);
  }
  for (unsigned origin : pointsTo.originsAt(memref))
    spread.isLost |= pointsTo.origins()[origin].addressTakenAt ||
                     pointsTo.origins()[origin].usedUnseenAt;
  spread.isConfined &=
      !spread.isLost && spread.stores.empty() && spread.results.empty();
  spread.values = values.takeVector();
  return spread;
}

const Spread &Spreads::of(Value memref) {
  if (!known[memref]) {
    auto spread = std::make_unique<Spread>(follow(memref));
    known[memref] = std::move(spread);
  }
  return *known[memref];
}

bool Spreads::mayChangeInCaller(Value memref) {
  SetVector<Value> copies;
  copies.insert(memref);
  for (size_t i = 0; i < copies.size(); ++i) {
    const Spread &spread = of(copies[i]);
    const FunctionModel &model = *program.modelAround(copies[i]);
    if (i &&
        (spread.isLost || !spread.writers.empty() || !spread.stores.empty()))
      return true;
    for (unsigned number : spread.results) {
      if (model.referencedOtherwise)
        return true;
      for (Operation *call : model.calls) {
        if (!program.modelAround(call->getResult(number)))
          return true;
        copies.insert(call->getResult(number));
      }
    }
  }
  return false;
}

bool Spreads::isSettledAt(Value memref, Operation *op) {
  const FlowGraph &graph = *program.modelAround(memref)->graph;
  Block *home = memref.getParentBlock();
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
  const Spread &spread = of(memref);
  return !spread.isLost && llvm::all_of(spread.values, [&](Value value) {
    return value == memref || spread.writers.empty() ||
           graph.precedes(memref, value);
  }) && llvm::all_of(spread.writers, comesFirst);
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
    } else if (std::exchange(whole, value)) {
      return memref;
    }
  }
  return whole ? whole : memref;
}
