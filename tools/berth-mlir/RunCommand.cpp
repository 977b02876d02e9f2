// `berth run`: plans a program unless it is planned, calls it, checks the call
// if asked to, and delivers the outputs.

#include "Arguments.h"
#include "ArrayFiles.h"
#include "Commands.h"
#include "Console.h"
#include "Dialect/Marks.h"
#include "Driver/CompiledProgram.h"
#include "InputFiles.h"
#include "Run/Caller.h"
#include "Run/Capture.h"
#include "Run/Check.h"
#include "Run/Seeded.h"
#include "StackGuard.h"
#include "Transforms/Policy/Dma.h"
#include "berth/Passes.h"

using namespace mlir;
using namespace berth;
using terminal::ExitStatus;

namespace {
/// The steps of the command, once the program has been read.
class RunSteps {
public:
  RunSteps(const RunArguments &arguments, CompilerInstance &instance)
      : arguments(arguments), instance(instance), compiled(instance) {}

  ExitStatus run() {
    if (failed(instance.findEntry(instance.module(), /*required=*/true)) ||
        failed(supplyWeights()))
      return ExitStatus::BadInput;
    CompileStatus status =
        hasPlanMarks(instance.module()) ? adoptPlan() : makePlan();
    if (status != CompileStatus::Done)
      return exitStatusOf(status);

    // A check follows the DMA ops, whatever `--dma` has made of them.
    programs.planned.module =
        snapshots.withDmaOps ? *snapshots.withDmaOps : instance.module();
    programs.unplanned.module = *snapshots.unplanned;
    programs.hasTransfers = arguments.checks && hasDma(programs.planned.module);
    watchesTransfers =
        programs.hasTransfers ||
        (arguments.checks && instance.settings().options.scratchpad);
    // The outputs come first, since running changes the program.
    bool isDone = succeeded(stageOutputs(/*afterRun=*/false)) &&
                  succeeded(makeRunnable()) && succeeded(execute()) &&
                  files.commit();
    return isDone ? ExitStatus::Done : ExitStatus::BadInput;
  }

private:
  LogicalResult supplyWeights() {
    if (arguments.fakesWeights)
      return fakeWeights(instance.module());
    if (Operation *op = findElidedWeight(instance.module()))
      return emitError(op->getLoc())
             << "this weight is elided; export the model with its weights, or "
                "pass --fake-weights to run it with seeded ones";
    return success();
  }

  CompileStatus makePlan() {
    CompileStatus status =
        compiled.build(arguments.checks ? &snapshots : nullptr);
    programs.hasVerifierFaults = compiled.verdict().faults;
    return status;
  }

  /// Takes a planned program as it stands, so that its own plan is what is run.
  CompileStatus adoptPlan() {
    if (arguments.asksForPlan) {
      instance.emitError()
          << "this program is planned already, and runs as it stands; to plan "
             "it afresh with these options, use 'berth compile'";
      return CompileStatus::BadInput;
    }
    if (!arguments.checks)
      return CompileStatus::Done;
    programs.hasVerifierFaults =
        verifyPlacement(instance.module(), /*listUnproven=*/true).faults;
    snapshots.unplanned = instance.module().clone();
    return succeeded(runPass(*snapshots.unplanned, createUnplanPass()))
               ? CompileStatus::Done
               : CompileStatus::BadInput;
  }

  LogicalResult runPass(ModuleOp module, std::unique_ptr<Pass> pass) {
    return instance.runPasses(module, [&](OpPassManager &manager) {
      manager.addPass(std::move(pass));
    });
  }

  /// Stages the outputs of the compile that are due before the run, or after
  /// it. The JSON waits for the traffic, if that is counted.
  LogicalResult stageOutputs(bool afterRun) {
    for (const OutputPath &file : arguments.outputs) {
      bool waits = file.output == CompilerOutput::Json && watchesTransfers;
      auto print = [&](std::ostream &out) { compiled.write(file.output, out); };
      if (waits == afterRun && !files.write(file.path, print))
        return failure();
    }
    return success();
  }

  LogicalResult addCaller(RunnableProgram &program) {
    FailureOr<FunctionOpInterface> entry =
        instance.findEntry(program.module, /*required=*/true);
    if (failed(entry))
      return failure();
    FailureOr<unsigned> count = standInForCaller(
        program.module, *entry, instance.settings().options.policy);
    program.callerBuffers = count.value_or(0);
    return count;
  }

  /// Instruments the programs for a check, and gives each its caller.
  LogicalResult makeRunnable() {
    if (!arguments.checks)
      return addCaller(programs.planned);
    if (watchesTransfers)
      markArrayAccesses(programs.planned.module);
    moveRepeatedAllocasToHeap(programs.unplanned.module);
    return success(
        succeeded(runPass(programs.planned.module, createPoisonPass())) &&
        succeeded(addCaller(programs.planned)) &&
        succeeded(addCaller(programs.unplanned)));
  }

  /// The entry function of a program that `addCaller` has taken.
  FunctionOpInterface entryOf(const RunnableProgram &program) {
    return *instance.findEntry(program.module, /*required=*/true);
  }

  /// The signature of the entry function. For a check, its arguments are
  /// aligned for both programs, since a rewrite may have removed an assumption.
  FailureOr<EntrySignature> readSignature() {
    FailureOr<EntrySignature> signature =
        signatureOf(entryOf(programs.planned));
    if (failed(signature) || !arguments.checks)
      return signature;
    FailureOr<EntrySignature> unplanned =
        signatureOf(entryOf(programs.unplanned));
    if (failed(unplanned))
      return failure();
    for (auto [port, other] :
         llvm::zip(signature->arguments, unplanned->arguments))
      if (other.alignment.bytes > port.alignment.bytes)
        port.alignment = other.alignment;
    return signature;
  }

  LogicalResult execute() {
    FunctionOpInterface entry = entryOf(programs.planned);
    FailureOr<EntrySignature> signature = readSignature();
    if (failed(signature))
      return failure();
    FailureOr<std::vector<HostArray>> inputs =
        gatherInputs(arguments, entry, *signature);
    if (failed(inputs))
      return failure();

    Executor executor(instance, entry.getName().str(), *signature,
                      std::move(*inputs), arguments.checks);
    FailureOr<Execution> planned = executor.execute(
        programs.planned.module,
        {"the program",
         arguments.checks ? TransferTiming::AtStart : TransferTiming::Threaded,
         watchesTransfers});
    if (failed(planned))
      return failure();
    replayOutput(planned->printed);
    if (failed(executor.checkHeapUse(*planned)))
      return failure();
    if (arguments.checks &&
        failed(checkAgainstUnplanned(instance, executor, programs, *planned)))
      return failure();

    if (planned->traffic)
      compiled.setTraffic(*planned->traffic);
    if (failed(stageOutputs(/*afterRun=*/true)))
      return failure();
    return deliverOutputs(arguments.outputArrays, *signature, *planned, files);
  }

  const RunArguments &arguments;
  CompilerInstance &instance;
  CompiledProgram compiled;
  ProgramSnapshots snapshots;
  /// Without `--check`, only the planned one is set.
  CheckedPrograms programs;
  bool watchesTransfers = false;
  terminal::OutputFiles files;
};
} // namespace

ExitStatus berth::runCommand(std::span<const std::string> words) {
  RunArguments arguments;
  if (std::optional<ExitStatus> status = parseRunArguments(words, arguments))
    return *status;
  guardStack(arguments.input);
  std::optional<CompilerInput> input = readProgram(arguments.input);
  if (!input)
    return ExitStatus::BadInput;

  CompilerInstance &instance = keepUntilExit(std::make_unique<CompilerInstance>(
      arguments.settings, consoleObserver()));
  ExitStatus status = succeeded(instance.read(*input))
                          ? RunSteps(arguments, instance).run()
                          : ExitStatus::BadInput;
  instance.printTimes();
  return status;
}
