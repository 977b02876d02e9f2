#include "Boundary/Entry.h"
#include "Driver/Arrays.h"
#include "Driver/Commands.h"
#include "Driver/Crashes.h"
#include "Place/Place.h"
#include "Policy/Dma.h"
#include "Report/Report.h"
#include "Report/Text.h"
#include "Run/Caller.h"
#include "Run/Seeded.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>

using namespace mlir;
using namespace berth;

namespace {
class Runner {
public:
  explicit Runner(Workbench &workbench)
      : workbench(workbench), request(workbench.request) {}

  LogicalResult run() {
    FailureOr<FunctionOpInterface> entry =
        workbench.findEntry(/*required=*/true);
    if (failed(entry))
      return failure();
    name = entry->getName();
    if (failed(supplyWeights()) || failed(plan()))
      return failure();
    ModuleOp program =
        snapshots.transferring ? *snapshots.transferring : workbench.module();
    bool checksTransfers = request.check && hasDma(program);
    bool watches =
        checksTransfers || (request.check && request.compile.scratchpad);
    if (request.check && !watches && failed(reportPlan(nullptr)))
      return failure();
    if (watches)
      markArrayAccesses(program);
    if (request.check && failed(apply(program, createPoisonPass)))
      return failure();
    if (failed(standInForCaller(program, provided)) ||
        (request.check &&
         failed(standInForCaller(*snapshots.unplanned, providedUnplanned))) ||
        failed(readSignature(program)))
      return failure();

    // It is compiled anew, since a run may change the program's globals.
    OwningOpRef<ModuleOp> late = checksTransfers ? program.clone() : nullptr;
    FailureOr<Execution> planned =
        execute(program, "the program",
                request.check ? Timing::AtStart : Timing::Threaded, watches);
    if (failed(planned) || failed(checkHeap(*planned)))
      return failure();
    if (request.check && failed(check(*planned, late.get())))
      return failure();
    if (traffic && failed(reportPlan(&*traffic)))
      return failure();
    return success(succeeded(deliverOutputs(workbench, signature, *planned)) &&
                   succeeded(workbench.files.commit()));
  }

private:
  using Timing = Engine::Timing;

  LogicalResult apply(ModuleOp module, std::unique_ptr<Pass> (*create)()) {
    return workbench.runPasses(
        module, [&](OpPassManager &manager) { manager.addPass(create()); });
  }

  LogicalResult supplyWeights() {
    if (request.fakeWeights)
      return fakeWeights(workbench.module());
    if (Operation *op = findElidedWeight(workbench.module()))
      return emitError(op->getLoc())
             << "this weight is elided; export the model with its weights, or "
                "pass --fake-weights to run it with seeded ones";
    return success();
  }

  /// A planned program runs as it stands, so that its own plan is what is
  /// tried.
  LogicalResult plan() {
    if (!isPlanned(workbench.module())) {
      FailureOr<Outcome> compiled =
          compile(workbench, request.check ? &snapshots : nullptr);
      if (succeeded(compiled))
        outcome = std::move(*compiled);
      return success(succeeded(compiled));
    }
    if (request.asksForPlan)
      return workbench.error()
             << "this program is planned already, and runs as it stands; to "
                "plan it afresh with these options, use 'berth compile'";
    if (!request.check)
      return success();
    outcome.verdict =
        verifyPlacement(workbench.module(), /*listUnproven=*/true);
    snapshots.unplanned = workbench.module().clone();
    return apply(*snapshots.unplanned, createUnplanPass);
  }

  LogicalResult reportPlan(const Traffic *seen) {
    return writeJson(workbench, outcome.plan, name, seen);
  }

  LogicalResult standInForCaller(ModuleOp module, unsigned &count) {
    FailureOr<FunctionOpInterface> entry = findEntry(
        module, request.compile.entry, /*required=*/true, module.getLoc());
    if (failed(entry))
      return failure();
    FailureOr<unsigned> made = provideMemory(*entry);
    count = made.value_or(0);
    return made;
  }

  LogicalResult readSignature(ModuleOp module) {
    FunctionOpInterface entry = *findEntry(module, request.compile.entry,
                                           /*required=*/true, module.getLoc());
    FailureOr<Signature> found = Signature::of(entry);
    if (failed(found))
      return failure();
    signature = std::move(*found);
    FailureOr<std::vector<Array>> given =
        gatherInputs(workbench, entry, signature);
    if (succeeded(given))
      inputs = std::move(*given);
    return success(succeeded(given));
  }

  /// With `watches`, it fails if memory in flight is touched, and keeps the
  /// traffic.
  FailureOr<Execution> execute(ModuleOp module, StringRef subject,
                               Timing timing, bool watches = false) {
    Engine engine(timing);
    FailureOr<Translation> translation =
        workbench.lower(module, [&](ModuleOp lowered) {
          if (watches)
            engine.watch(lowered);
        });
    if (failed(translation))
      return failure();
    llvm::Expected<std::unique_ptr<Jit>> jit =
        Jit::create(std::move(*translation), name, signature.results.size(),
                    Heap::allocator(), Engine::mover(), isBrief);
    if (!jit)
      return workbench.error()
             << "cannot run this program: " << llvm::toString(jit.takeError());
    Execution execution;
    std::clock_t start = std::clock();
    runGuarded(subject, [&] {
      execution = call(**jit, signature, inputs, request.check, engine);
    });
    isBrief = std::clock() - start < CLOCKS_PER_SEC / 200;
    if (const std::optional<TransferFault> &fault = engine.fault())
      return fail(*fault);
    if (watches)
      traffic = engine.traffic();
    return execution;
  }

  LogicalResult fail(const TransferFault &fault) {
    InFlightDiagnostic error = emitError(fault.location, fault.message);
    if (fault.start)
      error.attachNote(fault.start)
          << "the transfer starts here; wait for its tag first";
    error.report();
    return workbench.error() << "the check failed";
  }

  LogicalResult checkHeap(const Execution &execution) {
    if (execution.heap.fault.empty())
      return success();
    return workbench.error() << "the program " << execution.heap.fault;
  }

  bool areSame(ArrayRef<Array> planned, ArrayRef<Array> wanted,
               StringRef noun) {
    bool same = true;
    for (auto [number, got, want] : llvm::enumerate(planned, wanted)) {
      if (got.shape != want.shape) {
        workbench.error() << noun << " " << number << " is " << got.typeText()
                          << ", but unplanned it is " << want.typeText();
        same = false;
      } else if (Difference difference = compare(got, want); difference.count) {
        workbench.error() << noun << " " << number
                          << " differs from the unplanned program's in "
                          << difference.count << " of "
                          << countText(got.size(), "element") << "; element "
                          << difference.first << " is "
                          << got.textAt(difference.first) << ", not "
                          << want.textAt(difference.first);
        same = false;
      }
    }
    return same;
  }

  bool areSame(const Execution &planned, const Execution &wanted) {
    bool same = areSame(planned.results, wanted.results, "result");
    // A donated input that lies in the arena does not come back.
    const CompileOptions &options = request.compile;
    std::vector<Array> arguments = planned.arguments;
    for (auto [number, argument] : llvm::enumerate(arguments))
      if (options.io == Io::Arena &&
          (options.donateAll || llvm::is_contained(options.donated, number)))
        argument = wanted.arguments[number];
    return areSame(arguments, wanted.arguments, "argument") && same;
  }

  bool isSameWhenLate(ModuleOp program, const Execution &wanted) {
    FailureOr<Execution> late =
        execute(program, "the program, with each transfer done at its wait,",
                Timing::AtWait);
    if (failed(late) || failed(checkHeap(*late)))
      return false;
    if (areSame(*late, wanted))
      return true;
    workbench.error() << "the outputs differ only when each transfer is done "
                         "at its wait; does an external function touch memory "
                         "in flight?";
    return false;
  }

  static void printHeap(StringRef label, const HeapUse &heap,
                        unsigned byCaller) {
    llvm::errs() << llvm::formatv(
        "{0,-10} {1,11} at the peak, in {2}", label, sizeText(heap.peakBytes),
        countText(heap.allocations - byCaller, "allocation"));
    if (byCaller)
      llvm::errs() << " and " << countText(byCaller, "buffer")
                   << " from the caller";
    llvm::errs() << "\n";
  }

  /// `late` is null unless the program has transfers.
  LogicalResult check(const Execution &planned, ModuleOp late) {
    const Verdict &verdict = outcome.verdict;
    FailureOr<Execution> reference =
        execute(*snapshots.unplanned, "the unplanned program", Timing::AtStart);
    if (failed(reference))
      return failure();
    bool right = areSame(planned, *reference) &&
                 (!late || isSameWhenLate(late, *reference));
    printHeap("unplanned", reference->heap, providedUnplanned);
    printHeap("planned", planned.heap, provided);
    if (traffic)
      printTraffic(*traffic, llvm::errs());

    if (planned.heap.liveBlocks) {
      // A buffer that escapes is kept on purpose, and is among the unproven.
      InFlightDiagnostic leak =
          verdict.unproven ? emitWarning(UnknownLoc::get(&workbench.context))
                           : workbench.error();
      leak << "the program leaves " << countText(planned.heap.liveBytes, "byte")
           << " allocated, in " << countText(planned.heap.liveBlocks, "block");
      right &= verdict.unproven != 0;
    }
    if (!right || verdict.faults)
      return workbench.error() << "the check failed";

    auto isAllNaN = [](const Array &array) {
      return array.size() &&
             llvm::all_of(llvm::seq(array.size()),
                          [&](int64_t index) { return array.isNaNAt(index); });
    };
    if (llvm::any_of(planned.results, isAllNaN))
      emitWarning(UnknownLoc::get(&workbench.context),
                  "a result is NaN throughout, so that it agrees shows little");
    llvm::errs() << "check passed: the outputs are bit-identical to the "
                    "unplanned program's"
                 << (late ? ", with transfers done early and late\n" : "\n");
    return success();
  }

  Workbench &workbench;
  const Request &request;
  Snapshots snapshots;
  /// Only its verdict is set, if the program was planned already.
  Outcome outcome;
  std::optional<Traffic> traffic;
  /// Whether the last run took so little time that compiling is most of it.
  bool isBrief = false;
  /// How many buffers the caller provides.
  unsigned provided = 0, providedUnplanned = 0;
  std::string name;
  Signature signature;
  std::vector<Array> inputs;
};
} // namespace

LogicalResult berth::runCommand(Workbench &workbench) {
  return Runner(workbench).run();
}
