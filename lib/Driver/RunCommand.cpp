#include "Boundary/Entry.h"
#include "Driver/Arrays.h"
#include "Driver/Commands.h"
#include "Driver/Crashes.h"
#include "Place/Place.h"
#include "Report/Text.h"
#include "Run/Caller.h"
#include "Run/Seeded.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

namespace {
class Runner {
public:
  explicit Runner(Workbench &workbench)
      : workbench(workbench), request(workbench.request) {}

  LogicalResult run() {
    if (failed(workbench.findEntry(/*required=*/true)) ||
        failed(supplyWeights()) || failed(plan()))
      return failure();
    if (request.check && failed(apply(workbench.module(), createPoisonPass)))
      return failure();
    if (failed(standInForCaller(workbench.module(), provided)) ||
        (unplanned &&
         failed(standInForCaller(*unplanned, providedUnplanned))) ||
        failed(readSignature()))
      return failure();
    FailureOr<Execution> planned = execute(workbench.module(), "the program");
    if (failed(planned))
      return failure();
    if (!planned->heap.fault.empty())
      return workbench.error() << "the program " << planned->heap.fault;
    if (request.check && failed(check(*planned)))
      return failure();
    return success(succeeded(deliverOutputs(workbench, signature, *planned)) &&
                   succeeded(workbench.files.commit()));
  }

private:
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
      FailureOr<Outcome> outcome =
          compile(workbench, request.check ? &unplanned : nullptr);
      if (succeeded(outcome))
        verdict = outcome->verdict;
      return outcome;
    }
    if (request.asksForPlan)
      return workbench.error()
             << "this program is planned already, and runs as it stands; to "
                "plan it afresh with these options, use 'berth compile'";
    if (!request.check)
      return success();
    verdict = verifyPlacement(workbench.module(), /*listUnproven=*/true);
    unplanned = workbench.module().clone();
    return apply(*unplanned, createUnplanPass);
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

  LogicalResult readSignature() {
    FunctionOpInterface entry = *workbench.findEntry(/*required=*/true);
    name = entry.getName();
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

  FailureOr<Execution> execute(ModuleOp module, StringRef subject) {
    FailureOr<Translation> translation = workbench.lower(module);
    if (failed(translation))
      return failure();
    llvm::Expected<std::unique_ptr<Jit>> jit =
        Jit::create(std::move(*translation), name, signature.results.size(),
                    Heap::allocator());
    if (!jit)
      return workbench.error()
             << "cannot run this program: " << llvm::toString(jit.takeError());
    Execution execution;
    runGuarded(subject, [&] {
      execution = call(**jit, signature, inputs, request.check);
    });
    return execution;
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

  LogicalResult check(const Execution &planned) {
    FailureOr<Execution> reference =
        execute(*unplanned, "the unplanned program");
    if (failed(reference))
      return failure();
    bool right = areSame(planned.results, reference->results, "result");
    right &= areSame(planned.arguments, reference->arguments, "argument");
    printHeap("unplanned", reference->heap, providedUnplanned);
    printHeap("planned", planned.heap, provided);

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
                    "unplanned program's\n";
    return success();
  }

  Workbench &workbench;
  const Request &request;
  OwningOpRef<ModuleOp> unplanned;
  Verdict verdict;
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
