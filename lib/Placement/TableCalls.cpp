// A buffer in a table is followed within one function, since who may still hold
// it is known only there. A callee that puts buffers in would leak them.

#include "Analysis/Access.h"
#include "Placement/Steps.h"
#include "Transforms/Boundary/Inline.h"

using namespace mlir;
using namespace berth;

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
  return inlineCalls(module, program, handlesTables);
}
