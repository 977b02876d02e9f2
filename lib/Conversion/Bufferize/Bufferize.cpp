#include "Conversion/Bufferize/Bufferize.h"

#include "Analysis/Program.h"
#include "Builders/AllocOps.h"
#include "Builders/CopyOps.h"
#include "Builders/FlattenLayouts.h"
#include "Conversion/Bufferize/Broadcasts.h"
#include "Conversion/Bufferize/Moves.h"
#include "Conversion/Bufferize/Results.h"
#include "Conversion/Bufferize/Spaces.h"
#include "Conversion/Bufferize/Workarounds/Calls.h"
#include "Conversion/Bufferize/Workarounds/Constants.h"
#include "Conversion/Bufferize/Workarounds/MLProgram.h"
#include "Conversion/Bufferize/Workarounds/Sharing.h"
#include "Conversion/Bufferize/Workarounds/Subviews.h"
#include "Conversion/Bufferize/Workarounds/Tasks.h"
#include "Conversion/Bufferize/Workarounds/Workarounds.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/LifetimeEnds.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;

static bool isTensor(Type type) { return isa<TensorType>(type); }

static bool usesTensors(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return llvm::any_of(function.getArgumentTypes(), isTensor) ||
           llvm::any_of(function.getResultTypes(), isTensor);
  return llvm::any_of(op->getOperandTypes(), isTensor) ||
         llvm::any_of(op->getResultTypes(), isTensor);
}

/// Reports an op on tensors that cannot be bufferized. Upstream finds one only
/// after it has rewritten what it could.
static LogicalResult checkBufferizable(ModuleOp module) {
  WalkResult result =
      module.walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
        if (!usesTensors(op) ||
            isa<bufferization::BufferizableOpInterface>(op) ||
            isOpTriviallyDead(op))
          return WalkResult::advance();
        emitError(op->getLoc())
            << "'" << op->getName()
            << "' works on tensors but cannot be bufferized; lower it to TOSA, "
               "linalg or memrefs first, or give it a BufferizableOpInterface";
        return WalkResult::interrupt();
      });
  return failure(result.wasInterrupted());
}

/// Marks the tensor arguments of an exported function read-only, which upstream
/// does not assume.
static void protectArguments(func::FuncOp function) {
  StringRef writable = bufferization::BufferizationDialect::kWritableAttrName;
  if (function.isExternal() || !isExported(function))
    return;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isTensor(type) && !function.getArgAttr(index, writable))
      function.setArgAttr(index, writable,
                          BoolAttr::get(function.getContext(), false));
}

/// Erases copies that move nothing. A slice that is computed in place is still
/// copied onto itself, through two views that only CSE shows to be one.
///
/// Workaround empty-slice: upstream copies an empty slice through a view that
/// is out of bounds.
static void removeIdleCopies(ModuleOp module) {
  eliminateCommonOps(module);
  module.walk([](memref::CopyOp copy) {
    auto type = dyn_cast<MemRefType>(copy.getTarget().getType());
    if (copy.getSource() == copy.getTarget() ||
        (type && llvm::is_contained(type.getShape(), 0)))
      copy.erase();
  });
  module.walk([](linalg::CopyOp copy) {
    if (copy.getInputs().front() == copy.getOutputs().front())
      copy.erase();
  });
  module.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isOpTriviallyDead(op))
      op->erase();
  });
}

static void donate(FunctionOpInterface entry, const CompileOptions &options) {
  BitVector donated = donatedArguments(entry, options);
  for (unsigned index : donated.set_bits())
    if (isTensor(entry.getArgumentTypes()[index]))
      entry.setArgAttr(index,
                       bufferization::BufferizationDialect::kWritableAttrName,
                       BoolAttr::get(entry.getContext(), true));
}

static LogicalResult bufferizeTensors(ModuleOp module, const Policy &policy) {
  removeIdleBroadcasts(module);
  copyLentTensors(module);
  workAroundBufferization(module);
  if (failed(checkBufferizable(module)))
    return failure();

  bool isCut = limitSharing(module);
  settleMemorySpaces(module);
  // Upstream's analysis crashes on invalid IR.
  if (failed(verify(module)))
    return failure();

  TensorResults tensorResults;
  module.walk([&](func::FuncOp function) {
    protectArguments(function);
    tensorResults[function] =
        llvm::map_to_vector(function.getResultTypes(), isTensor);
  });

  bufferization::OneShotBufferizationOptions options;
  withStockOps(policy).applyTo(options);
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.defaultMemorySpaceFn = [](TensorType type) {
    auto ranked = dyn_cast<RankedTensorType>(type);
    return std::optional(ranked ? ranked.getEncoding() : Attribute());
  };
  options.setFunctionBoundaryTypeConversion(
      bufferization::LayoutMapOption::IdentityLayoutMap);
  WalkResult result = module.walk([&](ModuleOp nested) {
    bufferization::BufferizationState state;
    if (failed(bufferization::insertTensorCopies(nested, options, state)))
      return WalkResult::interrupt();
    bufferizeCalls(nested);
    createConstantGlobals(nested, options, state);
    return WalkResult(bufferization::bufferizeModuleOp(nested, options, state));
  });
  if (result.wasInterrupted())
    return failure();

  // These are the exits that `normalizeExits` gave to regions that had none.
  IRRewriter rewriter(module.getContext());
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());
  removeIdleCopies(module);
  disambiguateSubviews(module);
  separateTensorResults(module, tensorResults, policy);
  moveBuffers(module, /*everywhere=*/isCut);
  return success();
}

/// Turns each `bufferization.clone` into an allocation and a copy.
static void expandClones(ModuleOp module, const Policy &policy) {
  module.walk([&](bufferization::CloneOp clone) {
    OpBuilder builder(clone);
    if (Value copy =
            duplicate(builder, clone.getLoc(), clone.getInput(), policy)) {
      if (copy.getType() != clone.getType())
        copy = memref::CastOp::create(builder, clone.getLoc(), clone.getType(),
                                      copy);
      clone.replaceAllUsesWith(copy);
      clone.erase();
    }
  });
}

LogicalResult berth::bufferizeModule(ModuleOp module,
                                     const CompileOptions &options) {
  const Policy &policy = options.policy;
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  if (failed(convertMLProgramGlobals(module)))
    return failure();
  if (*entry)
    donate(*entry, options);
  WalkResult tensors = module.walk([](Operation *op) {
    return usesTensors(op) ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (tensors.wasInterrupted() && failed(bufferizeTensors(module, policy)))
    return failure();
  expandClones(module, policy);
  // The lowering of sequences and tapes takes out frees.
  markLifetimeEnds(module);
  return success();
}

LogicalResult berth::finishBufferization(ModuleOp module,
                                         const CompileOptions &options) {
  FailureOr<FunctionOpInterface> entry = checkedEntry(module, options);
  if (failed(entry))
    return failure();
  flattenLayouts(module, options.policy);
  if (failed(separatePublicResults(module, *entry, options)))
    return failure();
  if (options.dma == Dma::Copy && failed(turnDmaIntoCopies(module, nullptr)))
    return failure();
  return workAroundLowering(module);
}
