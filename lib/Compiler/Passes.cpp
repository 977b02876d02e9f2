// Each layer's entry point, as a pass.

#include "mlir/Dialect/Linalg/Passes.h"
#include "CodeGen/NoAlias.h"
#include "Compiler/Checkpoints.h"
#include "Compiler/Flags.h"
#include "Compiler/Pipeline.h"
#include "Compiler/Scratchpad.h"
#include "Compiler/SpaceSpellings.h"
#include "Conversion/Bufferize/Bufferize.h"
#include "Conversion/Bufferize/Spaces.h"
#include "Conversion/Bufferize/Workarounds/Subviews.h"
#include "Conversion/Bufferize/Workarounds/Workarounds.h"
#include "Conversion/Import/Import.h"
#include "Conversion/Sequences/Sequence.h"
#include "Conversion/Tapes/Tape.h"
#include "Conversion/Tosa/Tosa.h"
#include "Placement/Place.h"
#include "Transforms/Boundary/ArgumentChecks.h"
#include "Transforms/Boundary/InputLimits.h"
#include "Transforms/Boundary/LifetimeEnds.h"
#include "Transforms/Policy/Apply.h"
#include "Transforms/Policy/Dma.h"
#include "Transforms/Shrink/Shrink.h"
#include "berth/Dialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"

namespace berth {
#define GEN_PASS_DEF_APPLYPOLICYPASS
#define GEN_PASS_DEF_BUFFERIZEPASS
#define GEN_PASS_DEF_FITPASS
#define GEN_PASS_DEF_FLATTENCACHESPASS
#define GEN_PASS_DEF_IMPORTPASS
#define GEN_PASS_DEF_LOWERDMAPASS
#define GEN_PASS_DEF_OUTLINEKERNELSPASS
#define GEN_PASS_DEF_PLACEPASS
#define GEN_PASS_DEF_POISONPASS
#define GEN_PASS_DEF_SHRINKPASS
#define GEN_PASS_DEF_STAGEPASS
#define GEN_PASS_DEF_UNPLANPASS
#define GEN_PASS_DEF_VERIFYPASS
#include "berth/Passes.h.inc"
} // namespace berth

using namespace mlir;
using namespace berth;

namespace {
/// A pass's options are those given in C++, and then those given as text.
template <typename Base>
struct Configured : Base {
  using Base::Base;

  using Flag = Pass::ListOption<std::string>;
  FailureOr<CompileOptions>
  readOptions(std::initializer_list<std::reference_wrapper<Flag>> flags) {
    CompileOptions all = given.value_or(CompileOptions());
    for (Flag &flag : flags)
      if (llvm::Error error = applyFlag(all, flag.getArgStr(), *flag))
        return emitError(this->getOperation().getLoc())
               << llvm::toString(std::move(error));
    auto isValid = [](const SpacePolicy &policy) {
      return Policy::isValidAlignment(policy.alignment.value_or(1));
    };
    if (!isValid(all.policy.everywhere) ||
        !llvm::all_of(llvm::make_second_range(all.policy.spaces), isValid))
      return emitError(this->getOperation().getLoc())
             << "an alignment must be a power of two up to "
             << Policy::maxAlignment;
    return all;
  }

  std::optional<CompileOptions> given;
};

struct BufferizePass
    : Configured<berth::impl::BufferizePassBase<BufferizePass>> {
  using Configured::Configured;

  void getDependentDialects(DialectRegistry &registry) const override {
    getTosaLoweringDialects(registry);
    registry
        .insert<affine::AffineDialect, BerthDialect, linalg::LinalgDialect,
                tensor::TensorDialect, complex::ComplexDialect, ub::UBDialect,
                bufferization::BufferizationDialect, cf::ControlFlowDialect,
                func::FuncDialect, memref::MemRefDialect, scf::SCFDialect,
                LLVM::LLVMDialect, vector::VectorDialect>();
  }

  void runOnOperation() override {
    FailureOr<CompileOptions> options =
        readOptions({align, entry, bound, donate, dma, budget});
    if (failed(options) || failed(run(getOperation(), *options)))
      signalPassFailure();
  }

  LogicalResult run(ModuleOp top, const CompileOptions &options) {
    if (options.dma == Dma::Calls && !dma.empty())
      return emitError(top.getLoc())
             << "placement needs the DMA ops, so 'berth-bufferize' cannot turn "
                "them into calls; run 'berth-lower-dma' after placement";
    if (failed(checkLimits(top)) || failed(checkEncodings(top)) ||
        failed(lowerTosa(top)) || failed(workAroundInput(top)))
      return failure();
    if (failed(importForeignOps(top, options.policy)))
      return failure();
    bool usesTapes = hasTapes(top);
    if (usesTapes && failed(prepareTapes(top)))
      return failure();
    std::optional<SteadyArguments> steady;
    if (hasSequences(top)) {
      steady = prepareSequences(top, options);
      if (!steady)
        return failure();
    }
    if (failed(convertElementwiseOps(top)))
      return failure();
    if (failed(markArguments(top, options)))
      return failure();
    return bufferize(top, options, [&] {
      if (steady && failed(lowerSequences(top, options, *steady)))
        return failure();
      return usesTapes ? lowerTapesToFit(top, options) : success();
    });
  }

  /// Turns arithmetic on tensors into linalg ops.
  LogicalResult convertElementwiseOps(ModuleOp module) {
    WalkResult search = module.walk([](Operation *op) {
      return OpTrait::hasElementwiseMappableTraits(op) &&
                     llvm::any_of(op->getResultTypes(),
                                  llvm::IsaPred<TensorType>)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      return success();
    OpPassManager passes(ModuleOp::getOperationName());
    passes.addPass(createConvertElementwiseToLinalgPass());
    return runPipeline(passes, module);
  }
};

struct FlattenCachesPass
    : berth::impl::FlattenCachesPassBase<FlattenCachesPass> {
  void runOnOperation() override {
    if (failed(flattenCaches(getOperation())))
      signalPassFailure();
  }
};

struct ImportPass : Configured<berth::impl::ImportPassBase<ImportPass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options = readOptions({align});
    if (failed(options) ||
        failed(importForeignOps(getOperation(), options->policy)))
      signalPassFailure();
  }
};

struct LowerDmaPass : Configured<berth::impl::LowerDmaPassBase<LowerDmaPass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options = readOptions({dma, copyFn});
    if (failed(options) || failed(run(getOperation(), *options)))
      signalPassFailure();
  }

  LogicalResult run(ModuleOp module, const CompileOptions &options) {
    if (options.dma == Dma::Calls || (!given && dma.empty()))
      return turnDmaIntoCalls(module);
    return options.dma == Dma::Copy ? turnDmaIntoCopies(module, &options.policy)
                                    : success();
  }
};

struct ApplyPolicyPass
    : Configured<berth::impl::ApplyPolicyPassBase<ApplyPolicyPass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options =
        readOptions({align, allocFn, freeFn, copyFn});
    if (failed(options) || failed(applyPolicy(getOperation(), options->policy)))
      signalPassFailure();
  }
};

struct CheckArgumentsPass
    : PassWrapper<CheckArgumentsPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckArgumentsPass)

  CheckArgumentsPass(CompileOptions options, bool isForC)
      : options(std::move(options)), isForC(isForC) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    registry
        .insert<arith::ArithDialect, cf::ControlFlowDialect, LLVM::LLVMDialect,
                memref::MemRefDialect, scf::SCFDialect>();
  }
  void runOnOperation() override {
    if (failed(writeArgumentChecks(getOperation(), options, isForC)))
      signalPassFailure();
  }

  CompileOptions options;
  bool isForC;
};

struct ShrinkPass : Configured<berth::impl::ShrinkPassBase<ShrinkPass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options = readOptions({align});
    if (failed(options) || failed(unplan(getOperation())))
      return signalPassFailure();
    markLifetimeEnds(getOperation());
    Aim aim;
    if (smallest || options->level == OptLevel::Oz)
      aim.spending = Spending::Some;
    shrink(getOperation(), *options, aim);
  }
};

struct StagePass : Configured<berth::impl::StagePassBase<StagePass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options = readOptions({align, scratchpad});
    SpaceSpellings spellings(getOperation());
    if (failed(options) || failed(stageOnly(getOperation(), *options)))
      signalPassFailure();
  }
};

struct FitPass : Configured<berth::impl::FitPassBase<FitPass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options = readOptions(
        {align, entry, bound, workspace, results, io, budget, scratchpad});
    if (failed(options))
      return signalPassFailure();
    if (smallest)
      options->level = OptLevel::Oz;
    SpaceSpellings spellings(getOperation());
    Fitting unread;
    if (failed(fit(getOperation(), *options, fitting ? *fitting : unread)))
      return signalPassFailure();
    // The rewrites give views new strides.
    disambiguateSubviews(getOperation());
  }

  Fitting *fitting = nullptr;
};

struct PlacePass : Configured<berth::impl::PlacePassBase<PlacePass>> {
  using Configured::Configured;

  void runOnOperation() override {
    FailureOr<CompileOptions> options =
        readOptions({align, entry, bound, workspace, results});
    if (failed(options))
      return signalPassFailure();
    if (!given)
      options->level = OptLevel::O1;
    if (reuseResults)
      options->level = std::max(options->level, OptLevel::O2);
    if (!arena)
      options->level = OptLevel::O0;
    SpaceSpellings spellings(getOperation());
    if (failed(place(getOperation(), *options)))
      signalPassFailure();
  }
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
    if (failed(unplan(getOperation())))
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

std::unique_ptr<Pass>
berth::createBufferizePass(const CompileOptions &options) {
  auto pass = std::make_unique<BufferizePass>();
  pass->given = options;
  return pass;
}

std::unique_ptr<Pass> berth::createPlacePass(const CompileOptions &options) {
  auto pass = std::make_unique<PlacePass>();
  pass->given = options;
  return pass;
}

std::unique_ptr<Pass> berth::createFitPass(const CompileOptions &options,
                                           Fitting *fitting) {
  auto pass = std::make_unique<FitPass>();
  pass->given = options;
  pass->fitting = fitting;
  return pass;
}

std::unique_ptr<Pass> berth::createFitPass(const CompileOptions &options) {
  return createFitPass(options, nullptr);
}

std::unique_ptr<Pass> berth::createLowerDmaPass(const CompileOptions &options) {
  auto pass = std::make_unique<LowerDmaPass>();
  pass->given = options;
  return pass;
}

std::unique_ptr<Pass> berth::createApplyPolicyPass(const Policy &policy) {
  auto pass = std::make_unique<ApplyPolicyPass>();
  pass->given.emplace().policy = policy;
  return pass;
}

std::unique_ptr<Pass>
berth::createCheckArgumentsPass(const CompileOptions &options, bool isForC) {
  return std::make_unique<CheckArgumentsPass>(options, isForC);
}

std::unique_ptr<Pass> berth::createVerifyPass(Verdict *verdict) {
  auto pass = std::make_unique<VerifyPass>();
  pass->verdict = verdict;
  return pass;
}

std::unique_ptr<Pass> berth::createShrinkPass(const CompileOptions &options) {
  auto pass = std::make_unique<ShrinkPass>();
  pass->given = options;
  return pass;
}
