#include "Transforms/Boundary/LifetimeEnds.h"

#include "Analysis/Access.h"
#include "Analysis/Program.h"
#include "Analysis/Views.h"
#include "Builders/ViewOps.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace berth;

/// Pairs of a memref and the op before which its buffer must still be there.
using LifetimeEndSet = SetVector<std::pair<Value, Operation *>>;

/// Whether the module both calls external code and states a lifetime. This
/// quick test spares most programs the analysis.
static bool mayHaveLifetimeEnds(ModuleOp module) {
  bool callsExternalCode = false, statesLifetime = false;
  module.walk([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    auto call = dyn_cast<CallOpInterface>(op);
    callsExternalCode |= !op->isRegistered() ||
                         (function && function.isExternal()) ||
                         (call && isa<Value>(call.getCallableForCallee()));
    statesLifetime |= isa<memref::AllocaOp, bufferization::DeallocOp>(op) ||
                      hasEffect<MemoryEffects::Free>(op);
  });
  return callsExternalCode && statesLifetime;
}

/// The `memref.alloca` that `origin` is, if external code may have kept it.
static memref::AllocaOp givenOutAllocaOf(const Origin &origin) {
  if (!origin.givenOutAt || !origin.value)
    return nullptr;
  return origin.value.getDefiningOp<memref::AllocaOp>();
}

/// Whether `alloca` has a static size, and runs at most once in its scope, but
/// not in the first block of that.
static bool canHoistToScope(memref::AllocaOp alloca, const FlowGraph &graph) {
  Block *scope = scopeOfAlloca(alloca);
  return !alloca->getNumOperands() && alloca->getBlock() != scope &&
         !graph.mayRepeat(alloca, scope->getParent());
}

/// Moves each stack buffer that external code has seen to the start of its
/// scope, so that its value lasts as long as the buffer. Returns whether there
/// were any.
static bool hoistKeptAllocas(const Program &program) {
  SmallVector<Operation *> allocas;
  for (const FunctionModel &model : program.functions())
    for (const Origin &origin : model.pointsTo->origins())
      if (memref::AllocaOp alloca = givenOutAllocaOf(origin);
          alloca && canHoistToScope(alloca, *model.graph))
        allocas.push_back(alloca);
  for (Operation *alloca : allocas)
    alloca->moveBefore(&scopeOfAlloca(alloca)->front());
  return !allocas.empty();
}

/// Whether the buffer may be one that is stored in memory, or loaded from it.
static bool isOutOfSight(const Origin &origin) {
  return origin.kind == Origin::Kind::Unknown ||
         (origin.escapesAt && origin.escape == Origin::Escape::OutOfSight);
}

static void findScopeEnds(memref::AllocaOp alloca, const FlowGraph &graph,
                          LifetimeEndSet &ends) {
  for (Block *block : graph.dominatedBy(alloca->getBlock()))
    if (endsBlock(&block->back()))
      ends.insert({alloca, &block->back()});
}

/// Adds the lifetime ends of one function to `ends`. `freesResults` says
/// whether a caller frees what the function returns, and `freedCalls` gains the
/// calls whose results this function frees. With `givesOutUntracked`, each
/// buffer that is out of sight may have been given to external code.
static void findLifetimeEnds(const FunctionModel &model, bool freesResults,
                             bool givesOutUntracked, LifetimeEndSet &ends,
                             DenseSet<Operation *> &freedCalls) {
  const PointsTo &pointsTo = *model.pointsTo;
  auto addEnd = [&](Value memref, Operation *op) {
    for (unsigned index : pointsTo.originsOf(memref)) {
      const Origin &origin = pointsTo.origins()[index];
      if (!origin.givenOutAt && !(givesOutUntracked && isOutOfSight(origin)))
        continue;
      ends.insert({memref, op});
      if (origin.kind == Origin::Kind::Fresh)
        freedCalls.insert(origin.value.getDefiningOp());
    }
  };
  for (OpOperand *use : pointsTo.frees())
    addEnd(use->get(), use->getOwner());
  for (Operation *op : model.graph->ops()) {
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      for (auto [operand, effects] :
           llvm::zip(call.getArgOperands(), pointsTo.summaryOf(call).arguments))
        if (effects.freed && isMemRef(operand))
          addEnd(operand, op);
    } else if (freesResults && model.graph->isReturn(op)) {
      for (Value result : llvm::make_filter_range(op->getOperands(), isMemRef))
        addEnd(result, op);
    }
  }
  for (const Origin &origin : pointsTo.origins())
    if (memref::AllocaOp alloca = givenOutAllocaOf(origin);
        alloca && !origin.escapesAt)
      findScopeEnds(alloca, *model.graph, ends);
}

/// Whether `memref` is among the buffers that are marked just before `op`.
static bool isMarkedAt(Value memref, Operation *op) {
  for (op = op->getPrevNode(); op; op = op->getPrevNode()) {
    if (!isa<memref::PrefetchOp>(op) && !isPure(op))
      return false;
    if (marks::lifetimeEnd.isOn(op) && op->getOperand(0) == memref)
      return true;
  }
  return false;
}

static void writeLifetimeEnd(Value memref, Operation *before) {
  ImplicitLocOpBuilder builder(before->getLoc(), before);
  Value start = writeBaseView(builder, before->getLoc(), memref);
  marks::lifetimeEnd.set(start);
  memref::PrefetchOp::create(builder, start, ValueRange(), /*isWrite=*/false,
                             /*localityHint=*/0, /*isDataCache=*/true);
}

void berth::markLifetimeEnds(ModuleOp module) {
  if (!mayHaveLifetimeEnds(module))
    return;
  std::optional<Program> program(module);
  if (hoistKeptAllocas(*program))
    program.emplace(module);
  bool givesOutUntracked =
      llvm::any_of(program->functions(), [](const FunctionModel &model) {
        return llvm::any_of(model.pointsTo->origins(),
                            [](const Origin &origin) {
                              return origin.givenOutAt && isOutOfSight(origin);
                            });
      });
  LifetimeEndSet ends;
  DenseSet<Operation *> freedCalls;
  for (const FunctionModel *model : llvm::reverse(program->calleesFirst())) {
    bool freesResults = model->recursive || model->referencedOtherwise ||
                        llvm::any_of(model->calls, [&](Operation *call) {
                          return freedCalls.contains(call);
                        });
    findLifetimeEnds(*model, freesResults, givesOutUntracked, ends, freedCalls);
  }
  for (auto [memref, op] : ends)
    if (!isMarkedAt(memref, op))
      writeLifetimeEnd(memref, op);
}
