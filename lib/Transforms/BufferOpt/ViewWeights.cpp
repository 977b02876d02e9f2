// A copy of a weight becomes a strided view of it.
//
//     linalg.transpose ins(%w) outs(%t)   ->   %t = memref.reinterpret_cast %w
//     linalg.matmul ins(%x, %t)                linalg.matmul ins(%x, %t)
//
// The schedule does the same, but only for readers of static shape that are in
// the copy's fusion region.

#include "Analysis/Views.h"
#include "Schedule/Lower/Erase.h"
#include "Schedule/Raise/Folding.h"
#include "Schedule/Raise/RaiseOp.h"
#include "Transforms/BufferOpt/BufferOpt.h"
#include "Transforms/BufferOpt/RewriteContext.h"
#include "Transforms/BufferOpt/Substitution.h"
#include "Transforms/BufferOpt/Tracing.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;
using namespace berth::schedule;

static bool isPlainViewOp(Operation *op) {
  std::optional<ViewInfo> view = describeView(op);
  return view && view->isPlain;
}

/// Whether `use` only reads, and gives the same with any layout. That excludes
/// a payload that might round differently once it sees a constant.
static bool takesAnyStrides(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    auto count = [&](bool isSeen) {
      return countFoldable(*structured.getBlock(), [&](unsigned argument) {
        return isSeen && argument == use.getOperandNumber();
      });
    };
    return structured.isDpsInput(&use) && count(true) == count(false);
  }
  if (isa<memref::SubViewOp>(op))
    return llvm::all_of(op->getUses(), takesAnyStrides);
  return isa<memref::DimOp>(op) ||
         (isa<memref::LoadOp>(op) && op->getParentOfType<linalg::LinalgOp>());
}

namespace {
/// Replaces the readers of one copy by views of its source.
class WeightViewer {
public:
  explicit WeightViewer(RaisedOp &copy)
      : node(copy.node), weight(copy.rootOf(node.reads.front())) {
    joinLoops(node.extents, node.accesses());
  }

  /// Finds where `view`, a view of the copy, and each view of that lie in the
  /// weight. Returns whether all their readers can be served.
  bool plan(Value view) {
    SmallVector<OpOperand *> uses;
    for (OpOperand &use : view.getUses()) {
      Operation *op = use.getOwner();
      if (op == node.sourceOp || onlyFrees(use))
        continue;
      if (takesAnyStrides(use) && comesAfterCopy(op))
        uses.push_back(&use);
      else if (!isPlainViewOp(op) || !plan(op->getResult(0)))
        return false;
    }
    if (uses.empty())
      return true;
    auto type = dyn_cast<MemRefType>(view.getType());
    AccessMap access;
    if (!type || !type.hasStaticShape() || !type.getNumElements() ||
        failed(type.getStridesAndOffset(access.strides, access.offset)) ||
        access.offset < 0)
      return false;
    for (auto [stride, size] : llvm::zip(access.strides, type.getShape())) {
      if (size == 1)
        stride = 0;
      if (stride < 0)
        return false;
    }
    std::optional<Coordinates> coordinates =
        locate(access, type.getShape(), node.outputs.front(), node.extents);
    if (coordinates)
      views.push_back(
          {type, compose(node.reads.front(), *coordinates, type.getRank()),
           std::move(uses)});
    return coordinates.has_value();
  }

  void write() {
    ImplicitLocOpBuilder builder(node.sourceOp->getLoc(), node.sourceOp);
    for (auto &[type, access, uses] : views) {
      auto layout = StridedLayoutAttr::get(type.getContext(), access.offset,
                                           access.strides);
      Value view = memref::ReinterpretCastOp::create(
          builder, MemRefType::Builder(type).setLayout(layout), weight,
          access.offset, type.getShape(), access.strides);
      for (OpOperand *use : uses) {
        use->set(view);
        if (auto subview = dyn_cast<memref::SubViewOp>(use->getOwner()))
          inferLayout(subview);
      }
    }
  }

private:
  /// Whether `op` can use the new views, which are made where the copy is.
  bool comesAfterCopy(Operation *op) const {
    Operation *peer = node.sourceOp->getBlock()->findAncestorOpInBlock(*op);
    return !peer || node.sourceOp->isBeforeInBlock(peer);
  }

  struct WeightView {
    MemRefType type;
    AccessMap access;
    SmallVector<OpOperand *> uses;
  };

  GraphNode &node;
  Value weight;
  std::vector<WeightView> views;
};
} // namespace

/// Whether `root` is a dense argument or global that the function never
/// changes.
static bool isWeight(Value root, const AccessLists &lists) {
  auto type = dyn_cast<MemRefType>(root.getType());
  if (!type || !type.getLayout().isIdentity() ||
      isPlainViewOp(root.getDefiningOp()) || !lists.lastsWholeCall(root))
    return false;
  const TrackedBuffer *buffer = lists.bufferOf(root);
  return buffer && buffer->writes.empty() && buffer->frees.empty() &&
         !buffer->isPassedOn;
}

static void viewWeightsIn(RewriteContext &context) {
  DataLayout layout = DataLayout::closest(context.lists.model.function);
  SmallVector<Operation *> copies;
  for (TrackedBuffer &buffer : context.lists.locals()) {
    if (!buffer.madeBy<memref::AllocOp>() || buffer.writes.size() != 1 ||
        !buffer.first().overwrites)
      continue;
    Operation *op = buffer.first().op;
    std::optional<RaisedOp> copy = raiseOp(op, layout);
    if (!copy || !copy->node.isCopy() ||
        !isWeight(copy->rootOf(copy->node.reads.front()), context.lists))
      continue;
    RewriteAttempt attempt{"view weight", op};
    if (op->getBlock() != buffer.home() ||
        copy->rootOf(copy->node.outputs.front()) != buffer.owner) {
      attempt.refuse("the target is not an allocation of the copy's block");
      continue;
    }
    WeightViewer viewer(*copy);
    if (!viewer.plan(buffer.owner)) {
      attempt.refuse("a reader of the target cannot take a strided view");
      continue;
    }
    attempt.accept();
    viewer.write();
    copies.push_back(op);
    context.editor.noteChange();
  }
  eraseWithOperands(copies);
}

ChangedFunctions bufferopt::viewWeights(const RewriteScope &scope) {
  return rewriteFunctions(scope, llvm::IsaPred<linalg::LinalgOp>,
                          viewWeightsIn);
}
