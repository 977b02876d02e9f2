// Takes off the stack the buffers that could overflow it.

#include "Analysis/Access.h"
#include "Analysis/Sizes.h"
#include "Place/Steps.h"

#include "Policy/StockOps.h"

using namespace mlir;
using namespace berth;

/// A stack buffer up to this size is left to LLVM, which may need no memory
/// for it at all.
constexpr int64_t maxStackBytes = 1024;

bool berth::moveAllocas(Facts &facts, const Decision &) {
  Region *body = &facts.graph.function().getFunctionBody();
  OriginSet freed = facts.aliases.freedOrigins();

  SmallVector<memref::AllocaOp> moving;
  for (auto [index, origin] : llvm::enumerate(facts.aliases.origins())) {
    auto alloca =
        origin.value ? origin.value.getDefiningOp<memref::AllocaOp>() : nullptr;
    if (!alloca || freed.test(index) || origin.freedByCall ||
        facts.lifetimes.isReturned(index) || !facts.graph.isReachable(alloca))
      continue;
    // On a device, or in an op that we do not know, the stack may be all there
    // is.
    bool isForeign = false;
    for (Operation *op = alloca->getParentOp(); op != body->getParentOp();
         op = op->getParentOp())
      isForeign |=
          !facts.graph.isSequential(op) && !isa<LoopLikeOpInterface>(op);
    std::optional<int64_t> bytes = staticBytes(alloca.getType(), facts.layout);

    bool repeats = facts.graph.mayRepeat(alloca, body);
    bool isScoped = alloca->getParentOfType<memref::AllocaScopeOp>();
    if (isForeign || (!repeats && !isTable(alloca) && !isScoped && bytes &&
                      *bytes <= maxStackBytes))
      continue;
    if (!origin.escapesAt)
      moving.push_back(alloca);
    else if (repeats)
      (emitRemark(alloca.getLoc()) << "this " << alloca.getType()
                                   << " stays on the stack, which grows each "
                                      "time it is made, since it escapes")
              .attachNote(origin.escapesAt->getLoc())
          << "because of this '" << origin.escapesAt->getName() << "'";
  }

  for (memref::AllocaOp alloca : moving) {
    OpBuilder builder(alloca);
    auto alloc = writeAlloc(builder, alloca.getLoc(), facts.options.policy,
                            alloca.getType(), alloca.getDynamicSizes(),
                            alloca.getAlignment().value_or(1));
    alloc.getSymbolOperandsMutable().assign(alloca.getSymbolOperands());
    alloca.replaceAllUsesWith(alloc.getResult());
    alloca.erase();
  }
  return !moving.empty();
}
