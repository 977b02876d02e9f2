// The order of the steps on memrefs: normalize, decide, rewrite, retype.

#include "Conversion/Sequences/Rewrite.h"
#include "Conversion/Sequences/Runtime/BlockType.h"
#include "Conversion/Sequences/Sequence.h"
#include "mlir/IR/Iterators.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-sequences"

using namespace mlir;
using namespace berth;
using namespace berth::sequence;

static void remarkIfOnHeap(const ContainerClass &aliasClass,
                           const SequenceStorage &storage) {
  const auto *heap = std::get_if<SequenceHeapReason>(&storage);
  bool allocates = llvm::any_of(aliasClass.ops,
                                llvm::IsaPred<InsertOp, SlotsOp, FromTableOp>);
  if (!heap || heap->hint.empty() || !allocates)
    return;
  Value container = aliasClass.containers.front();
  InFlightDiagnostic remark = emitRemark(container.getLoc());
  remark << "this " << container.getType()
         << " stays on the heap: " << heap->reason << "; " << heap->hint;
  if (heap->cause)
    remark.attachNote(heap->cause->getLoc())
        << "because of this '" << heap->cause->getName() << "'";
}

static void removeImmutableMarks(ModuleOp module) {
  module.walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    for (unsigned number : llvm::seq(function.getNumArguments()))
      marks::immutable.remove(MarkSite::argument(function, number));
    return WalkResult::skip();
  });
}

LogicalResult berth::lowerSequences(ModuleOp module,
                                    const CompileOptions &options) {
  normalizeSequences(module, options);
  FailureOr<std::vector<SequenceDecision>> decisions =
      decideSequences(module, options);
  if (failed(decisions))
    return failure();
  for (const SequenceDecision &decision : *decisions) {
    LDBG_OS([&](raw_ostream &out) { decision.print(out); });
    for (auto [aliasClass, storage] :
         llvm::zip(decision.classes, decision.storage))
      remarkIfOnHeap(aliasClass, storage);
  }

  removeImmutableMarks(module);

  // Each nested module gets its own copies of the routines.
  std::map<Operation *, RoutineLibrary> libraries;
  for (const SequenceDecision &decision : *decisions) {
    auto parent = cast<ModuleOp>(decision.function->getParentOp());
    auto [library, isNew] = libraries.try_emplace(
        parent, parent, options.policy, sequenceRoutineSources(),
        decision.needsAtomicCounts);
    if (failed(rewriteSequences(decision, library->second)))
      return failure();
  }

  if (failed(retypeAsBlocks(module, isSequenceOp, isContainerType)))
    return failure();
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (!op->getNumRegions() && isMemoryEffectFree(op) && isOpTriviallyDead(op))
      op->erase();
  });
  return success();
}

#undef DEBUG_TYPE
