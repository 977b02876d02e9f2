#include "Analysis/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace berth;

static bool hasStaticNonzeroStrides(memref::SubViewOp subview) {
  return llvm::all_of(subview.getStaticStrides(), [](int64_t stride) {
    return stride != 0 && ShapedType::isStatic(stride);
  });
}

std::optional<ViewInfo> berth::describeView(Operation *op) {
  ViewInfo view;
  if (auto viewLike = dyn_cast_if_present<ViewLikeOpInterface>(op))
    view = {viewLike.getViewSource(), viewLike.getViewDest()};
  else if (auto transpose = dyn_cast_if_present<memref::TransposeOp>(op))
    view = {transpose.getIn(), transpose.getResult()};
  if (!view.source || !isMemRef(view.source) || !isMemRef(view.result))
    return std::nullopt;

  auto subview = dyn_cast<memref::SubViewOp>(op);
  view.coversSource = isa<memref::CastOp, memref::TransposeOp,
                          memref::ExpandShapeOp, memref::CollapseShapeOp>(op);
  view.isInjective =
      view.coversSource || (subview && hasStaticNonzeroStrides(subview));
  view.selectsElements = view.coversSource || subview;
  view.isPlain = view.selectsElements || isa<memref::ReinterpretCastOp>(op);
  view.keepsBasePointer =
      isa<memref::MemRefDialect>(op->getDialect()) && !isa<memref::ViewOp>(op);
  return view;
}

std::optional<ViewInfo> berth::viewDefining(Value memref) {
  std::optional<ViewInfo> view = describeView(memref.getDefiningOp());
  return view && view->result == memref ? view : std::nullopt;
}

std::optional<ViewInfo> berth::viewThrough(OpOperand &use) {
  std::optional<ViewInfo> view = describeView(use.getOwner());
  return view && view->source == use.get() ? view : std::nullopt;
}

Value berth::stripViews(Value memref) {
  return stripViews(memref, [](const ViewInfo &) { return true; });
}

Value berth::stripViews(Value memref,
                        function_ref<bool(const ViewInfo &)> follows) {
  while (std::optional<ViewInfo> view = viewDefining(memref)) {
    if (!follows(*view))
      break;
    memref = view->source;
  }
  return memref;
}
