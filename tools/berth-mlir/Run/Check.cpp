// A difference is a fault only if it stays without fastmath flags, and if the
// unplanned program determines that value. Those two are asked only once a
// difference is found, since each takes further compiles.

#include "Run/Check.h"

#include "Report/Report.h"
#include "Run/Comparison.h"
#include "Support/Quantities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

namespace {
/// Decides whether the planned program's outputs are the unplanned one's.
class OutputChecker {
public:
  OutputChecker(CompilerInstance &instance, Executor &executor,
                const CheckedPrograms &programs)
      : instance(instance), executor(executor), programs(programs) {}

  /// Returns a sentence for each output of `planned` that is wrong.
  FailureOr<std::vector<std::string>>
  findDifferences(const Execution &planned) {
    if (failed(executeVariants()))
      return failure();
    if (differencesIn(planned).empty())
      return std::vector<std::string>();

    std::optional<Execution> strict;
    if (executor.hasSeenFastMath()) {
      dropsFastMath = true;
      strict = execute(programs.planned, {"the program"});
      if (!strict || failed(executeVariants()))
        return failure();
      if (differencesIn(*strict).empty())
        return std::vector<std::string>();
    }
    if (failed(ignoreUndetermined()))
      return failure();
    return differencesIn(strict ? *strict : planned);
  }

  /// Whether the outputs were compared without the fastmath flags.
  bool dropsFastMath = false;
  HeapUse unplannedHeap;

private:
  FailureOr<Execution> execute(const RunnableProgram &program,
                               ExecutionConditions conditions) {
    conditions.dropsFastMath = dropsFastMath;
    return executor.execute(program.module, conditions);
  }

  /// Calls the planned program with late transfers, and the unplanned one.
  LogicalResult executeVariants() {
    if (programs.hasTransfers) {
      withLateTransfers =
          execute(programs.planned,
                  {"the program, with each transfer done at its wait,",
                   TransferTiming::AtWait});
      if (!withLateTransfers ||
          failed(executor.checkHeapUse(*withLateTransfers)))
        return failure();
    }
    FailureOr<Execution> reference =
        execute(programs.unplanned, {"the unplanned program"});
    if (failed(reference))
      return failure();
    unplannedHeap = reference->heap;
    comparison.emplace(std::move(*reference));

    // A donated input that lies in the arena does not come back.
    const CompileOptions &options = instance.settings().options;
    for (unsigned number :
         llvm::seq<unsigned>(executor.signature().arguments.size()))
      if (options.io == Io::Arena &&
          (options.donateAll || llvm::is_contained(options.donated, number)))
        comparison->ignoreArgument(number);
    return success();
  }

  /// The differences in `planned` or, if it has none, with late transfers.
  std::vector<std::string> differencesIn(const Execution &planned) const {
    std::vector<std::string> differences = comparison->differencesIn(planned);
    if (!differences.empty() || !withLateTransfers)
      return differences;
    differences = comparison->differencesIn(*withLateTransfers);
    if (!differences.empty())
      differences.emplace_back(
          "the outputs differ only when each transfer is done at its wait; "
          "does an external function touch memory in flight?");
    return differences;
  }

  /// Leaves out the outputs that depend on what memory held at first, on
  /// addresses or on the time.
  LogicalResult ignoreUndetermined() {
    unsigned shift = 0;
    // Floats made of these bytes are 0 and about 1.3e36.
    for (uint8_t fill : {0x00, 0x7B}) {
      FailureOr<Execution> again =
          execute(programs.unplanned, {.subject = "the unplanned program",
                                       .fill = fill,
                                       .addressShift = ++shift});
      if (failed(again))
        return failure();
      comparison->ignoreWhatVaries(*again);
    }
    if (int64_t count = comparison->ignoredCount())
      emitWarning(UnknownLoc::get(instance.context()))
          << "the check leaves out " << countText(count, "value")
          << " that the unplanned program does not determine, as with memory "
             "that is never written, an address or the time";
    return success();
  }

  CompilerInstance &instance;
  Executor &executor;
  const CheckedPrograms &programs;
  std::optional<Execution> withLateTransfers;
  std::optional<OutputComparison> comparison;
};
} // namespace

static void printHeapUse(StringRef label, const HeapUse &heap,
                         unsigned callerBuffers) {
  llvm::errs() << llvm::formatv(
      "{0,-10} {1,11} at the peak, in {2}", label, sizeText(heap.peakBytes),
      countText(heap.allocations - callerBuffers, "allocation"));
  if (callerBuffers)
    llvm::errs() << " and " << countText(callerBuffers, "buffer")
                 << " from the caller";
  llvm::errs() << "\n";
}

static bool isNaNThroughout(const HostArray &array) {
  return array.size() &&
         llvm::all_of(llvm::seq(array.size()),
                      [&](int64_t index) { return array.isNaNAt(index); });
}

LogicalResult berth::checkAgainstUnplanned(CompilerInstance &instance,
                                           Executor &executor,
                                           const CheckedPrograms &programs,
                                           const Execution &planned) {
  OutputChecker checker(instance, executor, programs);
  FailureOr<std::vector<std::string>> differences =
      checker.findDifferences(planned);
  if (failed(differences))
    return failure();
  for (const std::string &difference : *differences)
    instance.emitError() << difference;
  printHeapUse("unplanned", checker.unplannedHeap,
               programs.unplanned.callerBuffers);
  printHeapUse("planned", planned.heap, programs.planned.callerBuffers);
  if (planned.traffic)
    printTraffic(*planned.traffic, llvm::errs());

  if (planned.heap.leakedBlocks)
    instance.emitError() << "the program leaves "
                         << countText(planned.heap.leakedBytes, "byte")
                         << " allocated, in "
                         << countText(planned.heap.leakedBlocks, "block")
                         << " that no result, argument or global refers to";
  if (!differences->empty() || planned.heap.leakedBlocks ||
      programs.hasVerifierFaults)
    return instance.emitError() << "the check failed";

  if (llvm::any_of(planned.results, isNaNThroughout))
    emitWarning(UnknownLoc::get(instance.context()),
                "a result is NaN throughout, so that it agrees shows little");
  llvm::errs() << "check passed: the outputs are bit-identical to the "
                  "unplanned program's";
  if (checker.dropsFastMath)
    llvm::errs() << " without the fastmath flags, which let them differ";
  if (programs.hasTransfers)
    llvm::errs() << ", with transfers done early and late";
  llvm::errs() << "\n";
  return success();
}
