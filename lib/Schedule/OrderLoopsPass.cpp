// The order of each linalg op's loops, as a pass.

#include "Schedule/LoopOrder.h"
#include "berth/Passes.h"

namespace berth {
#define GEN_PASS_DEF_ORDERLOOPSPASS
#include "berth/Passes.h.inc"
} // namespace berth

namespace {
struct OrderLoopsPass : berth::impl::OrderLoopsPassBase<OrderLoopsPass> {
  void runOnOperation() override {
    berth::schedule::orderLoops(getOperation());
  }
};
} // namespace
