// The order of the rewrites.

#include "Transforms/Shrink/Shrink.h"

#include "Analysis/Sizes/ByteSize.h"
#include "Schedule/Batch/Batch.h"
#include "Schedule/Raise/Occupancy.h"
#include "Schedule/Raise/Sections.h"
#include "Schedule/Sections.h"
#include "Transforms/BufferOpt/Buffers.h"

using namespace mlir;
using namespace berth;

namespace {
struct BufferRewrite {
  StringLiteral name;
  bool (*run)(Program &, const CompileOptions &);
};

constexpr BufferRewrite bufferRewrites[] = {{"dead buffers", eraseDeadBuffers},
                                            {"copies", viewWeights},
                                            {"copies", elideCopies},
                                            {"order", sinkBuffers},
                                            {"remaking", remakeFilledBuffers},
                                            {"in place", workInPlace}};

/// One function's part.
struct Task {
  FunctionModel &model;
  bool servesEntry;
  Aim aim;
  Savings savings = {};
};
} // namespace

static std::vector<Task>
tasksOf(Program &program, const CompileOptions &options, const Aim &aim) {
  SetVector<const FunctionModel *> reached;
  for (const FunctionModel &model : program.functions())
    if (model.function == aim.entry)
      reached.insert(&model);
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(reached[next]->callees);

  Aim plain{options.level == OptLevel::Oz ? Spending::Some : Spending::Nothing,
            std::nullopt, nullptr, aim.onProgress};
  std::vector<Task> tasks;
  for (FunctionModel &model : program.functions())
    tasks.push_back({model, reached.contains(&model),
                     !aim.entry || reached.contains(&model) ? aim : plain});
  return tasks;
}

static Total allocationsOf(Operation *function) {
  Total total;
  DataLayout layout = DataLayout::closest(function);
  function->walk([&](memref::AllocOp alloc) {
    total.add(staticBytes(alloc.getType(), layout));
  });
  return total;
}

static Shrunk sumUp(ArrayRef<Task> tasks, Operation *entry) {
  Shrunk shrunk;
  Savings *whole = nullptr;
  for (const Task &task : tasks) {
    Savings &savings = shrunk.savings[task.model.function.getName()] =
        task.savings;
    if (task.model.function == entry)
      whole = &savings;
  }
  for (const Task &task : tasks) {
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

Shrunk berth::shrink(ModuleOp module, const CompileOptions &options,
                     const Aim &aim) {
  Program program(module);
  std::vector<Task> tasks = tasksOf(program, options, aim);
  for (Task &task : tasks) {
    task.savings.allocationsBefore = allocationsOf(task.model.function);
    if (task.model.pointsTo->usesSharedMemory())
      continue;
    task.savings.splitsBatch = splitBatches(
        task.model.function, options.policy,
        allowanceFor(task.aim.spending).toTile, task.savings.time.after);
    task.savings.isRewritten = task.savings.splitsBatch;
    if (task.savings.splitsBatch)
      program.refresh(task.model);
  }

  // Within a section, the graph does all that these do, and has more freedom if
  // they have not tied buffers together.
  if (!llvm::all_of(program.functions(), schedule::isOneSection)) {
    auto note = [&](StringRef name) {
      for (Task &task : tasks)
        task.savings.note(
            name, schedule::Occupancy(task.model, options.policy).maxLoad());
    };
    note("");
    for (const BufferRewrite &rewrite : bufferRewrites)
      if (rewrite.run(program, options)) {
        note(rewrite.name);
        for (Task &task : tasks)
          task.savings.isRewritten = true;
      }
  }

  BufferAliasAnalysis aliases(program);
  for (Task &task : tasks)
    shrinkSections(task.model, aliases, options.policy, task.aim, task.savings);
  return sumUp(tasks, aim.entry);
}
