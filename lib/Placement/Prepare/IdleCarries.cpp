// Bufferization leaves a tiled op as a loop that carries its destination, and
// yields it unchanged. The loop's types then fix the layout of the buffer, so
// it could not lie in a result argument, nor be built in one.
//
//   %r = scf.for ... iter_args(%d = %a) {        scf.for ... {
//     "use"(%d)                             =>     "use"(%a)
//     scf.yield %d                               }
//   }

#include "Analysis/Views.h"
#include "Placement/Place.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace berth;

void berth::dropIdleCarries(ModuleOp module) {
  // Inner loops come first, since an outer one yields their results.
  module.walk([](scf::ForOp loop) {
    BitVector idle(loop.getNumResults());
    for (auto [index, initial, current, result] : llvm::enumerate(
             loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
      Value next = loop.getYieldedValues()[index];
      if (!isMemRef(initial) || (next != current && next != initial))
        continue;
      idle.set(index);
      current.replaceAllUsesWith(initial);
      result.replaceAllUsesWith(initial);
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
