// A copy of a weight becomes a strided view of it. Sections do the same, but
// only for readers of static shape that are next to the copy.

#include "Schedule/Lower/Erase.h"
#include "Schedule/Raise/Describe.h"
#include "Schedule/Raise/Folding.h"
#include "Transforms/BufferOpt/Buffers.h"
#include "Transforms/BufferOpt/Substitutes.h"
#include "Transforms/BufferOpt/Workshop.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;
using namespace berth::schedule;

/// Whether `use` is a read by a linalg op, which takes any layout.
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
class Viewer {
public:
  explicit Viewer(Description &copy)
      : node(copy.node), weight(copy.roots[node.reads.front().tensor]) {
    joinLoops(node.extents, node.walks());
  }

  /// Finds where `view`, and each reshape of it, lies in the weight.
  bool plan(Value view) {
    SmallVector<OpOperand *> uses;
    for (OpOperand &use : view.getUses()) {
      Operation *op = use.getOwner();
      if (op == node.origin || onlyFrees(use))
        continue;
      if (takesAnyStrides(use) && comesAfterCopy(op))
        uses.push_back(&use);
      else if (!isPlainView(op) || !plan(op->getResult(0)))
        return false;
    }
    if (uses.empty())
      return true;
    auto type = dyn_cast<MemRefType>(view.getType());
    Linear walk;
    if (!type || !type.hasStaticShape() || !type.getNumElements() ||
        failed(type.getStridesAndOffset(walk.strides, walk.offset)) ||
        walk.offset < 0)
      return false;
    for (auto [stride, size] : llvm::zip(walk.strides, type.getShape())) {
      if (size == 1)
        stride = 0;
      if (stride < 0)
        return false;
    }
    std::optional<Coordinates> coordinates =
        locate(walk, type.getShape(), node.outputs.front(), node.extents);
    if (coordinates)
      views.push_back(
          {type, compose(node.reads.front(), *coordinates, type.getRank()),
           std::move(uses)});
    return coordinates.has_value();
  }

  void write() {
    ImplicitLocOpBuilder builder(node.origin->getLoc(), node.origin);
    for (auto &[type, walk, uses] : views) {
      auto layout =
          StridedLayoutAttr::get(type.getContext(), walk.offset, walk.strides);
      Value view = memref::ReinterpretCastOp::create(
          builder, MemRefType::Builder(type).setLayout(layout), weight,
          walk.offset, type.getShape(), walk.strides);
      for (OpOperand *use : uses) {
        use->set(view);
        if (auto subview = dyn_cast<memref::SubViewOp>(use->getOwner()))
          inferLayout(subview);
      }
    }
  }

private:
  /// The views are made where the copy is.
  bool comesAfterCopy(Operation *op) const {
    Operation *peer = node.origin->getBlock()->findAncestorOpInBlock(*op);
    return !peer || node.origin->isBeforeInBlock(peer);
  }

  struct View {
    MemRefType type;
    Linear walk;
    SmallVector<OpOperand *> uses;
  };

  Node &node;
  Value weight;
  std::vector<View> views;
};
} // namespace

static bool isWeight(Value root, const Ledger &ledger) {
  auto type = dyn_cast<MemRefType>(root.getType());
  if (!type || !type.getLayout().isIdentity() ||
      isPlainView(root.getDefiningOp()) || !ledger.isGiven(root))
    return false;
  const Buffer *buffer = ledger.bufferOf(root);
  return buffer && buffer->writes.empty() && buffer->frees.empty() &&
         !buffer->isPassedOn;
}

static void viewWeightsOf(Workshop &shop) {
  DataLayout layout = DataLayout::closest(shop.ledger.model.function);
  SmallVector<Operation *> copies;
  for (Buffer &buffer : shop.ledger.locals()) {
    if (!buffer.madeBy<memref::AllocOp>() || buffer.writes.size() != 1 ||
        !buffer.first().overwrites)
      continue;
    Operation *op = buffer.first().op;
    std::optional<Description> copy = describe(op, layout);
    if (!copy || !copy->node.isCopy() || op->getBlock() != buffer.home() ||
        copy->roots[copy->node.outputs.front().tensor] != buffer.holder ||
        !isWeight(copy->roots[copy->node.reads.front().tensor], shop.ledger))
      continue;
    if (Viewer viewer(*copy); viewer.plan(buffer.holder)) {
      viewer.write();
      copies.push_back(op);
      shop.editor.noteChange();
    }
  }
  eraseWithOperands(copies);
}

bool berth::viewWeights(Program &program, const CompileOptions &options) {
  return rewriteFunctions(program, options, llvm::IsaPred<linalg::LinalgOp>,
                          viewWeightsOf);
}
