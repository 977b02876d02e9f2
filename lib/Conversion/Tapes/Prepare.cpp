// The order of the steps that bring a program into the form in which tapes are
// decided: within one function, in `scf` loops that run in order, holding
// memrefs for tensors, and with nothing on them that need not be there.

#include "Conversion/Tapes/Prepare.h"

#include "Analysis/ForwardAliases.h"
#include "Conversion/Tapes/CallGroups.h"
#include "Conversion/Tapes/Loops.h"
#include "Conversion/Tapes/Rematerialize.h"
#include "Conversion/Tapes/Simplify.h"
#include "Conversion/Tapes/StoredTypes.h"
#include "Conversion/Tapes/Tape.h"
#include "Conversion/Tapes/Unpack.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/Inline.h"
#include "Transforms/Boundary/Wrappers.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-tapes"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static bool hasTapeInSignature(FunctionOpInterface function) {
  return containsTape(function.getFunctionType());
}

LogicalResult berth::prepareTapes(ModuleOp module) {
  SymbolReferences references(module);
  for (func::FuncOp function : opsIn<func::FuncOp>(module))
    if (hasTapeInSignature(function) && !function.isExternal() &&
        isExported(function) && !references.usersOf(function).empty())
      references.moveBodyAside(function);
  // This comes first, since little can be inlined into an affine loop.
  llvm::for_each(functionsWithTapes(module), lowerAffineNests);
  inlineCalls(module, Program(module), [](const FunctionModel &model) {
    return hasTapeInSignature(model.function);
  });
  llvm::for_each(functionsWithTapes(module), simplifyDirectTapes);
  unpackPassedTensors(module);
  if (failed(convertToStoredTypes(module)))
    return failure();
  cloneForKnownCallers(module);
  return success();
}

static bool returnsPopped(const FunctionModel &model,
                          ForwardAliasAnalysis &aliases) {
  return llvm::any_of(opsIn<PopOp>(model.function), [&](Operation *pop) {
    return isMemRef(pop->getResult(0)) &&
           !aliases.aliasesOf(pop->getResult(0)).results.empty();
  });
}

/// Inlines the callees that make a buffer that is pushed, so that it can get a
/// slot; and those that return a popped one, whose owner no caller could tell.
/// Returns whether there were any.
static bool inlineBufferSources(ModuleOp module) {
  Program program(module);
  DenseSet<Operation *> calls;
  for (const FunctionModel &model : program.functions())
    for (PushOp push : opsIn<PushOp>(model.function))
      if (isa<MemRefType>(push.getValue().getType()))
        for (unsigned index : model.pointsTo->originsOf(push.getValue()))
          if (Value value = model.pointsTo->origins()[index].value)
            calls.insert(value.getDefiningOp());
  ForwardAliasAnalysis aliases(program);
  return inlineCalls(module, program, [&](const FunctionModel &model) {
    return returnsPopped(model, aliases) ||
           llvm::any_of(model.calls,
                        [&](Operation *call) { return calls.contains(call); });
  });
}

void tape::normalizeTapes(ModuleOp module, const CompileOptions &options) {
  constexpr int maxInliningRounds = 4;
  for (int round = 0; round < maxInliningRounds; ++round)
    if (!inlineBufferSources(module))
      break;
  // A replay has to know which buffers are apart, and how many steps there are.
  // Often only the caller does.
  auto pushes = [](const FunctionModel &model) {
    return llvm::any_of(model.graph->ops(), llvm::IsaPred<PushOp>);
  };
  for (int round = 0; options.budget && round < maxInliningRounds; ++round)
    if (!inlineCalls(module, Program(module), pushes))
      break;
  for (FunctionOpInterface function : functionsWithTapes(module)) {
    serializeLoops(function);
    simplifyDirectTapes(function);
  }
}

LogicalResult berth::simplifyTapes(ModuleOp module,
                                   const CompileOptions &options) {
  if (failed(checkedEntry(module, options)))
    return failure();
  normalizeTapes(module, options);
  if (options.level == OptLevel::O0)
    return success();
  for (FunctionOpInterface function : functionsWithTapes(module)) {
    for (const Sweep &sweep : findDisjointSweeps(function)) {
      SweepRematerialization decision = decideRematerialization(sweep);
      LDBG_OS([&](raw_ostream &out) { decision.print(out); });
      rematerialize(decision);
    }
  }
  return success();
}

#undef DEBUG_TYPE
