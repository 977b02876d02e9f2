#include "Placement/Prepare/ExportedFunctions.h"

#include "Transforms/Boundary/ResultArguments.h"
#include "Transforms/Boundary/Wrappers.h"

using namespace mlir;
using namespace berth;

LogicalResult berth::checkResultsAreComplete(const Program &program) {
  for (FunctionModel &model : program.functions())
    for (auto [number, result] : llvm::enumerate(model.summary.results))
      if (result.inUse && model.function.isPublic())
        return emitError(model.function->getLoc())
               << "result " << number << " of '" << model.function.getName()
               << "' cannot become an argument, since a task may still work on "
                  "it when the function returns; wait for the task first, or "
                  "use --results heap";
  return success();
}

/// Whether the options change what a call of `function` from outside passes or
/// is checked for.
static bool hasOwnCallingConvention(FunctionOpInterface function,
                                    FunctionOpInterface entry,
                                    const CompileOptions &options) {
  if (!function.isPublic())
    return false;
  auto isNotFromHeap = [](const SpacePolicy &policy) {
    return policy.workspace.value_or(Workspace::Heap) != Workspace::Heap;
  };
  bool hasOwnWorkspace =
      isNotFromHeap(options.policy.everywhere) ||
      llvm::any_of(llvm::make_second_range(options.policy.spaces),
                   isNotFromHeap);
  bool checksBounds = function == entry && !options.bounds.empty();
  return options.results == Results::Argument || hasOwnWorkspace ||
         checksBounds;
}

/// Returns the functions that allocate, by themselves or through a callee.
static DenseSet<const FunctionModel *>
findAllocatingFunctions(const Program &program) {
  DenseSet<const FunctionModel *> allocating;
  auto isAllocating = [&](const FunctionModel *callee) {
    return allocating.contains(callee);
  };
  for (const FunctionModel *model : program.calleesFirst())
    if (llvm::any_of(model->graph->ops(),
                     llvm::IsaPred<memref::AllocOp, memref::AllocaOp>) ||
        llvm::any_of(model->callees, isAllocating))
      allocating.insert(model);
  return allocating;
}

bool berth::prepareExportedFunctions(ModuleOp module, const Program &program,
                                     FunctionOpInterface entry,
                                     const CompileOptions &options) {
  DenseSet<const FunctionModel *> allocating = findAllocatingFunctions(program);
  std::optional<SymbolReferences> references;
  SmallVector<func::FuncOp> exported;
  for (FunctionModel &model : program.functions()) {
    auto function = dyn_cast<func::FuncOp>(*model.function);
    if (!function || !isExported(function))
      continue;
    exported.push_back(function);
    if (!model.isReferenced())
      continue;
    bool canShareCallersArena = options.level != OptLevel::O0 &&
                                allocating.contains(&model) &&
                                !model.recursive && !model.referencedOtherwise;
    if (!canShareCallersArena &&
        !hasOwnCallingConvention(function, entry, options))
      continue;
    if (!references)
      references.emplace(module);
    references->moveBodyAside(function);
  }
  if (options.results != Results::Argument)
    return references.has_value();
  for (func::FuncOp function : exported)
    if (function.isPublic())
      turnResultsIntoArguments(function, options.policy);
  return true;
}
