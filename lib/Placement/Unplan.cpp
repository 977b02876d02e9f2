// Turns a planned program back into one with an allocation for each buffer.
// Callers go on allocating the results of inner functions, which is right as
// it stands.

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Erase.h"
#include "Placement/Place.h"
#include "Placement/Shift.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/Wrappers.h"
#include "Transforms/Policy/Apply.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace berth;

static SmallVector<BlockArgument> argumentsMarked(Operation *op,
                                                  StringRef mark) {
  auto function = dyn_cast<func::FuncOp>(op);
  if (!function || function.isExternal() || !function.getArgAttrsAttr())
    return {};
  return llvm::filter_to_vector(
      function.getArguments(), [&](BlockArgument argument) {
        return function.getArgAttr(argument.getArgNumber(), mark);
      });
}

bool berth::isPlanned(ModuleOp module) { return hasPlanMarks(module); }

static Value giveOwnAllocation(Operation *op, ValueRange sizes,
                               StringRef alignmentMark) {
  OpBuilder builder(op);
  auto alignment = op->getAttrOfType<IntegerAttr>(alignmentMark);
  int64_t bytes = alignment ? alignment.getValue().getLimitedValue() : 1;
  auto buffer = memref::AllocOp::create(
      builder, op->getLoc(), cast<MemRefType>(op->getResult(0).getType()),
      sizes,
      builder.getI64IntegerAttr(Policy::isValidAlignment(bytes) ? bytes : 1));
  for (StringRef mark : {marks::slot.name, marks::frame.name})
    if (Attribute value = op->getAttr(mark))
      buffer->setAttr(mark, value);
  op->replaceAllUsesWith(buffer);
  op->erase();
  return buffer;
}

static LogicalResult dissolveGuest(memref::ReinterpretCastOp guest) {
  MemRefType type = guest.getType();
  int64_t first = guest.getStaticOffset(0);
  if (first < 0 || !type.hasStaticShape() || (first && !canShift(guest)) ||
      !shifted(type, -first).getLayout().isIdentity())
    return emitError(guest.getLoc())
           << "this buffer cannot be moved out of the result that it lies in; "
              "start again from the unplanned program";
  guest.getResult().setType(shifted(type, -first));
  shiftViews(giveOwnAllocation(guest, {}, marks::alignment), -first);
  return success();
}

static LogicalResult dissolveInstance(Operation *op) {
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
  giveOwnAllocation(op, sizes, marks::instance);
  return success();
}

/// Canonicalization folds away the view of a frame that fills its arena.
static bool takesAsArena(Operation *op, Value arena) {
  auto call = dyn_cast<func::CallOp>(op);
  Operation *callee =
      call ? SymbolTable::lookupNearestSymbolFrom(op, call.getCalleeAttr())
           : nullptr;
  return callee && llvm::count(op->getOperands(), arena) == 1 &&
         llvm::any_of(argumentsMarked(callee, marks::arena),
                      [&](BlockArgument argument) {
                        return op->getOperand(argument.getArgNumber()) == arena;
                      });
}

static LogicalResult dissolveArena(Value arena) {
  for (Operation *user : llvm::to_vector(arena.getUsers())) {
    if (auto view = dyn_cast<memref::ViewOp>(user))
      giveOwnAllocation(view, view.getSizes(), marks::alignment);
    else if (isa<memref::DeallocOp>(user) || isOpTriviallyDead(user))
      user->erase();
    else if (!takesAsArena(user, arena))
      return emitError(user->getLoc())
             << "'" << user->getName()
             << "' uses an arena as a whole, so its buffers cannot be told "
                "apart; start again from the unplanned program";
  }
  return success();
}

/// Erases the slots, frames and arenas that are now unused, and what served
/// them.
static void sweep(ModuleOp module) {
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    bool isOurs =
        marks::slot.isOn(op) || marks::frame.isOn(op) || marks::arena.isOn(op);
    if (!op->getNumRegions() && op->getNumResults() &&
        (isOurs || isMemoryEffectFree(op)) && isOpTriviallyDead(op))
      op->erase();
  });
}

/// Says whether there were any.
static bool eraseUnusedArguments(ModuleOp module) {
  References references(module);
  bool erased = false;
  module.walk([&](func::FuncOp function) {
    BitVector unused(function.getNumArguments());
    for (BlockArgument argument : argumentsMarked(function, marks::arena))
      unused.set(argument.getArgNumber());
    for (BlockArgument argument : argumentsMarked(function, marks::result))
      unused[argument.getArgNumber()] =
          argument.use_empty() && function.isPrivate();
    if (unused.none() ||
        !llvm::all_of(references.to(function), llvm::IsaPred<func::CallOp>))
      return;
    for (Operation *call : references.to(function)) {
      call->eraseOperands(unused);
      cast<func::CallOp>(call).removeArgAttrsAttr();
    }
    erased |= succeeded(function.eraseArguments(unused));
  });
  return erased;
}

LogicalResult berth::unplan(ModuleOp module) {
  if (!isPlanned(module))
    return success();
  restoreStockOps(module);
  reopenArenaIo(module);

  SmallVector<Operation *> frees, instances, symbols;
  SmallVector<Value> arenas;
  SmallVector<memref::ReinterpretCastOp> guests;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->removeDiscardableAttr(marks::buffer))
      if (auto guest = dyn_cast<memref::ReinterpretCastOp>(op))
        guests.push_back(guest);
    for (BlockArgument result : argumentsMarked(op, marks::result))
      cast<FunctionOpInterface>(op).removeArgAttr(result.getArgNumber(),
                                                  marks::alignment);
    op->removeDiscardableAttr(marks::unmanaged);
    bool isOurs = marks::free.isOn(op) || marks::check.isOn(op);
    if (isa<SymbolOpInterface>(op)) {
      if (isOurs || marks::arena.isOn(op) || marks::workspaceSize.isOn(op))
        symbols.push_back(op);
    } else if (isOurs && !op->getNumResults() &&
               !op->mightHaveTrait<OpTrait::IsTerminator>()) {
      frees.push_back(op);
      return WalkResult::skip();
    }
    return WalkResult::advance();
  });
  for (memref::ReinterpretCastOp guest : guests)
    if (failed(dissolveGuest(guest)))
      return failure();
  eraseFrees(frees);

  module.walk([&](Operation *op) {
    llvm::append_range(arenas, argumentsMarked(op, marks::arena));
    if (marks::arena.isOn(op) && isa<memref::AllocOp, memref::GetGlobalOp>(op))
      arenas.push_back(op->getResult(0));
    else if (marks::instance.isOn(op))
      instances.push_back(op);
  });
  for (Operation *op : instances)
    if (failed(dissolveInstance(op)))
      return failure();
  for (Value arena : arenas)
    if (failed(dissolveArena(arena)))
      return failure();
  // An argument may be passed on to a callee, which has to let go of it first.
  do
    sweep(module);
  while (eraseUnusedArguments(module));
  module.walk([](Operation *op) {
    op->removeDiscardableAttr(marks::slot);
    op->removeDiscardableAttr(marks::frame);
  });
  References references(module);
  for (Operation *symbol : symbols)
    if (references.to(symbol).empty())
      symbol->erase();
  return success();
}
