// The lowering of TOSA, as a pass.

#include "Conversion/Tosa/Tosa.h"
#include "berth/Passes.h"

namespace berth {
#define GEN_PASS_DEF_LOWERTOSAPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct LowerTosaPass : berth::impl::LowerTosaPassBase<LowerTosaPass> {
  void runOnOperation() override {
    OperationFingerPrint before(getOperation());
    if (failed(lowerTosa(getOperation())))
      signalPassFailure();
    if (OperationFingerPrint(getOperation()) == before)
      markAllAnalysesPreserved();
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    getTosaLoweringDialects(registry);
  }
};
} // namespace
