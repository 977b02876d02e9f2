// Bufferization leaves a tiled op as a loop that carries its destination, and
// yields it unchanged. The loop's types then fix the buffer's layout, so it
// could not be a guest of a result argument, nor be built in one.

#include "Analysis/Access.h"
#include "Placement/Place.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace berth;

void berth::dropIdleCarries(ModuleOp module) {
  // Inner loops come first, since an outer one yields their results.
  module.walk([](scf::ForOp loop) {
    BitVector idle(loop.getNumResults());
    for (auto [index, first, current, last] : llvm::enumerate(
             loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
      Value next = loop.getYieldedValues()[index];
      if (!isMemRef(first) || (next != current && next != first))
        continue;
      idle.set(index);
      current.replaceAllUsesWith(first);
      last.replaceAllUsesWith(first);
    }
    if (idle.none())
      return;
    for (int index = idle.find_last(); index >= 0;
         index = idle.find_prev(index)) {
      loop.getBody()->getTerminator()->eraseOperand(index);
      loop.getBody()->eraseArgument(loop.getNumInductionVars() + index);
      loop.getInitArgsMutable().erase(index);
    }
    IRRewriter(loop.getContext()).eraseOpResults(loop, idle);
  });
}
