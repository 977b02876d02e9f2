// The order of the rewrites: a dynamic batch becomes a loop, then come the
// buffer rewrites, and last the schedule of each fusion region.

#include "Transforms/Shrink/Shrink.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Dialect/Marks.h"
#include "Schedule/Batch/Batch.h"
#include "Schedule/Raise/FunctionMemory.h"
#include "Schedule/Raise/FusionRegions.h"
#include "Schedule/Schedule.h"
#include "Transforms/BufferOpt/BufferOpt.h"

using namespace mlir;
using namespace berth;

namespace {
struct BufferRewrite {
  /// The name under which reports credit its savings.
  StringLiteral name;
  bufferopt::ChangedFunctions (*run)(const bufferopt::RewriteScope &);
};

constexpr BufferRewrite bufferRewrites[] = {
    {"dead buffers", bufferopt::eraseDeadBuffers},
    {"copies", bufferopt::viewWeights},
    {"copies", bufferopt::elideCopies},
    {"order", bufferopt::sinkBuffers},
    {"remaking", bufferopt::rematerializeFills},
    {"in place", bufferopt::workInPlace},
};

/// What is asked of one function, and what it has gained.
struct FunctionTask {
  FunctionModel &model;
  /// Whether the function is the entry, or is called from it.
  bool servesEntry;
  Objective objective;
  RewriteSavings savings = {};
};
} // namespace

static std::vector<FunctionTask> tasksOf(Program &program,
                                         const CompileOptions &options,
                                         const Objective &objective) {
  SetVector<const FunctionModel *> reached;
  for (const FunctionModel &model : program.functions())
    if (model.function == objective.entry)
      reached.insert(&model);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(reached[next]->callees);

  // The entry's objective is not asked of a function that it does not call.
  Objective byLevel{options.level == OptLevel::Oz ? SlowdownLimit::Moderate
                                                  : SlowdownLimit::Negligible,
                    std::nullopt, nullptr, objective.onProgress};
  std::vector<FunctionTask> tasks;
  for (FunctionModel &model : program.functions())
    tasks.push_back(
        {model, reached.contains(&model),
         !objective.entry || reached.contains(&model) ? objective : byLevel});
  return tasks;
}

static SizeTotal allocationsOf(Operation *function) {
  SizeTotal total;
  DataLayout layout = DataLayout::closest(function);
  function->walk([&](memref::AllocOp alloc) {
    total.add(staticBytes(alloc.getType(), layout));
  });
  return total;
}

/// Collects the savings of each function. Those of `entry` include its callees.
static Shrunk sumUp(ArrayRef<FunctionTask> tasks, Operation *entry) {
  Shrunk shrunk;
  RewriteSavings *whole = nullptr;
  for (const FunctionTask &task : tasks) {
    RewriteSavings &savings = shrunk.savings[task.model.function.getName()] =
        task.savings;
    if (task.model.function == entry)
      whole = &savings;
  }
  for (const FunctionTask &task : tasks) {
    if (!task.servesEntry)
      continue;
    shrunk.load = std::max(shrunk.load, task.savings.after);
    if (task.model.function == entry)
      continue;
    whole->isRewritten |= task.savings.isRewritten;
    whole->allocationsBefore.add(task.savings.allocationsBefore);
    whole->work.add(task.savings.work);
    whole->time.add(task.savings.time);
  }
  return shrunk;
}

/// Whether `model` is one fusion region that writes only its own buffers and
/// donated arguments. There the schedule does all that the buffer rewrites do,
/// and has more freedom if they have not tied buffers together.
static bool isLeftToSchedule(const FunctionModel &model) {
  const PointsTo &pointsTo = *model.pointsTo;
  auto isOwn = [&](unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    return origin.isOwned() ||
           (origin.value && marks::donated.isOn(origin.value));
  };
  auto isOwnOrOnlyRead = [&](Value value) {
    return llvm::all_of(pointsTo.originsOf(value), isOwn) ||
           llvm::none_of(value.getUses(), mayWrite);
  };
  return llvm::all_of(pointsTo.values(), isOwnOrOnlyRead) &&
         schedule::isOneFusionRegion(model);
}

static void rewriteBuffers(Program &program, const CompileOptions &options,
                           MutableArrayRef<FunctionTask> tasks) {
  auto credit = [&](FunctionTask &task, StringRef rewrite) {
    task.savings.note(
        rewrite,
        schedule::FunctionMemory(task.model, options.policy).maxLoad());
  };
  DenseSet<const FunctionModel *> selected;
  for (FunctionTask &task : tasks) {
    if (isLeftToSchedule(task.model))
      continue;
    selected.insert(&task.model);
    credit(task, /*rewrite=*/"");
  }
  auto isSelected = [&](const FunctionModel &model) {
    return selected.contains(&model);
  };
  for (const BufferRewrite &rewrite : bufferRewrites) {
    bufferopt::ChangedFunctions changed =
        rewrite.run({program, options, isSelected});
    for (FunctionTask &task : tasks) {
      if (!changed.contains(&task.model))
        continue;
      credit(task, rewrite.name);
      task.savings.isRewritten = true;
    }
  }
}

Shrunk berth::shrink(ModuleOp module, const CompileOptions &options,
                     const Objective &objective) {
  Program program(module);
  std::vector<FunctionTask> tasks = tasksOf(program, options, objective);
  for (FunctionTask &task : tasks) {
    task.savings.allocationsBefore = allocationsOf(task.model.function);
    if (task.model.pointsTo->usesSharedMemory())
      continue;
    task.savings.splitsBatch = splitBatches(
        task.model.function, options.policy,
        scheduleLimitsFor(task.objective.slowdownLimit).tilingSlowdown,
        task.savings.time.after);
    task.savings.isRewritten = task.savings.splitsBatch;
    if (task.savings.splitsBatch)
      program.refresh(task.model);
  }

  rewriteBuffers(program, options, tasks);

  BufferAliasAnalysis aliases(program);
  for (FunctionTask &task : tasks)
    schedule::applySchedule(schedule::decideSchedule(task.model, aliases,
                                                     options.policy,
                                                     task.objective),
                            options.policy, task.savings);
  return sumUp(tasks, objective.entry);
}
