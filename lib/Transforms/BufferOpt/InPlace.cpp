// Has an elementwise op write its output over an input that dies there.
//
//     linalg.add ins(%a, %b) outs(%c)     ->     linalg.add ins(%a, %b)
//     outs(%a) use(%b, %c)                                use(%b, %a)

#include "Analysis/Views.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/Coalesce.h"
#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Tracing.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

/// Whether `op` would give the same if its output were `input`, a local buffer
/// that dies there. If so, `from` is set to the memref as which it is read.
static bool canWriteOver(linalg::LinalgOp op, const TrackedBuffer *input,
                         const AccessLists &lists, Value &from) {
  RewriteAttempt attempt{"in place", op};
  if (op.getNumDpsInits() != 1 || !op.hasPureBufferSemantics())
    return attempt.refuse("the op does not have one memref as its output");
  if (!input || !input->isLocal())
    return attempt.refuse("the input is not one local buffer");
  if (input->last().op != op)
    return attempt.refuse("the input is used later");
  const TrackedBuffer *output = lists.bufferOf(op.getDpsInits().front());
  for (OpOperand *use : op.getDpsInputOperands()) {
    if (!isMemRef(use->get()))
      continue;
    SmallVector<TrackedBuffer *, 2> buffers = lists.buffersOf(use->get());
    if (llvm::is_contained(buffers, output))
      return attempt.refuse("the output's buffer is an input already");
    if (!llvm::is_contained(buffers, input))
      continue;
    if (from && from != use->get())
      return attempt.refuse("the input is read through two views");
    if (!readsWhereItWrites(op, *use))
      return attempt.refuse("the input is not read element by element");
    from = use->get();
  }
  return bool(from);
}

/// Returns how `op` can work in `buffer`, if it can.
static std::optional<CoalescingCandidate>
candidateAt(Operation *op, const TrackedBuffer *buffer,
            RewriteContext &context) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  Value from;
  if (!linalgOp || !canWriteOver(linalgOp, buffer, context.lists, from))
    return std::nullopt;
  CoalescingCandidate candidate{op, from, linalgOp.getDpsInits().front()};
  if (!canCoalesce(candidate, context))
    return std::nullopt;
  return candidate;
}

/// Returns the length of the chain of in-place ops that leads from `carried`,
/// an argument of a loop's body, to what the loop carries next; or 0 if there
/// is none. Only such a chain may write over it: if it merely lived longer, it
/// might need another slot.
static unsigned chainRoundLoop(const TrackedBuffer &carried,
                               RewriteContext &context) {
  if (!isa<BlockArgument>(carried.owner))
    return 0;
  const TrackedBuffer *buffer = &carried;
  for (unsigned length = 1;; ++length) {
    std::optional<CoalescingCandidate> next =
        candidateAt(buffer->last().op, buffer, context);
    if (!next)
      return 0;
    buffer = context.lists.bufferOf(next->to);
    if (closesLoop(carried, *buffer))
      return length;
  }
}

static void workInPlaceAt(linalg::LinalgOp op, RewriteContext &context) {
  for (Value input : op.getDpsInputs()) {
    if (!isMemRef(input))
      continue;
    TrackedBuffer *buffer = context.lists.bufferOf(input);
    std::optional<CoalescingCandidate> candidate =
        candidateAt(op, buffer, context);
    if (!candidate)
      continue;
    if (isWorthCoalescing(*candidate, context))
      return coalesce(*candidate, context);
    unsigned length = chainRoundLoop(*buffer, context);
    if (!length)
      continue;
    for (; length && candidate; --length) {
      coalesce(*candidate, context);
      candidate = candidateAt(buffer->last().op, buffer, context);
    }
    return;
  }
}

ChangedFunctions bufferopt::workInPlace(const RewriteScope &scope) {
  return rewriteFunctions(
      scope, llvm::IsaPred<linalg::LinalgOp>, [](RewriteContext &context) {
        context.traceSizes();
        for (Operation *op : context.lists.graph.ops())
          if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
            workInPlaceAt(linalgOp, context);
      });
}
