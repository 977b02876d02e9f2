#include "Transforms/Boundary/Inline.h"

#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace berth;

/// Inlining can grow a program exponentially.
constexpr int64_t maxAddedOps = 100'000;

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
