#include "Transforms/Boundary/Inline.h"

#include "Analysis/Labels.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace berth;

#define DEBUG_TYPE "berth-boundary"

/// A limit, since inlining can grow a program exponentially.
constexpr int64_t maxAddedOps = 100'000;

/// Inlines `call` unless that would add more than `budget` ops. Returns why it
/// did not; empty if it did.
static StringRef tryToInline(Operation *call, func::FuncOp callee,
                             int64_t calleeOps, int64_t budget,
                             InlinerInterface &interface) {
  if (!callee.getBody().hasOneBlock() &&
      call->getParentOp()->hasTrait<OpTrait::SingleBlock>())
    return "the callee has several blocks, and this region takes one";
  if (calleeOps > budget)
    return "the module has grown too much";
  InlinerConfig config;
  if (failed(inlineCall(interface, config.getCloneCallback(),
                        cast<CallOpInterface>(call), callee,
                        &callee.getBody())))
    return "an op of the callee does not allow it";
  call->erase();
  return "";
}

bool berth::inlineCalls(ModuleOp module, const Program &program,
                        function_ref<bool(const FunctionModel &)> wanted) {
  SmallVector<const FunctionModel *> callees;
  llvm::copy_if(program.calleesFirst(), std::back_inserter(callees),
                [&](const FunctionModel *model) {
                  return !model->recursive && !model->calls.empty() &&
                         wanted(*model);
                });
  if (callees.empty())
    return false;

  InlinerInterface interface(module.getContext());
  int64_t budget = maxAddedOps;
  // A callee is done before any function that calls it is copied, so each call
  // is still where the model has it.
  for (const FunctionModel *model : callees) {
    auto callee = cast<func::FuncOp>(model->function);
    int64_t calleeOps = 0;
    callee.walk([&](Operation *) { ++calleeOps; });
    bool inlinedAll = true;
    for (Operation *call : model->calls) {
      StringRef obstacle =
          tryToInline(call, callee, calleeOps, budget, interface);
      if (obstacle.empty()) {
        budget -= calleeOps;
        continue;
      }
      LDBG() << labelOf(call) << " is not inlined: " << obstacle;
      inlinedAll = false;
    }
    if (inlinedAll && !model->referencedOtherwise && !isExported(callee))
      callee.erase();
  }
  return true;
}

#undef DEBUG_TYPE
