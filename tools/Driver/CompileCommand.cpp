#include "Driver/Commands.h"
#include "Driver/Output.h"
#include "Report/Report.h"
#include "Report/Text.h"
#include "Transforms/Policy/Dma.h"

#include <chrono>

using namespace mlir;
using namespace berth;

namespace {

/// Says on standard error how far a long search has come. It is silent at
/// first, and then writes a line now and then.
class Progress {
public:
  void operator()(int64_t load) {
    using std::chrono::seconds;
    Clock::time_point now = Clock::now();
    if (now - last < seconds(llvm::errs().is_displayed() ? 1 : 5))
      return;
    last = now;
    llvm::errs() << "berth: searching for "
                 << std::chrono::duration_cast<seconds>(now - start).count()
                 << " s; max load " << sizeText(load) << " so far\n";
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now(), last = start;
};

} // namespace

static LogicalResult writeCsv(Workbench &workbench, const FunctionPlan &entry) {
  const PlannedArena *arena = entry.arenaIn({});
  if (arena && arena->symbolic)
    return workbench.error()
           << "the arena of '" << entry.name
           << "' is symbolic, so it has no one packing problem; give --bound";
  return workbench.files.write(workbench.request.csv, [&](raw_ostream &out) {
    printCsv(entry, arena, out);
  });
}

static LogicalResult writeReport(Workbench &workbench, const Plan &plan,
                                 const FunctionPlan &entry) {
  const Request &request = workbench.request;
  StringRef source = request.program;
  return workbench.files.write(request.report, [&](raw_ostream &out) {
    printHtml(plan, entry, source == "-" ? "<stdin>" : source, request.compile,
              out);
  });
}

LogicalResult berth::writeJson(Workbench &workbench, const Plan &plan,
                               StringRef entry, const Traffic *traffic) {
  if (workbench.request.json.empty())
    return success();
  return workbench.files.write(workbench.request.json, [&](raw_ostream &out) {
    printJson(plan, *plan.find(entry), traffic, out);
  });
}

static LogicalResult runPipeline(Workbench &workbench, Outcome &outcome,
                                 Snapshots *snapshots) {
  const CompileOptions &options = workbench.request.compile;
  ModuleOp module = workbench.module();
  if (!snapshots)
    return workbench.runPasses(module, [&](OpPassManager &manager) {
      addBufferizePasses(manager, options);
      addPlacePasses(manager, options, &outcome);
      addFinishPasses(manager, options, isForC(workbench.request));
    });

  auto finish = [&](ModuleOp program, Dma dma) {
    CompileOptions chosen = options;
    chosen.dma = dma;
    return workbench.runPasses(program, [&](OpPassManager &manager) {
      addFinishPasses(manager, chosen);
    });
  };
  if (failed(workbench.runPasses(module, [&](OpPassManager &manager) {
        addBufferizePasses(manager, options);
      })))
    return failure();
  snapshots->unplanned = module.clone();
  if (failed(workbench.runPasses(module, [&](OpPassManager &manager) {
        addPlacePasses(manager, options, &outcome);
      })))
    return failure();
  if (hasDma(module)) {
    snapshots->transferring = module.clone();
    if (failed(finish(*snapshots->transferring, Dma::Ops)))
      return failure();
  }
  return finish(module, options.dma);
}

FailureOr<Outcome> berth::compile(Workbench &workbench, Snapshots *snapshots) {
  const Request &request = workbench.request;
  FailureOr<FunctionOpInterface> function = workbench.findEntry(
      /*required=*/!request.json.empty() || !request.csv.empty() ||
      !request.curve.empty() || !request.report.empty() ||
      !request.header.empty() || request.compile.needsEntry());
  if (failed(function))
    return failure();
  auto machine = aimAtTarget(workbench);
  if (failed(machine))
    return failure();
  std::optional<std::string> name;
  if (*function)
    name = function->getName();

  Outcome outcome;
  outcome.wantsCurve = !request.curve.empty();
  outcome.onProgress = Progress();
  LogicalResult planned = runPipeline(workbench, outcome, snapshots);
  workbench.missesBudget = outcome.missesBudget;
  if (failed(planned))
    return failure();

  const FunctionPlan *entry = name ? outcome.plan.find(*name) : nullptr;
  if (name && !snapshots &&
      failed(writeJson(workbench, outcome.plan, *name, nullptr)))
    return failure();
  if (!request.csv.empty() &&
      failed(writeCsv(workbench, outcome.plan.withCallees(*entry))))
    return failure();
  if (!request.report.empty() &&
      failed(writeReport(workbench, outcome.plan, *entry)))
    return failure();
  if (outcome.wantsCurve &&
      failed(workbench.files.write(request.curve, [&](raw_ostream &out) {
        printCurve(outcome.curve, out);
      })))
    return failure();
  FailureOr<std::string> figures =
      writeProgram(workbench, entry, machine->get());
  if (failed(figures))
    return failure();

  if (request.command == Command::Compile) {
    if (failed(workbench.files.commit()))
      return failure();
    printSummary(outcome.plan, entry, llvm::errs());
    llvm::errs() << *figures;
    printVerdict(outcome.verdict, llvm::errs());
  }
  return outcome;
}

LogicalResult berth::compileCommand(Workbench &workbench) {
  return compile(workbench);
}
