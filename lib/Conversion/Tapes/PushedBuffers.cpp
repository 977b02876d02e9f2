#include "Conversion/Tapes/PushedBuffers.h"

#include "Analysis/Access.h"
#include "Analysis/Labels.h"
#include "Conversion/Tapes/BufferStorage.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-tapes"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// The innermost block that is alone in its region and has all of `values`
/// within it, or else the first block of `function`.
static Block *innermostScopeOf(ArrayRef<Value> values,
                               FunctionOpInterface function) {
  auto containsAll = [&](Block *block) {
    return llvm::all_of(values, [&](Value value) {
      Operation *op = value.getDefiningOp();
      return block->findAncestorOpInBlock(
                 op ? *op : *value.getParentBlock()->getParentOp()) != nullptr;
    });
  };
  for (Block *block = Value(values.front()).getParentBlock();
       block->getParentOp() != function;
       block = block->getParentOp()->getBlock())
    if (block->getParent()->hasOneBlock() && containsAll(block))
      return block;
  return &function.front();
}

namespace {
/// Follows the pushed and popped memrefs of one function. A memref that goes to
/// a callee that passes buffer tapes and may keep it, or that comes back from
/// one, counts as pushed on the one side and as popped on the other.
class PushedBufferFinder {
public:
  PushedBufferFinder(const FunctionModel &model, const Program &program,
                     ForwardAliasAnalysis &analysis)
      : model(model), pointsTo(*model.pointsTo), program(program),
        analysis(analysis) {
    FunctionOpInterface function = model.function;
    result.isGivenKeeper = passesBufferTapes(function);
    if (result.isGivenKeeper) {
      if (!model.isOnlyCalledByName())
        giveUp(function, "it has unknown callers");
      for (BlockArgument argument : function.getArguments())
        if (model.summary.arguments[argument.getArgNumber()].isKeptOrFreed())
          notePopped(argument);
    }
    for (Operation *op : model.graph->ops())
      noteOp(op);
    for (unsigned index : pushed)
      notePushedOrigin(pointsTo.origins()[index]);
    for (Value root : llvm::concat<const Value>(popped, result.buffers))
      followAliases(root);
  }

  /// Finds the scope, and makes the checks that depend on the whole group.
  /// `groupBorrows` says whether a caller's buffer may be on a tape.
  void finish(bool groupBorrows) {
    // A free that is erased, or a result that is copied, must not be of a
    // caller's buffer. A free of what is popped is always erased.
    auto mayBeBorrowed = [&](Value value, bool ifPopped) {
      return llvm::any_of(pointsTo.originsOf(value), [&](unsigned index) {
        const Origin &origin = pointsTo.origins()[index];
        return popped.contains(origin.value) ? ifPopped : !origin.isOwned();
      });
    };
    for (Operation *free : result.frees)
      if (mayBeBorrowed(free->getOperand(0), /*ifPopped=*/false))
        giveUp(free, "it may free a caller's buffer");
    DenseSet<Operation *> exits;
    for (OpOperand *use : result.returned) {
      if (!model.isReferenced())
        break;
      if (mayBeBorrowed(use->get(), groupBorrows))
        giveUp(use->getOwner(), "it may return a caller's buffer");
      if (!exits.insert(use->getOwner()).second)
        giveUp(use->getOwner(), "copies of its results would no longer alias");
    }

    FunctionOpInterface function = model.function;
    result.scope = result.isGivenKeeper || inScope.empty()
                       ? &function.front()
                       : innermostScopeOf(inScope, function);
    // Iterations that run at once cannot share a keeper, or an offset of slots.
    SmallVector<Operation *> allocators = result.passingCalls;
    for (Value buffer : result.buffers)
      allocators.push_back(buffer.getDefiningOp());
    for (Operation *op : allocators)
      if (Operation *parent = model.graph->nearestUnorderedParentOf(op);
          parent && !parent->isAncestor(result.scope->getParentOp()))
        giveUp(op, "it may run in parallel with itself");
  }

  PushedBuffers result;
  /// The pushes of memrefs.
  SmallVector<Operation *> pushes;
  /// Whether some buffer cannot be followed.
  bool isLost = false;
  /// Whether a buffer of a caller may be pushed.
  bool borrows = false;

private:
  void giveUp(Operation *op, StringRef reason) {
    LDBG() << "pushed buffers are left alone because of " << labelOf(op) << ": "
           << reason;
    isLost = true;
  }

  void notePopped(Value value) {
    if (isMemRef(value))
      popped.insert(value);
  }

  void notePushed(Value value) {
    if (isMemRef(value))
      pushed |= pointsTo.originsOf(value);
  }

  void noteOp(Operation *op) {
    for (Value value : op->getResults())
      if (containsBufferTape(value.getType()))
        inScope.push_back(value);
    if (isa<PopOp>(op))
      notePopped(op->getResult(0));
    if (isa<PushOp>(op) && isMemRef(op->getOperand(1))) {
      pushes.push_back(op);
      notePushed(op->getOperand(1));
    }
    if (result.isGivenKeeper && model.graph->isReturn(op))
      for (Value value : op->getOperands())
        notePushed(value);
    if (isa<CallOpInterface, memref::GetGlobalOp>(op) &&
        (llvm::any_of(op->getOperandTypes(), containsBufferTape) ||
         llvm::any_of(op->getResultTypes(), containsBufferTape)))
      notePassing(op);
  }

  /// For a call or a global through which a tape of memrefs passes.
  void notePassing(Operation *op) {
    const FunctionModel *callee = program.calleeOf(op);
    if (!callee)
      return giveUp(op, "a tape of buffers passes through it");
    result.passingCalls.push_back(op);
    for (OpOperand &use : op->getOpOperands())
      if (callee->summary.arguments[use.getOperandNumber()].isKeptOrFreed())
        notePushed(use.get());
    for (Value value : op->getResults())
      notePopped(value);
  }

  void notePushedOrigin(const Origin &origin) {
    Operation *op = origin.value ? origin.value.getDefiningOp() : nullptr;
    if (popped.contains(origin.value) || isa_and_nonnull<ub::PoisonOp>(op))
      return;
    if (origin.isOwned() || isa_and_nonnull<memref::AllocaOp>(op)) {
      if (!viewableLayoutOf(origin.value))
        giveUp(op, "its buffer has a layout or a memory space");
      if (pointsTo.originsOf(origin.value).count() > 1)
        giveUp(op, "its result may also be another buffer");
      result.buffers.push_back(origin.value);
      return;
    }
    if (op)
      giveUp(op, "it is not known who frees its result");
    borrows = true;
  }

  void followAliases(Value root) {
    const ForwardAliases &aliases = analysis.aliasesOf(root);
    if (aliases.isLost)
      giveUp(model.function, "a pushed or popped buffer escapes");
    for (Operation *store : aliases.stores)
      if (!isa<PushOp, func::CallOp>(store))
        giveUp(store, "it stores a buffer that is also on a tape");
    for (Operation *free : aliases.frees)
      if (!isa<memref::DeallocOp>(free))
        giveUp(free, "it frees a buffer, and cannot be erased");
    llvm::append_range(inScope, aliases.values);
    result.frees.insert_range(aliases.frees);
    if (result.isGivenKeeper)
      return;
    for (Value value : aliases.values)
      for (OpOperand &use : value.getUses())
        if (model.graph->isReturn(use.getOwner()))
          result.returned.insert(&use);
  }

  const FunctionModel &model;
  const PointsTo &pointsTo;
  const Program &program;
  ForwardAliasAnalysis &analysis;
  OriginSet pushed;
  SetVector<Value> popped;
  /// The values that the scope must contain.
  SmallVector<Value> inScope;
};
} // namespace

std::vector<PushedBuffers>
tape::findPushedBuffers(const TapeCallGroup &group, const Program &program,
                        ForwardAliasAnalysis &aliases) {
  for (const FunctionModel *model : group)
    if (passesBufferTapes(model->function))
      aliases.countAsStores(model->calls);
  std::vector<PushedBufferFinder> finders;
  bool borrows = false, allocates = false, frees = false;
  for (const FunctionModel *model : group) {
    const PushedBufferFinder &finder =
        finders.emplace_back(*model, program, aliases);
    borrows |= finder.borrows;
    allocates |= !finder.result.buffers.empty();
    frees |= !finder.result.frees.empty();
  }
  // If the group allocates none, its frees are of what its callers hand over.
  bool isLost = frees && !allocates;
  for (PushedBufferFinder &finder : finders) {
    finder.finish(borrows);
    isLost |= finder.isLost;
  }
  std::vector<PushedBuffers> results(group.size());
  for (auto [result, finder] : llvm::zip(results, finders)) {
    if (isLost)
      result.unownedPushes.insert_range(finder.pushes);
    else if (allocates)
      result = std::move(finder.result);
  }
  return results;
}

#undef DEBUG_TYPE
