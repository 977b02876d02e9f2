// Until `retypeAsCells`, a tape keeps its type, even as the result of a
// routine.

#include "Conversion/Tapes/Chunks.h"

#include "Analysis/Program.h"
#include "Conversion/Sequences/Counts.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

Type Chunks::lowered(Type type) {
  return type.replace([](TapeType tape) -> Type {
    return sequence::Routines::cellType(tape.getContext());
  });
}

Operation *Chunks::call(Writer &writer, StringRef routine, ValueRange arguments,
                        Type scalar) {
  sequence::Variant variant{scalar ? lowered(scalar) : routines.cellType()};
  return routines.call(writer, routines.get(routine, variant), /*pool=*/Value(),
                       arguments);
}

static void listAsOnHeap(Operation *create, StringRef reason) {
  create->setAttr(marks::tape, StringAttr::get(create->getContext(), reason));
}

Value Chunks::openKeeper(Block *home) {
  Writer writer(&home->front());
  Operation *keeper = call(writer, "create", {});
  listAsOnHeap(keeper, "it keeps what is on a tape that grows");
  bool isWholeCall = isa<FunctionOpInterface>(home->getParentOp());
  for (Block &block : *home->getParent()) {
    if (isWholeCall ? block.getNumSuccessors() > 0 : &block != home)
      continue;
    writer.setInsertionPoint(&block.back());
    call(writer, "close_keeper", keeper->getResults());
  }
  return keeper->getResult(0);
}

Value Chunks::takeKeeper(FunctionOpInterface function) {
  (void)function.insertArgument(function.getNumArguments(), routines.cellType(),
                                {}, function.getLoc());
  return function.getArguments().back();
}

Value Chunks::keptBuffer(Writer &writer, Value keeper, Value bytes) {
  return call(writer, "kept_buffer", {keeper, bytes})->getResult(0);
}

/// A caller from outside lends the tapes that it gives, and frees those that it
/// gets by a function of their own.
void Chunks::meetCallers(func::FuncOp function) {
  Writer writer(&function.front().front());
  for (Value argument : function.getArguments())
    if (isTape(argument))
      call(writer, "retain", argument);
  if (llvm::none_of(function.getResultTypes(), llvm::IsaPred<TapeType>))
    return;
  function.walk([&](func::ReturnOp exit) {
    writer.setInsertionPoint(exit);
    for (OpOperand &use : exit->getOpOperands())
      if (isTape(use.get()))
        use.set(call(writer, "take_tape", use.get())->getResult(0));
  });
  auto free = func::FuncOp::create(
      function.getLoc(), (function.getName() + "_free_tape").str(),
      writer.getFunctionType(routines.cellType(), {}));
  free->setAttr(marks::counted, writer.getStringAttr(marks::lends));
  routines.insert(free);
  writer.setInsertionPointToStart(free.addEntryBlock());
  call(writer, "release", free.getArguments());
  func::ReturnOp::create(writer);
}

static bool isStored(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<memref::StoreOp, affine::AffineStoreOp, linalg::YieldOp>(op) ||
         (isa<PushOp>(op) && use.getOperandNumber() == 1);
}

/// Memory holds no count, so a tape that is put there gets one from a keeper.
/// If that memory may outlive the call, the count is never given back.
void Chunks::keepStored(FunctionOpInterface function) {
  auto holdsTapes = [](Type type) {
    auto tape = dyn_cast<TapeType>(type);
    return containsTape(tape ? tape.getValueType() : type);
  };
  bool outlives = llvm::any_of(function.getArgumentTypes(), holdsTapes) ||
                  llvm::any_of(function.getResultTypes(), holdsTapes);
  SmallVector<OpOperand *> uses;
  function.walk([&](Operation *op) {
    outlives |=
        isa<memref::GetGlobalOp>(op) && holdsTapes(op->getResultTypes()[0]);
    for (OpOperand &use : op->getOpOperands())
      if (isTape(use.get()) && isStored(use))
        uses.push_back(&use);
  });
  Value keeper =
      uses.empty() || outlives ? Value() : openKeeper(&function.front());
  for (OpOperand *use : uses) {
    Writer writer(use->getOwner());
    if (!isa<linalg::YieldOp>(use->getOwner()))
      call(writer, "retain", use->get());
    if (keeper)
      call(writer, "push", {keeper, use->get()});
    else
      emitRemark(writer.getLoc())
          << "Berth does not free this tape: it is put in memory that may "
             "outlive the call; pass the tape itself instead";
  }
}

void Chunks::rewrite(Operation *op, bool isUnkept) {
  Writer writer(op);
  Operation *with = nullptr;
  if (isa<CreateOp>(op)) {
    with = call(writer, "create", {});
    listAsOnHeap(with, "its depth is not known on entry");
  } else if (auto push = dyn_cast<PushOp>(op)) {
    with = call(writer, "push", op->getOperands(), push.getValue().getType());
    if (isUnkept)
      with->setAttr(marks::counted, writer.getStringAttr(marks::keeps));
  } else {
    Value tape = op->getOperand(0);
    Value count = call(writer, "uncover", tape)->getResult(0);
    writer.require(
        writer.compare(arith::CmpIPredicate::ne, count, writer.index(0)),
        emptyPop);
    with = call(writer, "pop", {tape, count}, op->getResultTypes()[0]);
  }
  for (auto [old, result] : llvm::zip(op->getResults(), with->getResults())) {
    result.setType(old.getType());
    old.replaceAllUsesWith(result);
  }
  op->erase();
}

/// Whether `tape` comes out of memory, and so has no count of its own.
static bool isLoaded(Value tape) {
  Operation *op = tape.getDefiningOp();
  if (!op)
    return isa<linalg::LinalgOp>(tape.getParentBlock()->getParentOp());
  return isa<memref::LoadOp, affine::AffineLoadOp, arith::SelectOp>(op) ||
         (marks::counted.isOn(op) && op->getNumOperands());
}

static bool takesCount(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto call = dyn_cast<func::CallOp>(op))
    return !SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                op, call.getCalleeAttr())
                .isExternal();
  // Nothing can come after a yield, so it takes the count that the keeper has.
  return isa<linalg::YieldOp, func::CallIndirectOp, BranchOpInterface,
             RegionBranchOpInterface, RegionBranchTerminatorOpInterface>(op);
}

LogicalResult Chunks::count(Value tape) {
  auto isConsumed = [&](OpOperand &use) {
    return marks::counted.isOn(use.getOwner()) ? routines.consumes(use)
                                               : takesCount(use);
  };
  auto calling = [&](StringRef routine) {
    return [&, routine](OpBuilder &builder) {
      Writer writer(tape.getLoc(), builder);
      call(writer, routine, tape);
    };
  };
  return sequence::count(
      {tape, {}, isConsumed, calling("retain"), calling("release")});
}

LogicalResult Chunks::lower(FunctionOpInterface function,
                            const DenseSet<Operation *> &unkept) {
  if (auto plain = dyn_cast<func::FuncOp>(*function);
      plain && isExported(plain))
    meetCallers(plain);
  keepStored(function);
  function.walk([&](Operation *op) {
    if (isa<CreateOp, PushOp, PopOp>(op))
      rewrite(op, unkept.contains(op));
  });
  SmallVector<Value> tapes;
  function.walk([&](Block *block) {
    llvm::copy_if(block->getArguments(), std::back_inserter(tapes), isTape);
    for (Operation &op : *block)
      llvm::copy_if(op.getResults(), std::back_inserter(tapes), isTape);
  });
  llvm::erase_if(tapes,
                 [](Value tape) { return isLoaded(tape) && tape.use_empty(); });
  if (llvm::any_of(tapes, [&](Value tape) { return failed(count(tape)); }))
    return failure();
  // Last, so that what a `select` chooses has its count before any is released.
  for (Value tape : llvm::make_filter_range(tapes, isLoaded)) {
    Writer writer(function);
    writer.setInsertionPointAfterValue(tape);
    call(writer, "retain", tape);
  }
  return success();
}
