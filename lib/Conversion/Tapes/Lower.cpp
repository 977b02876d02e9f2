// The order of the last steps on tapes: decide, give the pushed buffers their
// storage, lower the flat tapes, lower the others, and retype.

#include "Builders/CopyOps.h"
#include "Conversion/Sequences/Runtime/BlockType.h"
#include "Conversion/Tapes/Decision.h"
#include "Conversion/Tapes/Flat.h"
#include "Conversion/Tapes/Tape.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-tapes"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

static void remarkIfChunked(TapeStorage tape) {
  if (!tape.isChunked())
    return;
  emitRemark(tape.create.getLoc())
      << "this " << tape.create.getType() << " grows on the heap: "
      << (tape.kind == TapeStorage::Kind::Unbounded
              ? "its depth is not known on entry; push in 'for' loops whose "
                "bounds are"
              : "it is passed on; push and pop it where it is made, or in "
                "functions that can be inlined");
}

static void rewritePushedBuffers(const TapeDecision &decision,
                                 ChunkLowering &chunks, SizeMaterializer &sizes,
                                 const Policy &policy) {
  const PushedBuffers &pushed = decision.pushed;
  for (Operation *free : pushed.frees)
    free->erase();
  ArrayRef<Value> kept;
  if (!decision.keeperReason.empty())
    kept = pushed.buffers;
  bool needsKeeper = !kept.empty() || pushed.sharesKeeper();
  // A caller cannot own a slot, or the bytes of a keeper.
  if (needsKeeper || !decision.slots.empty()) {
    for (OpOperand *use : pushed.returned) {
      ContainerWriter writer(use->getOwner());
      if (Value copy = duplicate(writer, writer.getLoc(), use->get(), policy))
        use->set(copy);
    }
  }

  Value keeper;
  if (pushed.isGivenKeeper)
    keeper = chunks.addKeeperArgument(decision.function);
  else if (needsKeeper)
    keeper = chunks.openKeeper(pushed.scope);
  for (Operation *call : pushed.passingCalls)
    call->insertOperands(call->getNumOperands(), keeper);
  for (Value buffer : kept)
    moveIntoKeeper(buffer, keeper, chunks);

  SmallVector<IndexVariable> offsets;
  for (auto [buffer, slots] : decision.slots)
    offsets.push_back(
        moveIntoSlots(buffer, slots, pushed.scope, sizes, policy));
  for (const IndexVariable &offset : offsets)
    offset.promote();
}

static LogicalResult rewriteTapes(const TapeDecision &decision,
                                  ChunkLowering &chunks, const Policy &policy) {
  SizeMaterializer sizes(decision.function);
  rewritePushedBuffers(decision, chunks, sizes, policy);
  DenseSet<Operation *> unowned = decision.pushed.unownedPushes;
  for (TapeStorage tape : decision.tapes) {
    if (tape.isChunked())
      continue;
    for (Operation *user : tape.create->getUsers())
      unowned.erase(user);
    lowerToFlat(tape.create, tape.depth, sizes, policy);
  }
  return chunks.lower(decision.function, unowned);
}

LogicalResult berth::lowerTapes(ModuleOp module,
                                const CompileOptions &options) {
  // Each nested module gets its own copies of the routines.
  std::map<Operation *, ChunkLowering> lowerings;
  for (const TapeDecision &decision : decideTapes(module, options)) {
    LDBG_OS([&](raw_ostream &out) { decision.print(out); });
    if (options.level != OptLevel::O0)
      llvm::for_each(decision.tapes, remarkIfChunked);
    auto parent = cast<ModuleOp>(decision.function->getParentOp());
    auto [chunks, isNew] =
        lowerings.try_emplace(parent, parent, options.policy);
    if (failed(rewriteTapes(decision, chunks->second, options.policy)))
      return failure();
  }
  return sequence::retypeAsBlocks(
      module, llvm::IsaPred<CreateOp, PushOp, PopOp>, llvm::IsaPred<TapeType>);
}

#undef DEBUG_TYPE
