#include "Emit/Lowering.h"

#include "Policy/StockOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace berth;

static void expandCopy(memref::CopyOp copy) {
  auto from = dyn_cast<MemRefType>(copy.getSource().getType());
  auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!from || !to || (isContiguous(from) && isContiguous(to)))
    return;
  OpBuilder builder(copy);
  linalg::makeMemRefCopyOp(builder, copy.getLoc(), copy.getSource(),
                           copy.getTarget());
  copy.erase();
}

/// Upstream's lowering fails if the scope has control flow or yields a memref.
static void expandScope(memref::AllocaScopeOp scope) {
  OpBuilder builder(scope);
  Value top = LLVM::StackSaveOp::create(
      builder, scope.getLoc(), LLVM::LLVMPointerType::get(scope.getContext()));
  LLVM::StackRestoreOp::create(builder, scope.getLoc(), top)->moveAfter(scope);
  inlineScope(scope);
}

/// Upstream finds a dynamic size by dividing by the rest of its group. It
/// crashes if another of them is dynamic, and fails if one is 0.
static bool defeatsDivision(memref::ExpandShapeOp op) {
  MemRefType type = op.getResultType();
  return llvm::any_of(op.getReassociationIndices(), [&](const auto &group) {
    auto count = [&](int64_t size) {
      return llvm::count_if(
          group, [&](int64_t i) { return type.getDimSize(i) == size; });
    };
    return count(ShapedType::kDynamic) > (count(0) ? 0 : 1);
  });
}

static void expandReshape(memref::ExpandShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  MemRefType type = op.getResultType();
  auto source = memref::ExtractStridedMetadataOp::create(builder, op.getSrc());
  auto mix = [&](int64_t inType, Value value) {
    return ShapedType::isDynamic(inType) ? OpFoldResult(value)
                                         : builder.getIndexAttr(inType);
  };
  auto [inType, offset] = type.getStridesAndOffset();
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  SmallVector<OpFoldResult> strides(sizes.size());
  for (auto [from, group] : llvm::enumerate(op.getReassociationIndices())) {
    Value stride = source.getStrides()[from];
    for (int64_t i : llvm::reverse(group)) {
      Value size =
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), sizes[i]);
      sizes[i] = mix(type.getDimSize(i), size);
      strides[i] = mix(inType[i], stride);
      stride = arith::MulIOp::create(builder, stride, size);
    }
  }
  op->replaceAllUsesWith(memref::ReinterpretCastOp::create(
      builder, type, source.getBaseBuffer(), mix(offset, source.getOffset()),
      sizes, strides));
  op.erase();
}

/// Upstream's conversion takes none of these ops.
static void expandMasksAndReductions(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<vector::MaskOp, vector::MultiDimReductionOp, vector::ScanOp>(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

/// Workaround memref-align-on-descriptor: stock lowering moves the `llvm.align`
/// of a memref to the address of its descriptor, and fails on that of a result.
static void dropAlignOfMemRefs(func::FuncOp function) {
  auto name = StringAttr::get(function.getContext(),
                              LLVM::LLVMDialect::getAlignAttrName());
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<BaseMemRefType>(type))
      function.removeArgAttr(index, name);
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (isa<BaseMemRefType>(type))
      function.removeResultAttr(index, name);
}

void berth::prepareForLLVM(ModuleOp module) {
  MLIRContext *context = module.getContext();
  expandMasksAndReductions(module);
  module.walk([&](Operation *op) {
    if (auto copy = dyn_cast<memref::CopyOp>(op))
      return expandCopy(copy);
    if (auto reshape = dyn_cast<memref::ExpandShapeOp>(op);
        reshape && defeatsDivision(reshape))
      return expandReshape(reshape);
    // Translation crashes on a switch that passes values and has no case.
    if (auto jump = dyn_cast<cf::SwitchOp>(op);
        jump && jump.getCaseDestinations().empty()) {
      OpBuilder builder(op);
      cf::BranchOp::create(builder, op->getLoc(), jump.getDefaultDestination(),
                           jump.getDefaultOperands());
      return op->erase();
    }
    if (auto dealloc = dyn_cast<memref::DeallocOp>(op))
      return makeLowerable(dealloc);
    if (auto scope = dyn_cast<memref::AllocaScopeOp>(op))
      return expandScope(scope);
    auto function = dyn_cast<func::FuncOp>(op);
    if (function)
      dropAlignOfMemRefs(function);
    if (!function || function.isExternal())
      return;
    StringRef wrapper = LLVM::LLVMDialect::getEmitCWrapperAttrName();
    if (function.isPublic())
      op->setAttr(wrapper, UnitAttr::get(context));
    else if (!op->hasAttr(wrapper) && !op->hasAttr("llvm.linkage"))
      op->setAttr("llvm.linkage",
                  LLVM::LinkageAttr::get(context, LLVM::Linkage::Internal));
  });
}

bool berth::mayStrideBackward(ModuleOp module) {
  auto mayBeNegative = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    // So is the number that stands for a dynamic stride.
    return memref && !memref.getLayout().isIdentity() && memref.isStrided() &&
           llvm::any_of(memref.getStridesAndOffset().first,
                        [](int64_t stride) { return stride < 0; });
  };
  return module
      .walk([&](Operation *op) {
        return WalkResult(
            failure(llvm::any_of(op->getOperandTypes(), mayBeNegative)));
      })
      .wasInterrupted();
}

void berth::allowBackwardStrides(ModuleOp module) {
  module.walk([](Operation *op) {
    auto relax = [](auto arithmetic) {
      if (arithmetic)
        arithmetic.setOverflowFlags(bitEnumClear(
            arithmetic.getOverflowFlags(), LLVM::IntegerOverflowFlags::nuw));
    };
    relax(dyn_cast<LLVM::AddOp>(op));
    relax(dyn_cast<LLVM::MulOp>(op));
    if (auto address = dyn_cast<LLVM::GEPOp>(op))
      address.setNoWrapFlags(
          bitEnumClear(address.getNoWrapFlags(), LLVM::GEPNoWrapFlags::nuw));
  });
}
