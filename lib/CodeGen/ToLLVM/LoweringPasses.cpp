// The steps that come before upstream's conversions to the LLVM dialect, as
// passes.

#include "CodeGen/Narrow.h"
#include "CodeGen/NoAlias.h"
#include "CodeGen/ToLLVM/NarrowIndex.h"
#include "CodeGen/ToLLVM/Prepare.h"
#include "CodeGen/ToLLVM/StackScopes.h"
#include "Options/ConfiguredPass.h"

namespace berth {
#define GEN_PASS_DEF_HOISTSTACKSCOPESPASS
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#define GEN_PASS_DEF_PREPAREFORLLVMPASS
#define GEN_PASS_DEF_UNROLLTRANSFERSPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
struct HoistStackScopesPass
    : berth::impl::HoistStackScopesPassBase<HoistStackScopesPass> {
  void runOnOperation() override {
    if (!hoistStackScopes(getOperation()))
      markAllAnalysesPreserved();
  }
};

struct PrepareForLLVMPass
    : berth::impl::PrepareForLLVMPassBase<PrepareForLLVMPass> {
  void runOnOperation() override {
    if (failed(prepareForLLVM(getOperation())))
      signalPassFailure();
  }
};

struct UnrollTransfersPass
    : berth::impl::UnrollTransfersPassBase<UnrollTransfersPass> {
  void runOnOperation() override {
    if (has32BitPointers(getOperation()))
      unrollTransfers(getOperation());
    else
      markAllAnalysesPreserved();
  }
};

struct OutlineKernelsPass
    : berth::impl::OutlineKernelsPassBase<OutlineKernelsPass> {
  void runOnOperation() override { getOperation().walk(outlineKernels); }
};
} // namespace
