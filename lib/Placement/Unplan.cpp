// Turns a planned program back into one with an allocation for each buffer.
//
//   %arena = memref.alloc() {berth.arena}
//   %a = memref.view %arena[%c64][]      =>    %a = memref.alloc()
//   "use"(%a)                                  "use"(%a)
//   memref.dealloc %arena {berth.free}
//
// Callers go on allocating the results of internal functions, which is right as
// it stands.

#include "Dialect/Marks.h"
#include "Placement/Place.h"
#include "Placement/Rewrite/Erase.h"
#include "Placement/Rewrite/LayoutOffsets.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/Wrappers.h"
#include "Transforms/Policy/Apply.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace berth;

/// Returns the arguments with `mark`, if `op` is a function with a body.
static SmallVector<BlockArgument> argumentsMarked(Operation *op,
                                                  const Mark &mark) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function || function.isExternal() || !function.getArgAttrsAttr())
    return {};
  return llvm::filter_to_vector(
      function.getArguments(),
      [&](BlockArgument argument) { return mark.isOn(argument); });
}

/// Replaces `op`, which gives a buffer its place, by an allocation with the
/// alignment that `alignmentMark` states. Returns the allocation.
static Value replaceByAlloc(Operation *op, ValueRange sizes,
                            const IntegerMark &alignmentMark) {
  OpBuilder builder(op);
  int64_t bytes = alignmentMark.get(op).value_or(1);
  auto buffer = memref::AllocOp::create(
      builder, op->getLoc(), cast<MemRefType>(op->getResult(0).getType()),
      sizes,
      builder.getI64IntegerAttr(Policy::isValidAlignment(bytes) ? bytes : 1));
  marks::slot.copy(op, buffer);
  marks::frame.copy(op, buffer);
  op->replaceAllUsesWith(buffer);
  op->erase();
  return buffer;
}

/// Gives a buffer that lies in a result argument an allocation of its own.
static LogicalResult undoOutputReuse(memref::ReinterpretCastOp buffer) {
  MemRefType type = buffer.getType();
  int64_t offset = buffer.getStaticOffset(0);
  bool canMove = offset >= 0 && type.hasStaticShape() &&
                 (offset == 0 || acceptsLayoutOffset(buffer));
  if (!canMove || !addLayoutOffset(type, -offset).getLayout().isIdentity())
    return emitError(buffer.getLoc())
           << "this buffer cannot be moved out of the result that it lies in; "
              "start again from the unplanned program";
  buffer.getResult().setType(addLayoutOffset(type, -offset));
  addLayoutOffsetToViews(replaceByAlloc(buffer, {}, marks::alignment), -offset);
  return success();
}

/// Gives an instance that lies in a slot or a slice an allocation of its own.
static LogicalResult undoInstance(Operation *op) {
  ValueRange sizes;
  if (auto view = dyn_cast<memref::ViewOp>(op))
    sizes = view.getSizes();
  else if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op))
    sizes = cast.getSizes();
  auto type = op->getNumResults() == 1
                  ? dyn_cast<MemRefType>(op->getResult(0).getType())
                  : nullptr;
  if (!type || size_t(type.getNumDynamicDims()) != sizes.size())
    return emitError(op->getLoc())
           << "'" << marks::instance.name << "' does not belong on this '"
           << op->getName() << "'; start again from the unplanned program";
  replaceByAlloc(op, sizes, marks::instance);
  return success();
}

/// Whether `op` is a call that takes all of `arena` as its callee's workspace.
/// Canonicalization folds away the view of a workspace that fills its arena.
static bool takesAsWorkspace(Operation *op, Value arena) {
  auto call = dyn_cast<func::CallOp>(op);
  if (!call || llvm::count(op->getOperands(), arena) != 1)
    return false;
  Operation *callee =
      SymbolTable::lookupNearestSymbolFrom(op, call.getCalleeAttr());
  auto receivesArena = [&](BlockArgument argument) {
    return op->getOperand(argument.getArgNumber()) == arena;
  };
  return callee &&
         llvm::any_of(argumentsMarked(callee, marks::arena), receivesArena);
}

/// Gives each view of `arena` an allocation of its own.
static LogicalResult undoArena(Value arena) {
  for (Operation *user : llvm::to_vector(arena.getUsers())) {
    if (auto view = dyn_cast<memref::ViewOp>(user))
      replaceByAlloc(view, view.getSizes(), marks::alignment);
    else if (isa<memref::DeallocOp>(user) || isOpTriviallyDead(user))
      user->erase();
    else if (!takesAsWorkspace(user, arena))
      return emitError(user->getLoc())
             << "'" << user->getName()
             << "' uses an arena as a whole, so its buffers cannot be told "
                "apart; start again from the unplanned program";
  }
  return success();
}

static LogicalResult undoInstancesAndArenas(ModuleOp module) {
  SmallVector<Operation *> instances;
  SmallVector<Value> arenas;
  module.walk([&](Operation *op) {
    llvm::append_range(arenas, argumentsMarked(op, marks::arena));
    if (marks::arena.isOn(op) && isa<memref::AllocOp, memref::GetGlobalOp>(op))
      arenas.push_back(op->getResult(0));
    else if (marks::instance.isOn(op))
      instances.push_back(op);
  });
  for (Operation *op : instances)
    if (failed(undoInstance(op)))
      return failure();
  for (Value arena : arenas)
    if (failed(undoArena(arena)))
      return failure();
  return success();
}

/// Erases the slots, callee workspaces and arenas that are now unused, and the
/// arithmetic that served them.
static void eraseUnusedStorage(ModuleOp module) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumRegions() || !op->getNumResults())
      return;
    bool isStorage =
        marks::slot.isOn(op) || marks::frame.isOn(op) || marks::arena.isOn(op);
    if ((isStorage || isMemoryEffectFree(op)) && isOpTriviallyDead(op))
      op->erase();
  });
}

/// Erases the workspace arguments, and the unused result arguments of private
/// functions. Returns whether there were any.
static bool eraseAddedArguments(ModuleOp module) {
  SymbolReferences references(module);
  bool erased = false;
  module.walk([&](func::FuncOp function) {
    BitVector unused(function.getNumArguments());
    for (BlockArgument argument : argumentsMarked(function, marks::arena))
      unused.set(argument.getArgNumber());
    for (BlockArgument argument : argumentsMarked(function, marks::result))
      unused[argument.getArgNumber()] =
          argument.use_empty() && function.isPrivate();
    if (unused.none() || !llvm::all_of(references.usersOf(function),
                                       llvm::IsaPred<func::CallOp>))
      return;
    for (Operation *call : references.usersOf(function)) {
      call->eraseOperands(unused);
      cast<func::CallOp>(call).removeArgAttrsAttr();
    }
    erased |= succeeded(function.eraseArguments(unused));
  });
  return erased;
}

namespace {
/// The ops that placement has added, other than arenas and their views.
struct PlacementOps {
  /// Frees, the loops that serve them, and checks of sizes.
  SmallVector<Operation *> freesAndChecks;
  /// Static workspaces, sentinels, and the functions that size workspaces.
  SmallVector<Operation *> symbols;
  SmallVector<memref::ReinterpretCastOp> inResultArguments;
};
} // namespace

/// Finds those ops, and removes the marks that only describe a buffer.
static PlacementOps findOpsAndRemoveMarks(ModuleOp module) {
  PlacementOps found;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (marks::buffer.remove(op))
      if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op))
        found.inResultArguments.push_back(cast);
    for (BlockArgument result : argumentsMarked(op, marks::result))
      marks::alignment.remove(result);
    marks::unmanaged.remove(op);
    bool isFreeOrCheck = marks::free.isOn(op) || marks::check.isOn(op);
    if (isa<SymbolOpInterface>(op)) {
      if (isFreeOrCheck || marks::arena.isOn(op) ||
          marks::workspaceSize.isOn(op))
        found.symbols.push_back(op);
    } else if (isFreeOrCheck && !op->getNumResults() &&
               !op->mightHaveTrait<OpTrait::IsTerminator>()) {
      found.freesAndChecks.push_back(op);
      return WalkResult::skip();
    }
    return WalkResult::advance();
  });
  return found;
}

LogicalResult berth::unplan(ModuleOp module) {
  if (!hasPlanMarks(module))
    return success();
  restoreStockOps(module);
  reopenArenaIo(module);

  PlacementOps added = findOpsAndRemoveMarks(module);
  for (memref::ReinterpretCastOp buffer : added.inResultArguments)
    if (failed(undoOutputReuse(buffer)))
      return failure();
  eraseFrees(added.freesAndChecks);
  if (failed(undoInstancesAndArenas(module)))
    return failure();
  // An argument may be passed on to a callee, which has to lose its own first.
  do
    eraseUnusedStorage(module);
  while (eraseAddedArguments(module));
  module.walk([](Operation *op) {
    marks::slot.remove(op);
    marks::frame.remove(op);
  });
  SymbolReferences references(module);
  for (Operation *symbol : added.symbols)
    if (references.usersOf(symbol).empty())
      symbol->erase();
  return success();
}
