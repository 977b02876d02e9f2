// `berth verify` on a planned program.

#include "Commands.h"
#include "Console.h"
#include "Driver/CompilerInstance.h"
#include "InputFiles.h"
#include "Report/Report.h"
#include "StackGuard.h"
#include "Terminal/VerifyArguments.h"
#include "Verify/Verify.h"

using namespace mlir;
using namespace berth;
using terminal::ExitStatus;

static LogicalResult checkBufferized(ModuleOp module) {
  WalkResult tensors = module.walk([](Operation *op) -> WalkResult {
    auto isTensor = llvm::IsaPred<TensorType>;
    if (llvm::none_of(op->getResultTypes(), isTensor) &&
        llvm::none_of(op->getOperandTypes(), isTensor))
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "this program still has tensors, so it has no plan to check; run "
              "'berth compile' first";
  });
  return failure(tensors.wasInterrupted());
}

ExitStatus berth::verifyCommand(std::span<const std::string> words) {
  terminal::VerifyArguments arguments;
  if (std::optional<ExitStatus> status =
          parseCommandLine(verifySyntax(arguments), words, arguments.input))
    return *status;
  if (arguments.capacity)
    return terminal::reportWrongUsage("verify", "'--capacity' is for CSV");
  guardStack(arguments.input);
  std::optional<CompilerInput> input = readProgram(arguments.input);
  if (!input)
    return ExitStatus::BadInput;

  DriverSettings settings;
  settings.allowsUnregistered = arguments.allowsUnregistered;
  CompilerInstance &instance = keepUntilExit(
      std::make_unique<CompilerInstance>(settings, consoleObserver()));
  if (failed(instance.read(*input)) ||
      failed(checkBufferized(instance.module())))
    return ExitStatus::BadInput;
  VerifyResult verdict =
      verifyPlacement(instance.module(), /*listUnproven=*/true);
  printVerdict(verdict, llvm::errs());
  return verdict.faults ? ExitStatus::BadInput : ExitStatus::Done;
}
