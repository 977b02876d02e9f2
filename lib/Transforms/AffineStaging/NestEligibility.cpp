#include "Transforms/AffineStaging/NestEligibility.h"

#include "Analysis/Access.h"
#include "Analysis/Views.h"

using namespace mlir;
using namespace berth;
using namespace berth::staging;

NestEligibility::NestEligibility(const Program &program) {
  findFunctionObstacles(program);
  findContendedBuffers(program);
}

/// Why `function` cannot be given a part of its callers' scratchpad arena, for
/// a reason of its own; empty if it can.
static StringRef obstacleInCalls(const FunctionModel &function,
                                 const Program &program) {
  for (Operation *call : function.calls) {
    const FunctionModel *caller = program.modelAround(call);
    if (!caller || caller->graph->unorderedParentOf(call))
      return "it is reached from a region that may run more than once at a "
             "time";
  }
  if (function.referencedOtherwise)
    return "it is reached other than by direct calls";
  if (function.recursive)
    return "it is reached through a recursion";
  return "";
}

void NestEligibility::findFunctionObstacles(const Program &program) {
  for (const FunctionModel *function : llvm::reverse(program.calleesFirst())) {
    StringRef obstacle = obstacleInCalls(*function, program);
    if (obstacle.empty())
      obstacle = functionObstacles.lookup(function);
    if (obstacle.empty())
      continue;
    functionObstacles[function] = obstacle;
    for (const FunctionModel *callee : function->callees)
      functionObstacles.try_emplace(callee, obstacle);
  }
}

static bool hasTasks(const FunctionModel &function) {
  return llvm::any_of(function.graph->ops(), [](Operation *op) {
    return isTask(op) || llvm::any_of(op->getResultTypes(), isSignal);
  });
}

void NestEligibility::findContendedBuffers(const Program &program) {
  if (llvm::none_of(program.functions(), hasTasks))
    return;
  auto isContended = [&](const Origin &origin, const FunctionModel &function) {
    if (origin.isExposed() || origin.kind == Origin::Kind::Global ||
        origin.kind == Origin::Kind::Unknown)
      return true;
    if (origin.kind != Origin::Kind::Argument)
      return false;
    return llvm::any_of(function.calls, [&](Operation *call) {
      const FunctionModel *caller = program.modelAround(call);
      Value operand = call->getOperand(origin.argumentNumber());
      return !caller || caller->pointsTo->originsOf(operand).intersects(
                            contendedBuffers[caller]);
    });
  };
  for (const FunctionModel *function : llvm::reverse(program.calleesFirst())) {
    OriginSet contended;
    for (auto [index, origin] : llvm::enumerate(function->pointsTo->origins()))
      if (isContended(origin, *function))
        contended.set(index);
    contendedBuffers[function] = std::move(contended);
  }
}

/// A write-back may store the old value of an element over a task's new one.
bool NestEligibility::writesContendedBuffer(
    Operation *nest, const FunctionModel &function) const {
  auto contended = contendedBuffers.find(&function);
  if (contended == contendedBuffers.end())
    return false;
  auto writesContended = [&](OpOperand &use) {
    return isMemRef(use.get()) && mayWrite(use) &&
           function.pointsTo->originsOf(use.get()).intersects(
               contended->second);
  };
  auto stopAtWriter = [&](Operation *op) {
    bool isWriter = !isMemoryEffectFree(op) &&
                    llvm::any_of(op->getOpOperands(), writesContended);
    return isWriter ? WalkResult::interrupt() : WalkResult::advance();
  };
  return nest->walk(stopAtWriter).wasInterrupted();
}

StringRef NestEligibility::obstacleFor(Operation *nest,
                                       const FunctionModel &function) const {
  if (Operation *unordered = function.graph->unorderedParentOf(nest);
      unordered && unordered != nest)
    return "the region that it lies in may run more than once at a time";
  if (writesContendedBuffer(nest, function))
    return "it writes a buffer that a task may work on meanwhile";
  return functionObstacles.lookup(&function);
}
