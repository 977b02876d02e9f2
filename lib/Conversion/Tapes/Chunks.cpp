#include "Conversion/Tapes/Chunks.h"

#include "Analysis/Program.h"
#include "Conversion/Sequences/Runtime/BlockType.h"
#include "Conversion/Sequences/Runtime/RefCounts.h"
#include "Dialect/Marks.h"
#include "Dialect/Routines.h"
#include "chunkRoutinesText.inc"
#include "keeperRoutinesText.inc"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

// A tape and each of its chunks start with a block's header, as in
// BlockLayout.h. After that come descriptors that link them.
constexpr sequence::LayoutConstant chunkConstants[] = {
    // In a tape, the number of values in its top chunk.
    {"usedWord", 1},
    // The capacity of a chunk, and in a tape that of its top chunk.
    {"capacityWord", 2},
    // A tape links to its top chunk, and to a spare one, so that pushing and
    // popping across the end of a chunk allocates nothing.
    {"topLink", 0},
    {"spareLink", 1},
    // A chunk links to the one below it.
    {"belowLink", 0},
    {"numLinks", 2},
    // The size of a tape, and of what comes before the values of a chunk.
    {"chunkHeaderBytes", 128},
    // Each chunk has twice the capacity of the last, within these limits.
    {"minChunkValues", 8},
    {"maxChunkBytes", 256 << 10},
};

sequence::RoutineSources tape::tapeRoutineSources() {
  static constexpr std::string_view files[] = {chunkRoutinesText,
                                               keeperRoutinesText};
  return {"berth.tape.", files, chunkConstants};
}

Type tape::withTapesAsBlocks(Type type) {
  return type.replace([](TapeType tape) -> Type {
    return sequence::blockType(tape.getContext());
  });
}

Operation *ChunkLowering::call(ContainerWriter &writer, StringRef routine,
                               ValueRange arguments, Type scalar) {
  sequence::RoutineVariant variant{
      scalar ? withTapesAsBlocks(scalar)
             : sequence::blockType(writer.getContext())};
  return routines.call(writer, routines.instantiate(routine, variant),
                       /*pool=*/Value(), arguments);
}

void ChunkLowering::retain(ContainerWriter &writer, Value tape) {
  call(writer, verbOf(RoutineRole::Retain), tape);
}

void ChunkLowering::release(ContainerWriter &writer, Value tape) {
  call(writer, verbOf(RoutineRole::Release), tape);
}

Value ChunkLowering::openKeeper(Block *scope) {
  ContainerWriter writer(&scope->front());
  Operation *keeper = call(writer, "create", {});
  marks::tape.set(keeper, "it keeps what is on a tape that grows");
  bool isWholeCall = isa<FunctionOpInterface>(scope->getParentOp());
  for (Block &block : *scope->getParent()) {
    if (isWholeCall ? block.getNumSuccessors() > 0 : &block != scope)
      continue;
    writer.setInsertionPoint(&block.back());
    call(writer, "close_keeper", keeper->getResults());
  }
  return keeper->getResult(0);
}

Value ChunkLowering::addKeeperArgument(FunctionOpInterface function) {
  (void)function.insertArgument(function.getNumArguments(),
                                sequence::blockType(function.getContext()), {},
                                function.getLoc());
  return function.getArguments().back();
}

Value ChunkLowering::allocateKept(ContainerWriter &writer, Value keeper,
                                  Value bytes) {
  return call(writer, "kept_buffer", {keeper, bytes})->getResult(0);
}

/// A caller from outside lends the tapes that it passes, and frees those that
/// it gets back through a new function, `NAME_free_tape`.
void ChunkLowering::adaptToOutsideCallers(func::FuncOp function) {
  ContainerWriter writer(&function.front().front());
  for (Value argument : function.getArguments())
    if (isTape(argument))
      retain(writer, argument);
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
      writer.getFunctionType(sequence::blockType(function.getContext()), {}));
  marks::counted.set(free, CountedRole::Lends);
  routines.insert(free);
  writer.setInsertionPointToStart(free.addEntryBlock());
  release(writer, free.getArgument(0));
  func::ReturnOp::create(writer);
}

static bool isStored(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<memref::StoreOp, affine::AffineStoreOp, linalg::YieldOp>(op) ||
         (isa<PushOp>(op) && use.getOperandNumber() == 1);
}

/// Memory holds no reference, so a keeper holds one for each tape that is put
/// there. If that memory may outlive the call, the reference is never released.
void ChunkLowering::keepStoredTapes(FunctionOpInterface function) {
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
    ContainerWriter writer(use->getOwner());
    if (!isa<linalg::YieldOp>(use->getOwner()))
      retain(writer, use->get());
    if (keeper)
      call(writer, "push", {keeper, use->get()});
    else
      emitRemark(writer.getLoc())
          << "Berth does not free this tape: it is put in memory that may "
             "outlive the call; pass the tape itself instead";
  }
}

void ChunkLowering::rewrite(Operation *op, bool isUnowned) {
  ContainerWriter writer(op);
  Operation *replacement = nullptr;
  if (isa<CreateOp>(op)) {
    replacement = call(writer, "create", {});
    marks::tape.set(replacement, "its depth is not known on entry");
  } else if (auto push = dyn_cast<PushOp>(op)) {
    replacement =
        call(writer, "push", op->getOperands(), push.getValue().getType());
    if (isUnowned)
      marks::counted.set(replacement, CountedRole::Keeps);
  } else {
    Value tape = op->getOperand(0);
    Value count = call(writer, "uncover", tape)->getResult(0);
    writer.require(
        writer.compare(arith::CmpIPredicate::ne, count, writer.index(0)),
        emptyPopMessage);
    replacement = call(writer, "pop", {tape, count}, op->getResultTypes()[0]);
  }
  for (auto [old, result] :
       llvm::zip(op->getResults(), replacement->getResults())) {
    result.setType(old.getType());
    old.replaceAllUsesWith(result);
  }
  op->erase();
}

/// Whether `tape` comes out of memory, and so has no reference of its own.
static bool isLoaded(Value tape) {
  Operation *op = tape.getDefiningOp();
  if (!op)
    return isa<linalg::LinalgOp>(tape.getParentBlock()->getParentOp());
  return isa<memref::LoadOp, affine::AffineLoadOp, arith::SelectOp>(op) ||
         (marks::counted.isOn(op) && op->getNumOperands());
}

static bool consumesReference(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto call = dyn_cast<func::CallOp>(op))
    return !SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                op, call.getCalleeAttr())
                .isExternal();
  // No op can follow a `linalg.yield`, so it consumes the keeper's reference.
  return isa<linalg::YieldOp, func::CallIndirectOp, BranchOpInterface,
             RegionBranchOpInterface, RegionBranchTerminatorOpInterface>(op);
}

LogicalResult ChunkLowering::insertCountsOf(Value tape) {
  auto isConsumed = [&](OpOperand &use) {
    return marks::counted.isOn(use.getOwner()) ? routines.consumes(use)
                                               : consumesReference(use);
  };
  auto writeRetain = [&](OpBuilder &builder) {
    ContainerWriter writer(tape.getLoc(), builder);
    retain(writer, tape);
  };
  auto writeRelease = [&](OpBuilder &builder) {
    ContainerWriter writer(tape.getLoc(), builder);
    release(writer, tape);
  };
  return sequence::insertRefCounts(
      {tape, /*borrowers=*/{}, isConsumed, writeRetain, writeRelease});
}

LogicalResult ChunkLowering::lower(FunctionOpInterface function,
                                   const DenseSet<Operation *> &unowned) {
  if (auto plain = dyn_cast<func::FuncOp>(*function);
      plain && isExported(plain))
    adaptToOutsideCallers(plain);
  keepStoredTapes(function);
  function.walk([&](Operation *op) {
    if (isa<CreateOp, PushOp, PopOp>(op))
      rewrite(op, unowned.contains(op));
  });
  SmallVector<Value> tapes;
  function.walk([&](Block *block) {
    llvm::copy_if(block->getArguments(), std::back_inserter(tapes), isTape);
    for (Operation &op : *block)
      llvm::copy_if(op.getResults(), std::back_inserter(tapes), isTape);
  });
  llvm::erase_if(tapes,
                 [](Value tape) { return isLoaded(tape) && tape.use_empty(); });
  if (llvm::any_of(tapes,
                   [&](Value tape) { return failed(insertCountsOf(tape)); }))
    return failure();
  // This comes last, so that the result of a `select` is retained before either
  // operand is released.
  for (Value tape : llvm::make_filter_range(tapes, isLoaded)) {
    ContainerWriter writer(function);
    writer.setInsertionPointAfterValue(tape);
    retain(writer, tape);
  }
  return success();
}
