// Has an elementwise op write its output over an input that dies there.

#include "Analysis/Access.h"
#include "Transforms/BufferOpt/Buffers.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Merge.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

/// How `op` can work in `buffer`, if it can.
static std::optional<Handover> handoverAt(Operation *op, const Buffer *buffer,
                                          Workshop &shop) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  if (!linalgOp || !buffer || !buffer->isLocal() || buffer->last().op != op ||
      linalgOp.getNumDpsInits() != 1 || !linalgOp.hasPureBufferSemantics())
    return std::nullopt;
  Handover handover{op, Value(), linalgOp.getDpsInits().front()};
  const Buffer *output = shop.ledger.bufferOf(handover.to);
  for (OpOperand &use : op->getOpOperands()) {
    if (!isMemRef(use.get()) || linalgOp.isDpsInit(&use))
      continue;
    SmallVector<Buffer *, 2> buffers = shop.ledger.buffersOf(use.get());
    if (llvm::is_contained(buffers, output))
      return std::nullopt;
    if (!llvm::is_contained(buffers, buffer))
      continue;
    if ((handover.from && handover.from != use.get()) ||
        !readsWhereItWrites(linalgOp, use))
      return std::nullopt;
    handover.from = use.get();
  }
  if (!handover.from || !canMerge(handover, shop))
    return std::nullopt;
  return handover;
}

/// A buffer that a loop carries may need another slot if it lives longer, so it
/// is written over only by a chain of ops that ends in what the loop carries
/// next. Gives the length of that chain, or 0.
static unsigned chainRoundLoop(const Buffer &carried, Workshop &shop) {
  if (!isa<BlockArgument>(carried.holder))
    return 0;
  const Buffer *buffer = &carried;
  for (unsigned length = 1;; ++length) {
    std::optional<Handover> next = handoverAt(buffer->last().op, buffer, shop);
    if (!next)
      return 0;
    buffer = shop.ledger.bufferOf(next->to);
    if (closesLoop(carried, *buffer))
      return length;
  }
}

static void workInPlaceAt(linalg::LinalgOp op, Workshop &shop) {
  for (Value input : op.getDpsInputs()) {
    Buffer *buffer = isMemRef(input) ? shop.ledger.bufferOf(input) : nullptr;
    std::optional<Handover> handover = handoverAt(op, buffer, shop);
    if (!handover)
      continue;
    if (isWorthMerging(*handover, shop))
      return merge(*handover, shop);
    unsigned length = chainRoundLoop(*buffer, shop);
    if (!length)
      continue;
    for (; length && handover; --length) {
      merge(*handover, shop);
      handover = handoverAt(buffer->last().op, buffer, shop);
    }
    return;
  }
}

bool berth::workInPlace(Program &program, const CompileOptions &options) {
  return rewriteFunctions(
      program, options, llvm::IsaPred<linalg::LinalgOp>, [](Workshop &shop) {
        for (Operation *op : shop.ledger.graph.ops())
          if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
            workInPlaceAt(linalgOp, shop);
      });
}
