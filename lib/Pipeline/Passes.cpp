// Each layer's entry point, as a pass.

#include "Bufferize/Bufferize.h"
#include "Emit/Kernels.h"
#include "Pipeline/Pipeline.h"
#include "Place/Place.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"

namespace berth {
#define GEN_PASS_DEF_BUFFERIZEPASS
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#define GEN_PASS_DEF_PLACEPASS
#define GEN_PASS_DEF_POISONPASS
#define GEN_PASS_DEF_UNPLANPASS
#define GEN_PASS_DEF_VERIFYPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

static FailureOr<Policy> policyFor(int64_t alignment, ModuleOp module) {
  if (!Policy::isValidAlignment(alignment))
    return emitError(module.getLoc())
           << "the alignment must be a power of two up to "
           << Policy::maxAlignment << ", not " << alignment;
  return Policy{alignment};
}

namespace {
struct BufferizePass : berth::impl::BufferizePassBase<BufferizePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    OpPassManager all(ModuleOp::getOperationName());
    addToLinalgPasses(all, nullptr);
    all.getDependentDialects(registry);
    registry
        .insert<affine::AffineDialect, bufferization::BufferizationDialect,
                func::FuncDialect, memref::MemRefDialect, scf::SCFDialect>();
  }

  void runOnOperation() override {
    FailureOr<Policy> policy = policyFor(align, getOperation());
    auto toLinalg = [&](ModuleOp module) {
      OpPassManager passes(ModuleOp::getOperationName());
      addToLinalgPasses(passes, module);
      return WalkResult(passes.empty() ? success()
                                       : runPipeline(passes, module));
    };
    if (failed(policy) || getOperation().walk(toLinalg).wasInterrupted() ||
        failed(bufferize(getOperation(), *policy)))
      signalPassFailure();
  }
};

struct PlacePass : berth::impl::PlacePassBase<PlacePass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<Policy> policy = policyFor(align, getOperation());
    if (failed(policy))
      return signalPassFailure();
    FailureOr<Plan> made = place(getOperation(), {*policy, arena});
    if (failed(made))
      return signalPassFailure();
    if (plan)
      *plan = std::move(*made);
  }

  Plan *plan = nullptr;
};

struct VerifyPass : berth::impl::VerifyPassBase<VerifyPass> {
  void runOnOperation() override {
    Verdict found = verifyPlacement(getOperation(), /*listUnproven=*/!verdict);
    if (verdict)
      *verdict = found;
    if (found.faults)
      signalPassFailure();
    markAllAnalysesPreserved();
  }

  Verdict *verdict = nullptr;
};

struct UnplanPass : berth::impl::UnplanPassBase<UnplanPass> {
  void runOnOperation() override {
    if (failed(unplan(getOperation(), Policy{/*alignment=*/1})))
      signalPassFailure();
  }
};

struct PoisonPass : berth::impl::PoisonPassBase<PoisonPass> {
  void runOnOperation() override { poisonDeadBuffers(getOperation()); }
};

struct OutlineKernelsPass
    : berth::impl::OutlineKernelsPassBase<OutlineKernelsPass> {
  void runOnOperation() override { getOperation().walk(outlineKernels); }
};
} // namespace

std::unique_ptr<Pass> berth::createPlacePass(PlacePassOptions options,
                                             Plan *plan) {
  auto pass = std::make_unique<PlacePass>(options);
  pass->plan = plan;
  return pass;
}

std::unique_ptr<Pass> berth::createVerifyPass(Verdict *verdict) {
  auto pass = std::make_unique<VerifyPass>();
  pass->verdict = verdict;
  return pass;
}
