#include "Compiler/Fit.h"

#include "Compiler/Budget.h"
#include "Compiler/Scratchpad.h"
#include "Placement/Place.h"
#include "Transforms/Boundary/Alignments.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/LifetimeEnds.h"
#include "Transforms/Shrink/Shrink.h"

#include <thread>

using namespace mlir;
using namespace berth;

constexpr int maxTries = 6;
/// The part of its arena that one point of the curve aims below the last.
constexpr double curveStep = 0.3;

namespace {
/// A placed program, and what placing it said.
struct Attempt {
  /// Over all the functions: how many have no bound, then arenas and results.
  std::pair<int, int64_t> footprint() const {
    std::pair<int, int64_t> sum;
    for (const FunctionPlan &function : plan.functions) {
      sum.first += !isBounded(function);
      sum.second += arenaBytes(function) + function.resultBytes.value_or(0);
    }
    return sum;
  }

  OwningOpRef<ModuleOp> module;
  Plan plan;
  std::vector<Diagnostic> diagnostics;
  /// With its callees' buffers.
  FunctionPlan entry;
  /// As in `Shrunk`.
  int64_t load = 0;
};

class Fitter {
public:
  Fitter(ModuleOp module, const CompileOptions &options, Fitting &fitting)
      : module(module), options(options), fitting(fitting) {}

  LogicalResult run() {
    FailureOr<FunctionOpInterface> entry =
        findEntry(module, options.entry, options.budget || fitting.wantsCurve,
                  module.getLoc());
    if (failed(entry))
      return failure();
    Location location = *entry ? entry->getLoc() : module.getLoc();
    if (*entry)
      name = entry->getName();
    if (options.budget && options.level == OptLevel::O0)
      return emitError(location)
             << "a budget is for an arena, and -O0 has none";
    if (options.level >= OptLevel::O2) {
      if (failed(unplan(module)))
        return failure();
      markLifetimeEnds(module);
      original = module.clone();
    }

    std::optional<Attempt> best = choose();
    if (best && fitting.wantsCurve)
      traceCurve(*best);
    if (!best || hasFailed)
      return failure();
    move(*best->module, module);
    replay(best->diagnostics);
    fitting.plan = std::move(best->plan);
    fitting.missesBudget =
        options.budget && failed(checkBudget(best->entry, *options.budget,
                                             bool(original), location));
    return failure(fitting.missesBudget);
  }

private:
  static void move(ModuleOp from, ModuleOp to) {
    to.getBodyRegion().takeBody(from.getBodyRegion());
    to->setAttrs(from->getAttrDictionary());
  }

  void replay(std::vector<Diagnostic> &diagnostics) {
    for (Diagnostic &diagnostic : diagnostics)
      module.getContext()->getDiagEngine().emit(std::move(diagnostic));
  }

  /// It works in `module` itself, which may take its data layout from an op
  /// around it. Without an aim, it only places.
  std::optional<Attempt> attempt(std::optional<Aim> aim) {
    if (hasFailed)
      return std::nullopt;
    if (std::exchange(isUsed, true))
      move(*OwningOpRef<ModuleOp>(original->clone()), module);
    Attempt made;
    FailureOr<Plan> plan = failure();
    Shrunk shrunk;
    {
      ScopedDiagnosticHandler keep(
          module.getContext(),
          [&, thread = std::this_thread::get_id()](Diagnostic &diagnostic) {
            if (thread != std::this_thread::get_id())
              return failure();
            made.diagnostics.push_back(std::move(diagnostic));
            return success();
          });
      if (aim) {
        if (name)
          aim->entry = *findEntry(module, options.entry, true, module.getLoc());
        if (fitting.onProgress)
          aim->onProgress = fitting.onProgress;
        shrunk = shrink(module, options, *aim);
      }
      auto retract = [&, kept = made.diagnostics.size()] {
        while (made.diagnostics.size() > kept)
          made.diagnostics.pop_back();
      };
      plan = options.scratchpad
                 ? stageAndPlace(module, options, retract, fitting.missesBudget)
                 : place(module, options);
    }
    hasFailed = failed(plan);
    if (hasFailed) {
      replay(made.diagnostics);
      return std::nullopt;
    }
    made.plan = std::move(*plan);
    made.load = shrunk.load;
    for (FunctionPlan &function : made.plan.functions)
      function.savings = shrunk.savings.lookup(function.name);
    if (const FunctionPlan *entry = name ? made.plan.find(*name) : nullptr)
      made.entry = made.plan.withCallees(*entry);
    made.module = ModuleOp::create(module.getLoc());
    move(module, *made.module);
    module.getBodyRegion().emplaceBlock();
    return made;
  }

  static Aim aimAt(Spending spending, std::optional<int64_t> load = {}) {
    return {spending, load, nullptr, nullptr};
  }

  std::optional<Attempt> choose() {
    if (!original)
      return attempt(std::nullopt);
    if (!options.budget)
      return smallest(options.level);
    if (options.level == OptLevel::Oz)
      if (std::optional<Attempt> least = smallest(OptLevel::Oz);
          !least || fits(*least))
        return least;
    return withinBudget();
  }

  /// No level is ever larger than the one before it.
  std::optional<Attempt> smallest(OptLevel level) {
    std::optional<Attempt> best = attempt(aimAt(Spending::Nothing));
    auto consider = [&](std::optional<Attempt> other) {
      if (other && other->footprint() < best->footprint())
        best = std::move(other);
    };
    auto mayBeWorse = [](const FunctionPlan &function) {
      const Savings &savings = function.savings;
      return savings.isRewritten &&
             arenaBytes(function) + function.resultBytes.value_or(0) >
                 savings.before;
    };
    if (best && llvm::any_of(best->plan.functions, mayBeWorse))
      consider(attempt(std::nullopt));
    if (best && level == OptLevel::Oz)
      consider(attempt(aimAt(Spending::Some)));
    return best;
  }

  bool fits(const Attempt &made) const {
    return options.budget && isBounded(made.entry) &&
           arenaBytes(made.entry) <= *options.budget;
  }

  std::optional<Attempt> withinBudget() {
    std::optional<Attempt> made = attempt(aimAt(Spending::Nothing, INT64_MAX));
    if (!made || fits(*made))
      return made;
    int64_t load = *options.budget + made->entry.resultBytes.value_or(0);
    for (int tries = 0; tries < maxTries; ++tries) {
      made = attempt(aimAt(Spending::Any, load));
      if (made && fits(*made) &&
          (tries || made->entry.savings.time.ratio() >
                        1 + allowanceFor(Spending::Nothing).toTile)) {
        // Placement may make less of a load than was aimed at, or more.
        std::optional<Attempt> usual = smallest(OptLevel::O2);
        if (usual && fits(*usual) &&
            usual->entry.savings.time.ratio() <
                made->entry.savings.time.ratio())
          return usual;
      }
      if (!made || fits(*made) || !isBounded(made->entry))
        return made;
      if (!made->load || made->load > load)
        break;
      // The same excess may well come back, so each step is longer.
      int64_t excess = arenaBytes(made->entry) - *options.budget;
      load = std::max(made->load / 2,
                      made->load - excess - (made->load / 128 << tries));
    }
    made = smallest(OptLevel::Oz);
    if (!made || fits(*made))
      return made;
    return leastOfAll(std::move(*made));
  }

  /// From what -Oz reaches. Neither depends on the budget, so the size that
  /// they reach is met when it is given as one.
  Attempt leastOfAll(Attempt small) {
    std::optional<Attempt> other = attempt(aimAt(Spending::Any));
    bool isLess = other && isBounded(other->entry) &&
                  (!isBounded(small.entry) ||
                   arenaBytes(other->entry) < arenaBytes(small.entry));
    return std::move(isLess ? *other : small);
  }

  void traceCurve(const Attempt &chosen) {
    std::vector<CurvePoint> points;
    auto add = [&](const Attempt &made) {
      const Savings &savings = made.entry.savings;
      if (isBounded(made.entry))
        points.push_back({arenaBytes(made.entry), savings.work.ratio(),
                          savings.time.ratio()});
    };
    add(chosen);
    std::optional<Attempt> least =
        original ? smallest(OptLevel::Oz) : std::nullopt;
    if (least) {
      add(*least);
      least = leastOfAll(std::move(*least));
      add(*least);
    }
    for (int64_t load = INT64_MAX; least && load > least->load;) {
      std::optional<Attempt> made = attempt(
          aimAt(load == INT64_MAX ? Spending::Nothing : Spending::Any, load));
      if (!made || made->load > load)
        break;
      int64_t arena = arenaBytes(made->entry);
      if (arena >= arenaBytes(least->entry))
        add(*made);
      // An arena without a bound gets one only if time may be spent.
      if (!isBounded(made->entry))
        load = load == INT64_MAX ? load - 1 : 0;
      else
        load = arena ? made->load - 1 - int64_t(curveStep * double(arena)) : 0;
    }
    llvm::sort(points, [](const CurvePoint &a, const CurvePoint &b) {
      return std::pair(a.time, a.arenaBytes) < std::pair(b.time, b.arenaBytes);
    });
    for (const CurvePoint &point : points)
      if (fitting.curve.empty() ||
          point.arenaBytes < fitting.curve.back().arenaBytes)
        fitting.curve.push_back(point);
  }

  ModuleOp module;
  const CompileOptions &options;
  Fitting &fitting;
  std::optional<std::string> name;
  /// Null if there is nothing to try but placement.
  OwningOpRef<ModuleOp> original;
  bool isUsed = false, hasFailed = false;
};
} // namespace

LogicalResult berth::fit(ModuleOp module, const CompileOptions &options,
                         Fitting &fitting) {
  CompileOptions own = options;
  if (own.io == Io::Arena) {
    if (own.level == OptLevel::O0)
      return emitError(module.getLoc())
             << "inputs cannot lie in an arena, since -O0 has none";
    if (own.policy.workspaceIn({}) == Workspace::Heap)
      own.policy.spaces["0"].workspace = Workspace::Argument;
    if (failed(unplan(module)) || failed(moveIoIntoArena(module, own)))
      return failure();
  }
  alignAsAssumed(module);
  return success(succeeded(Fitter(module, own, fitting).run()) &&
                 succeeded(closeArenaIo(module)));
}
