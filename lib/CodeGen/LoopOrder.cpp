#include "CodeGen/LoopOrder.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;
using namespace berth;

// A rough processor, in cycles.
constexpr double lanes = 8, addLatency = 4, loopStart = 6;
/// So many additions of one sum overlap with those of the next.
constexpr double window = 16;
/// For a size that is not static.
constexpr int64_t usualTrips = 16;

/// Where the buffer that `memref` shows starts.
static Value rootOf(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>()) {
    if (marks::buffer.isOn(view) || marks::instance.isOn(view))
      break;
    memref = view.getViewSource();
  }
  return memref;
}

static func::FuncOp functionTaking(Value root) {
  return isa<BlockArgument>(root) && root.getParentBlock()->isEntryBlock()
             ? dyn_cast<func::FuncOp>(root.getParentBlock()->getParentOp())
             : nullptr;
}

/// Whether no other root that is live reaches its bytes, but through a branch.
static bool isOwn(Value root) {
  if (func::FuncOp function = functionTaking(root))
    return bool(function.getArgAttr(cast<BlockArgument>(root).getArgNumber(),
                                    marks::result));
  Operation *op = root.getDefiningOp();
  return op && (isa<memref::AllocOp, memref::AllocaOp>(op) ||
                (marks::buffer.isOn(op) && isa<ViewLikeOpInterface>(op)));
}

static bool mayReorder(linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics() ||
      !llvm::all_of(*op.getBlock(), [](Operation &inner) {
        return isMemoryEffectFree(&inner);
      }))
    return false;
  for (OpOperand &output : op.getDpsInitsMutable()) {
    Value root = rootOf(output.get());
    AffineMap map = op.getMatchingIndexingMap(&output);
    if (!isOwn(root) ||
        !map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return false;
    for (OpOperand &other : op->getOpOperands()) {
      if (!isa<MemRefType>(other.get().getType()) ||
          (other.get() == output.get() &&
           op.getMatchingIndexingMap(&other) == map))
        continue;
      Value second = rootOf(other.get());
      if (second == root || !(isOwn(second) || functionTaking(second) ||
                              second.getDefiningOp<memref::GetGlobalOp>()))
        return false;
    }
  }
  return true;
}

/// By how many elements an operand moves in one step of `loop`, if that is
/// static.
static std::optional<int64_t> stepOf(linalg::LinalgOp op, OpOperand &operand,
                                     unsigned loop) {
  AffineMap map = op.getMatchingIndexingMap(&operand);
  if (!map.isFunctionOfDim(loop))
    return 0;
  auto type = cast<MemRefType>(operand.get().getType());
  if (!type.isStrided() || map.getNumSymbols())
    return std::nullopt;
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  int64_t step = 0;
  for (auto [subscript, stride] : llvm::zip(map.getResults(), strides)) {
    if (!subscript.isFunctionOfDim(loop))
      continue;
    auto factor = dyn_cast<AffineConstantExpr>(simplifyAffineExpr(
        subscript.replace(getAffineDimExpr(loop, op.getContext()),
                          getAffineDimExpr(loop, op.getContext()) + 1) -
            subscript,
        map.getNumDims(), 0));
    if (!factor || ShapedType::isDynamic(stride))
      return std::nullopt;
    step += factor.getValue() * stride;
  }
  return step;
}

/// Of one iteration, with `loop` innermost and vectorized.
static double costAlong(linalg::LinalgOp op, unsigned loop, double trips) {
  double width = std::min(lanes, trips);
  double cost = loopStart / trips;
  for (OpOperand &operand : op->getOpOperands()) {
    std::optional<int64_t> step = stepOf(op, operand, loop);
    if (step == 0)
      continue;
    // LLVM makes slower code of a gather than of the loops as they were.
    if (step != 1 && step != 2)
      return HUGE_VAL;
    double each = (step == 1 ? 1 : 3) / width;
    cost += op.isDpsInit(&operand) ? 2 * each : each;
  }
  return cost;
}

static void orderLoops(linalg::LinalgOp op) {
  SmallVector<int64_t> trips = op.getStaticLoopRanges();
  llvm::replace(trips, ShapedType::kDynamic, usualTrips);
  SmallVector<unsigned> parallel, ordered;
  double terms = 1;
  std::optional<unsigned> innermost;
  for (auto [loop, kind] : llvm::enumerate(op.getIteratorTypesArray())) {
    bool isParallel = kind == utils::IteratorType::parallel &&
                      llvm::all_of(op.getDpsInitsMutable(),
                                   [&, loop = loop](OpOperand &output) {
                                     return stepOf(op, output, loop) != 0;
                                   });
    (isParallel ? parallel : ordered).push_back(loop);
    terms *= isParallel ? 1 : double(trips[loop]);
    if (trips[loop] > 1)
      innermost = loop;
  }
  if (!innermost)
    return;

  double least = costAlong(op, *innermost, double(trips[*innermost]));
  if (llvm::is_contained(ordered, *innermost) &&
      llvm::any_of(op.getDpsInits(), [](Value output) {
        return !getElementTypeOrSelf(output).isIntOrIndex();
      }))
    least = std::max(1.0, addLatency * terms / (terms + window));
  std::optional<unsigned> best;
  for (unsigned loop : parallel) {
    double cost = costAlong(op, loop, double(trips[loop]));
    if (trips[loop] > 1 && cost < least) {
      least = cost;
      best = loop;
    }
  }
  if (!best)
    return;

  llvm::erase(parallel, *best);
  parallel.append(ordered);
  parallel.push_back(*best);
  IRRewriter rewriter(op);
  FailureOr<linalg::GenericOp> generic = dyn_cast<linalg::GenericOp>(*op);
  if (!*generic)
    generic = linalg::generalizeNamedOp(rewriter, op);
  if (succeeded(generic))
    (void)linalg::interchangeGenericOp(rewriter, *generic, parallel);
}

void berth::orderLoops(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    if (mayReorder(op))
      ::orderLoops(op);
  });
}
