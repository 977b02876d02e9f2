#include "Conversion/Sequences/Decision.h"

#include "Analysis/Labels.h"
#include "Conversion/Sequences/Concat.h"
#include "Conversion/Sequences/Runtime/BlockLayout.h"
#include "Conversion/Sequences/Scans.h"
#include "Support/Quantities.h"
#include "Transforms/Boundary/Entry.h"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

static void printStorage(const SequenceStorage &storage, raw_ostream &out) {
  if (const auto *heap = std::get_if<SequenceHeapReason>(&storage)) {
    out << "on the heap: " << heap->reason;
    if (heap->cause)
      out << ", because of " << labelOf(heap->cause);
    out << '\n';
    return;
  }
  const auto &pool = std::get<SequencePool>(storage);
  out << "in a pool, with a length of at most " << pool.maxLength << '\n';
  for (auto [number, sizeClass] : llvm::enumerate(pool.sizeClasses))
    out << "    " << countText(sizeClass.blocks, number ? "element" : "table")
        << " of " << countText(sizeClass.blockBytes, "byte") << '\n';
}

void SequenceDecision::print(raw_ostream &out) const {
  out << '@' << FunctionOpInterface(function).getName();
  out << (needsAtomicCounts ? ", with atomic counts\n" : "\n");
  for (auto [aliasClass, where] : llvm::zip(classes, storage)) {
    out << "  the class of " << labelOf(aliasClass.containers.front())
        << " is ";
    printStorage(where, out);
    for (Operation *op : aliasClass.ops)
      elements.print(op, out);
  }
}

/// Gives each use an `empty` of its own. A shared one would join alias classes,
/// and an unused one would be a class.
static void separateEmpties(ModuleOp module) {
  SmallVector<EmptyOp> empties;
  module.walk([&](EmptyOp empty) { empties.push_back(empty); });
  for (EmptyOp empty : empties) {
    for (OpOperand &use : llvm::make_early_inc_range(empty->getUses()))
      use.set(OpBuilder(use.getOwner()).clone(*empty)->getResult(0));
    empty.erase();
  }
}

void sequence::normalizeSequences(ModuleOp module,
                                  const CompileOptions &options) {
  if (options.level != OptLevel::O0)
    fuseScans(module, options.policy);
  module.walk([&](ConcatOp concat) { expandConcat(concat, options.policy); });
  separateEmpties(module);
  copyWrittenElements(Program(module), options.policy);
}

static bool mayShareAcrossThreads(const Program &program) {
  for (const FunctionModel &model : program.functions())
    for (Operation *op : model.graph->ops())
      if (model.graph->unorderedParentOf(op) &&
          llvm::any_of(op->getOperands(), isContainer))
        return true;
  return false;
}

static LogicalResult checkScalarSizes(const SequenceDecision &decision,
                                      const Policy &policy) {
  for (const ContainerClass &aliasClass : decision.classes)
    if (!ElementBlockLayout(aliasClass.scalarType(), decision.function, policy)
             .stride)
      return emitError(aliasClass.containers.front().getLoc())
             << "the size of " << aliasClass.scalarType()
             << " is not known; lower it to builtin types first";
  return success();
}

FailureOr<std::vector<SequenceDecision>>
sequence::decideSequences(ModuleOp module, const CompileOptions &options) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  Program program(module);
  ForwardAliasAnalysis aliases(program);
  bool needsAtomicCounts = mayShareAcrossThreads(program);
  std::vector<SequenceDecision> decisions;
  for (const FunctionModel &model : program.functions()) {
    SequenceDecision decision;
    decision.function = model.function;
    decision.needsAtomicCounts = needsAtomicCounts;
    decision.elements = decideElements(model, aliases, options.policy);
    decision.classes = findAliasClasses(*model.graph, decision.elements);
    if (decision.classes.empty())
      continue;
    if (failed(checkScalarSizes(decision, options.policy)))
      return failure();
    ArrayRef<Bound> stated;
    if (model.function == *entry)
      stated = options.bounds;
    if (options.level == OptLevel::O0)
      decision.storage.assign(
          decision.classes.size(),
          SequenceHeapReason{"-O0 keeps every sequence on the heap"});
    else
      decision.storage = decidePools(decision.classes, *model.graph,
                                     decision.elements, stated, options.policy);
    decisions.push_back(std::move(decision));
  }
  return decisions;
}
