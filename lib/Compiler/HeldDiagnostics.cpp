#include "Compiler/HeldDiagnostics.h"

#include <thread>

using namespace mlir;
using namespace berth;

HeldDiagnostics HeldDiagnostics::during(MLIRContext *context,
                                        function_ref<void()> work) {
  HeldDiagnostics diagnostics;
  ScopedDiagnosticHandler handler(
      context,
      [&, thread = std::this_thread::get_id()](Diagnostic &diagnostic) {
        if (thread != std::this_thread::get_id())
          return failure();
        diagnostics.held.push_back(
            std::make_shared<Diagnostic>(std::move(diagnostic)));
        return success();
      });
  work();
  return diagnostics;
}

void HeldDiagnostics::emit() {
  for (const std::shared_ptr<Diagnostic> &diagnostic :
       std::exchange(held, {})) {
    MLIRContext *context = diagnostic->getLocation().getContext();
    context->getDiagEngine().emit(std::move(*diagnostic));
  }
}
