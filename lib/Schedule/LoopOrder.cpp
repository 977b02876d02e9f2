#include "Schedule/LoopOrder.h"

#include "Analysis/AliasAnalysis.h"
#include "Analysis/Labels.h"
#include "Analysis/Views.h"
#include "Schedule/Graph/TensorGraph.h"
#include "Target/Kernel.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-order"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Returns whether two subscripts of `memref` may name one element. Strides
/// that are static are trusted with sizes that are not, as in a tile.
static bool mayOverlapItself(Value memref) {
  Value root = stripViews(memref, std::mem_fn(&ViewInfo::isInjective));
  if (auto whole = dyn_cast<MemRefType>(root.getType());
      whole && whole.getLayout().isIdentity())
    return false;
  auto type = cast<MemRefType>(memref.getType());
  AccessMap layout;
  if (failed(type.getStridesAndOffset(layout.strides, layout.offset)) ||
      llvm::any_of(layout.strides, [](int64_t stride) { return stride < 0; }))
    return true;
  if (!type.hasStaticShape())
    return false;
  for (auto [stride, size] : llvm::zip(layout.strides, type.getShape()))
    stride *= size > 1;
  return !countDistinct(layout, type.getShape());
}

/// Returns why the iterations of `op` must keep their order, if they must.
static RefusalText checkIndependence(linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics())
    return "it uses tensors";
  if (!llvm::all_of(*op.getBlock(), [](Operation &inner) {
        return isMemoryEffectFree(&inner);
      }))
    return "its body has memory effects";
  for (OpOperand &output : op.getDpsInitsMutable()) {

    AffineMap map = op.getMatchingIndexingMap(&output);
    if (mayOverlapItself(output.get()) ||
        !map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return "its iterations are not known to write different elements";
    for (OpOperand &other : op->getOpOperands()) {
      bool isSameElement = other.get() == output.get() &&
                           op.getMatchingIndexingMap(&other) == map;
      if (!isa<MemRefType>(other.get().getType()) || isSameElement)
        continue;
      if (!aliasWithinOp(output.get(), other.get()).isNo())
        return "its output may overlap another operand";
    }
  }
  return {};
}

/// Returns by how many elements `operand` moves in one iteration of `loop`, or
/// `ShapedType::kDynamic`.
static int64_t strideAlong(linalg::LinalgOp op, OpOperand &operand,
                           unsigned loop) {
  AffineMap map = op.getMatchingIndexingMap(&operand);
  if (!map.isFunctionOfDim(loop))
    return 0;
  auto type = cast<MemRefType>(operand.get().getType());
  if (!type.isStrided() || map.getNumSymbols())
    return ShapedType::kDynamic;
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  AffineExpr index = getAffineDimExpr(loop, op.getContext());
  int64_t total = 0;
  for (auto [subscript, stride] : llvm::zip(map.getResults(), strides)) {
    if (!subscript.isFunctionOfDim(loop))
      continue;
    auto factor = dyn_cast<AffineConstantExpr>(simplifyAffineExpr(
        subscript.replace(index, index + 1) - subscript, map.getNumDims(), 0));
    int64_t part = 0;
    if (!factor || ShapedType::isDynamic(stride) ||
        llvm::MulOverflow(factor.getValue(), stride, part) ||
        llvm::AddOverflow(total, part, total))
      return ShapedType::kDynamic;
  }
  return total;
}

static KernelSpec kernelSpecOf(linalg::LinalgOp op) {
  KernelSpec spec;
  for (utils::IteratorType kind : op.getIteratorTypesArray())
    spec.sequentialLoops.push_back(kind != utils::IteratorType::parallel);
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    if (!type)
      continue;
    KernelOperand &described = spec.operands.emplace_back();
    described.element = type.getElementType();
    described.isOutput = op.isDpsInit(&operand);
    for (unsigned loop : llvm::seq(op.getNumLoops())) {
      described.strides.push_back(strideAlong(op, operand, loop));
      // A loop that stays on one element of an output is a sum, whatever the op
      // calls it.
      if (described.isOutput && !described.strides.back())
        spec.sequentialLoops.set(loop);
    }
  }
  op.getBlock()->walk(
      [&](Operation *inner) { spec.arithmetic += arithmeticCostOf(inner); });
  return spec;
}

static void orderLoopsOf(linalg::LinalgOp op, const Target &target) {
  KernelSpec spec = kernelSpecOf(op);
  KernelChoice kernel = selectKernel(spec, op.getStaticLoopRanges(), target);
  LDBG_OS([&](raw_ostream &os) { kernel.print(os << labelOf(op) << ": "); });
  if (!kernel.isInterchanged)
    return;
  IRRewriter rewriter(op);
  FailureOr<linalg::GenericOp> generic = dyn_cast<linalg::GenericOp>(*op);
  if (!*generic)
    generic = linalg::generalizeNamedOp(rewriter, op);
  if (succeeded(generic))
    (void)linalg::interchangeGenericOp(rewriter, *generic,
                                       kernel.loopOrder(spec));
}

void schedule::orderLoops(ModuleOp module) {
  Target target = targetOf(module);
  module.walk([&](linalg::LinalgOp op) {
    RefusalText refusal = checkIndependence(op);
    if (refusal.empty())
      return orderLoopsOf(op, target);
    LDBG() << labelOf(op) << " keeps its loop order: " << refusal;
  });
}

#undef DEBUG_TYPE
