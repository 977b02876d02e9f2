#include "Verify/VerifyPasses.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace berth {
#define GEN_PASS_DEF_POISONPASS
#define GEN_PASS_DEF_VERIFYPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct VerifyPass : berth::impl::VerifyPassBase<VerifyPass> {
  void runOnOperation() override {
    VerifyResult verdict =
        verifyPlacement(getOperation(), /*listUnproven=*/!result);
    if (result)
      *result = verdict;
    if (verdict.faults)
      signalPassFailure();
    markAllAnalysesPreserved();
  }

  VerifyResult *result = nullptr;
};

struct PoisonPass : berth::impl::PoisonPassBase<PoisonPass> {
  void runOnOperation() override { poisonDeadBuffers(getOperation()); }
};
} // namespace

std::unique_ptr<Pass> berth::createVerifyPass(VerifyResult *result) {
  auto pass = std::make_unique<VerifyPass>();
  pass->result = result;
  return pass;
}
