// A buffer in a table is followed within one function, since who may still hold
// it is known only there. A callee that puts buffers in would leak them.

#include "Analysis/Access.h"
#include "Boundary/Wrappers.h"
#include "Place/Steps.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace berth;

/// Inlining can grow a program exponentially. Past this, the rest leaks, with a
/// remark.
constexpr int64_t maxAddedOps = 100'000;

static bool handlesTables(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  for (auto [argument, may] :
       llvm::zip(function.getArguments(), model.effects.arguments))
    if (isTable(argument) && may.takesEntries)
      return true;
  return !model.calls.empty() &&
         llvm::any_of(model.calls.front()->getResults(), isTable);
}

bool berth::inlineTableCalls(ModuleOp module, const Program &program) {
  SmallVector<const FunctionModel *> callees;
  llvm::copy_if(program.calleesFirst(), std::back_inserter(callees),
                [](const FunctionModel *model) {
                  return !model->recursive && !model->calls.empty() &&
                         handlesTables(*model);
                });
  if (callees.empty())
    return false;

  InlinerInterface interface(module.getContext());
  InlinerConfig config;
  int64_t budget = maxAddedOps;
  // A callee is done before any function that calls it is copied, so each call
  // is still where the model has it.
  for (const FunctionModel *model : callees) {
    auto callee = cast<func::FuncOp>(model->function);
    int64_t size = 0;
    callee.walk([&](Operation *) { ++size; });
    size_t left = model->calls.size();
    for (Operation *call : model->calls) {
      if ((!callee.getBody().hasOneBlock() &&
           call->getParentOp()->hasTrait<OpTrait::SingleBlock>()) ||
          size > budget ||
          failed(inlineCall(interface, config.getCloneCallback(),
                            cast<CallOpInterface>(call), callee,
                            &callee.getBody())))
        continue;
      call->erase();
      --left;
      budget -= size;
    }
    if (!left && !model->referencedOtherwise && !isExported(callee))
      callee.erase();
  }
  return true;
}
