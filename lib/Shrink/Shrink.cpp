// The order of the rewrites.

#include "Shrink/Shrink.h"

#include "Shrink/Batch/Batch.h"
#include "Shrink/Buffers/Buffers.h"
#include "Shrink/Lift/Sections.h"
#include "Shrink/Sections.h"

using namespace mlir;
using namespace berth;

namespace {
struct BufferRewrite {
  StringLiteral name;
  bool (*run)(Program &, const CompileOptions &);
};

constexpr BufferRewrite bufferRewrites[] = {
    {"dead buffers", eraseDeadBuffers}, {"copies", viewWeights},
    {"copies", elideCopies},            {"order", sinkBuffers},
    {"remaking", remakeFilledBuffers},  {"in place", workInPlace}};

/// One function's part.
struct Task {
  FunctionModel &model;
  Aim aim;
  Savings savings = {};
};
} // namespace

static std::vector<Task> tasksOf(Program &program, const CompileOptions &options,
                                 const Aim &aim) {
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
    tasks.push_back({model, !aim.entry || reached.contains(&model) ? aim : plain});
  return tasks;
}

llvm::StringMap<Savings> berth::shrink(ModuleOp module,
                                       const CompileOptions &options,
                                       const Aim &aim) {
  Program program(module);
  std::vector<Task> tasks = tasksOf(program, options, aim);
  for (Task &task : tasks) {
    task.savings.splitsBatch = splitBatches(
        task.model.function, options.policy, allowanceFor(task.aim.spending).toTile);
    task.savings.isRewritten = task.savings.splitsBatch;
    if (task.savings.splitsBatch)
      program.refresh(task.model);
  }

  // Within a section, the graph does all that these do, and has more freedom if
  // they have not tied buffers together.
  if (!llvm::all_of(program.functions(), graph::isOneSection)) {
    auto note = [&](StringRef name) {
      for (Task &task : tasks)
        task.savings.note(name, graph::maxLoadOf(task.model, options.policy));
    };
    note("");
    for (const BufferRewrite &rewrite : bufferRewrites)
      if (rewrite.run(program, options)) {
        note(rewrite.name);
        for (Task &task : tasks)
          task.savings.isRewritten = true;
      }
  }

  llvm::StringMap<Savings> all;
  for (Task &task : tasks) {
    shrinkSections(task.model, options.policy, task.aim, task.savings);
    all[task.model.function.getName()] = std::move(task.savings);
  }
  return all;
}
