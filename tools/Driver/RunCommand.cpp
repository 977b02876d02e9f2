#include "Dialect/Marks.h"
#include "Driver/Arrays.h"
#include "Driver/Capture.h"
#include "Driver/Commands.h"
#include "Driver/Crashes.h"
#include "Placement/Place.h"
#include "Report/Report.h"
#include "Report/Text.h"
#include "Run/Caller.h"
#include "Run/Comparison.h"
#include "Run/Seeded.h"
#include "Transforms/Boundary/Alignments.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/FormatVariadic.h"

#include <ctime>

using namespace mlir;
using namespace berth;

/// The program runs on this machine, whichever it was written for. Only its
/// pointers keep their width, which the plan depends on.
static void forgetTarget(ModuleOp module) {
  module->removeAttr(LLVM::LLVMDialect::getTargetTripleAttrName());
  StringRef name = LLVM::LLVMDialect::getDataLayoutAttrName();
  if (auto layout = module->getAttrOfType<StringAttr>(name);
      layout && layout.strref().starts_with("E"))
    module->setAttr(name, StringAttr::get(module.getContext(),
                                          "e" + layout.strref().drop_front()));
}

namespace {
/// How one run of a program goes.
struct Trial {
  /// What messages call the program.
  StringRef subject;
  Engine::Timing timing = Engine::Timing::AtStart;
  /// Whether it fails if memory in flight is touched, and keeps the traffic.
  bool watches = false;
  /// What new memory holds, and how far it is moved.
  uint8_t fill = poisonByte;
  unsigned shift = 0;
};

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
    if (request.check)
      moveRepeatedAllocasToHeap(*snapshots.unplanned);
    if (failed(standInForCaller(program, provided)) ||
        (request.check &&
         failed(standInForCaller(*snapshots.unplanned, providedUnplanned))) ||
        failed(readSignature(program)))
      return failure();

    FailureOr<Execution> planned = execute(
        program, {"the program",
                  request.check ? Timing::AtStart : Timing::Threaded, watches});
    if (succeeded(planned))
      replay(planned->printed);
    if (failed(planned) || failed(checkHeap(*planned)))
      return failure();
    if (request.check && failed(check(program, *planned, checksTransfers)))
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
    FailureOr<unsigned> made = provideMemory(*entry, request.compile.policy);
    count = made.value_or(0);
    alignAsAssumed(module);
    module.walk(forgetTarget);
    return made;
  }

  /// A rewrite may have removed an assumption that the unplanned program makes.
  LogicalResult alignForReference() {
    ModuleOp module = *snapshots.unplanned;
    FailureOr<Signature> own = Signature::of(*findEntry(
        module, request.compile.entry, /*required=*/true, module.getLoc()));
    if (failed(own))
      return failure();
    for (auto [port, other] : llvm::zip(signature.arguments, own->arguments))
      if (other.alignment.bytes > port.alignment.bytes)
        port.alignment = other.alignment;
    return success();
  }

  LogicalResult readSignature(ModuleOp module) {
    FunctionOpInterface entry = *findEntry(module, request.compile.entry,
                                           /*required=*/true, module.getLoc());
    FailureOr<Signature> found = Signature::of(entry);
    if (failed(found))
      return failure();
    signature = std::move(*found);
    if (request.check && failed(alignForReference()))
      return failure();
    FailureOr<std::vector<Array>> given =
        gatherInputs(workbench, entry, signature);
    if (succeeded(given))
      inputs = std::move(*given);
    return success(succeeded(given));
  }

  /// Each run is compiled anew, since one may change the program's globals.
  FailureOr<Execution> execute(ModuleOp module, const Trial &trial) {
    OwningOpRef<ModuleOp> copy = request.check ? module.clone() : nullptr;
    Engine engine(trial.timing);
    FailureOr<Translation> translation =
        workbench.lower(copy ? *copy : module, [&](ModuleOp lowered) {
          if (trial.watches)
            engine.watch(lowered);
        });
    if (failed(translation))
      return failure();
    HeapOptions heap{request.check, trial.fill, trial.shift,
                     mayGetForeignBlocks(*translation)};
    std::vector<MutableGlobal> globals;
    if (request.check) {
      DenseSet<StringRef> arenas;
      module.walk([&](memref::GlobalOp global) {
        if (marks::arena.isOn(global))
          arenas.insert(global.getSymName());
      });
      globals = exportMutableGlobals(*translation);
      llvm::erase_if(globals, [&](const MutableGlobal &global) {
        return arenas.contains(global.name);
      });
      usesFastMath |= hasFastMath(*translation->module);
    }
    if (isStrict)
      dropFastMath(*translation->module);
    if (trial.shift)
      fillStackBuffers(*translation->module, trial.fill);
    llvm::Expected<std::unique_ptr<Jit>> jit =
        Jit::create(std::move(*translation), name, signature.results.size(),
                    Heap::allocator(), Engine::mover(), isBrief);
    if (!jit)
      return workbench.error()
             << "cannot run this program: " << llvm::toString(jit.takeError());
    Execution execution;
    std::clock_t start = std::clock();
    if (request.check)
      startCapture();
    runGuarded(trial.subject, /*mustReturn=*/request.check, [&] {
      execution = call(**jit, signature, inputs, heap, globals, engine);
    });
    execution.printed = endCapture();
    isBrief = std::clock() - start < CLOCKS_PER_SEC / 200;
    if (const std::optional<TransferFault> &fault = engine.fault()) {
      replay(execution.printed);
      return fail(*fault);
    }
    if (trial.watches)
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

  /// Runs the unplanned program. Sets `heap` to what that allocates.
  FailureOr<Comparison> runReference(HeapUse &heap) {
    FailureOr<Execution> reference =
        execute(*snapshots.unplanned, {"the unplanned program"});
    if (failed(reference))
      return failure();
    heap = reference->heap;
    Comparison comparison(std::move(*reference));
    // A donated input that lies in the arena does not come back.
    const CompileOptions &options = request.compile;
    for (unsigned number : llvm::seq<unsigned>(signature.arguments.size()))
      if (options.io == Io::Arena &&
          (options.donateAll || llvm::is_contained(options.donated, number)))
        comparison.ignoreArgument(number);
    return comparison;
  }

  /// Finds the outputs that depend on what memory held at first, on addresses
  /// or on the time. Floats made of these bytes are 0 and about 1.3e36.
  LogicalResult ignoreUndetermined(Comparison &comparison) {
    unsigned shift = 0;
    for (uint8_t fill : {0x00, 0x7B}) {
      FailureOr<Execution> again = execute(
          *snapshots.unplanned,
          {"the unplanned program", Timing::AtStart, false, fill, ++shift});
      if (failed(again))
        return failure();
      comparison.ignoreWhatVaries(*again);
    }
    return success();
  }

  /// Says whether the outputs are the reference's. A difference is a fault only
  /// if it stays without fastmath flags, and the program determines that value.
  FailureOr<bool> isRight(ModuleOp program, const Execution &planned,
                          bool hasTransfers, HeapUse &unplanned) {
    std::optional<Execution> strict, late;
    if (isStrict) {
      strict = execute(program, {"the program"});
      if (!strict)
        return failure();
    }
    if (hasTransfers) {
      late =
          execute(program, {"the program, with each transfer done at its wait,",
                            Timing::AtWait});
      if (!late || failed(checkHeap(*late)))
        return failure();
    }
    FailureOr<Comparison> comparison = runReference(unplanned);
    if (failed(comparison))
      return failure();
    std::vector<std::string> differences;
    auto agree = [&] {
      differences = comparison->differencesIn(strict ? *strict : planned);
      if (!differences.empty() || !late)
        return differences.empty();
      differences = comparison->differencesIn(*late);
      if (!differences.empty())
        differences.emplace_back(
            "the outputs differ only when each transfer is done at its wait; "
            "does an external function touch memory in flight?");
      return differences.empty();
    };
    if (agree())
      return true;
    if (usesFastMath && !std::exchange(isStrict, true))
      return isRight(program, planned, hasTransfers, unplanned);
    if (failed(ignoreUndetermined(*comparison)))
      return failure();
    if (int64_t count = comparison->ignoredCount())
      emitWarning(UnknownLoc::get(&workbench.context))
          << "the check leaves out " << countText(count, "value")
          << " that the unplanned program does not determine, as with memory "
             "that is never written, an address or the time";
    agree();
    for (const std::string &difference : differences)
      workbench.error() << difference;
    return differences.empty();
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

  LogicalResult check(ModuleOp program, const Execution &planned,
                      bool hasTransfers) {
    HeapUse unplanned;
    FailureOr<bool> right = isRight(program, planned, hasTransfers, unplanned);
    if (failed(right))
      return failure();
    printHeap("unplanned", unplanned, providedUnplanned);
    printHeap("planned", planned.heap, provided);
    if (traffic)
      printTraffic(*traffic, llvm::errs());

    if (planned.heap.leakedBlocks)
      workbench.error() << "the program leaves "
                        << countText(planned.heap.leakedBytes, "byte")
                        << " allocated, in "
                        << countText(planned.heap.leakedBlocks, "block")
                        << " that no result, argument or global refers to";
    if (!*right || planned.heap.leakedBlocks || outcome.verdict.faults)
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
                 << (isStrict
                         ? " without the fastmath flags, which let them differ"
                         : "")
                 << (hasTransfers ? ", with transfers done early and late\n"
                                  : "\n");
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
  /// Whether the program has fastmath flags, and whether runs now drop them.
  bool usesFastMath = false, isStrict = false;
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
