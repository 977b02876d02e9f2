// The order of the steps on memrefs: simplify, decide, rewrite.

#include "Conversion/Sequences/Cells.h"
#include "Conversion/Sequences/Rewrite.h"
#include "Conversion/Sequences/Steps.h"
#include "Transforms/Boundary/Entry.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

/// A shared `empty` would tie families together, and an unused one is none.
static void separateEmpties(ModuleOp module) {
  SmallVector<EmptyOp> empties;
  module.walk([&](EmptyOp empty) { empties.push_back(empty); });
  for (EmptyOp empty : empties) {
    for (OpOperand &use : llvm::make_early_inc_range(empty->getUses()))
      use.set(OpBuilder(use.getOwner()).clone(*empty)->getResult(0));
    empty.erase();
  }
}

/// Whether two threads may have one cell.
static bool sharesAcrossThreads(const Program &program) {
  for (const FunctionModel &model : program.functions())
    for (Operation *op : model.graph->ops())
      if (model.graph->unorderedParentOf(op) &&
          llvm::any_of(op->getOperands(), isRow))
        return true;
  return false;
}

static void remarkOnHeap(const Family &family) {
  const auto *maker =
      llvm::find_if(family.ops, llvm::IsaPred<InsertOp, SlotsOp, FromTableOp>);
  if (family.pool || family.wayOut.empty() || maker == family.ops.end())
    return;
  Value row = family.rows.front();
  InFlightDiagnostic remark = emitRemark(row.getLoc());
  remark << "this " << row.getType() << " stays on the heap: " << family.reason
         << "; " << family.wayOut;
  if (family.cause)
    remark.attachNote(family.cause->getLoc())
        << "because of this '" << family.cause->getName() << "'";
}

static FailureOr<Decision> decide(const FunctionModel &model, Spreads &spreads,
                                  const CompileOptions &options,
                                  ArrayRef<Bound> stated,
                                  const SteadyArguments &steady) {
  Decision decision;
  decision.elements = decideElements(model, spreads, steady, options.policy);
  decision.families = findFamilies(*model.graph, decision.elements);
  for (Family &family : decision.families) {
    Value row = family.rows.front();
    if (!BoxLayout(scalarTypeOf(row.getType()), model.function, options.policy)
             .stride)
      return emitError(row.getLoc())
             << "the size of " << scalarTypeOf(row.getType())
             << " is not known; lower it to builtin types first";
    if (options.level == OptLevel::O0) {
      family.reason = "-O0 keeps every sequence on the heap";
      family.wayOut.clear();
    }
  }
  if (!decision.families.empty())
    planPools(decision.families, *model.graph, decision.elements, stated,
              options.policy);
  llvm::for_each(decision.families, remarkOnHeap);
  return decision;
}

LogicalResult berth::lowerSequences(ModuleOp module,
                                    const CompileOptions &options,
                                    const SteadyArguments &steady) {
  const Policy &policy = options.policy;
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  if (options.level != OptLevel::O0)
    fuseScans(module, policy);
  module.walk([&](ConcatOp concat) { expandConcat(concat, policy); });
  separateEmpties(module);
  isolateViews(Program(module), policy);

  Program program(module);
  Spreads spreads(program);
  bool areShared = sharesAcrossThreads(program);
  std::vector<std::pair<Operation *, Decision>> decisions;
  for (const FunctionModel &model : program.functions()) {
    FailureOr<Decision> decision = decide(
        model, spreads, options,
        model.function == *entry ? ArrayRef(options.bounds) : ArrayRef<Bound>(),
        steady);
    if (failed(decision))
      return failure();
    decisions.emplace_back(model.function->getParentOp(), std::move(*decision));
  }

  std::map<Operation *, Routines> routines;
  for (auto &[parent, decision] : decisions)
    if (failed(
            rewrite(decision, routines
                                  .try_emplace(parent, cast<ModuleOp>(parent),
                                               policy, areShared)
                                  .first->second)))
      return failure();

  if (failed(retypeAsCells(module, isSequenceOp, isRowType)))
    return failure();
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (!op->getNumRegions() && isMemoryEffectFree(op) && isOpTriviallyDead(op))
      op->erase();
  });
  return success();
}
