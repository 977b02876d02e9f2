#include "Builders/FlattenLayouts.h"

#include "Builders/AllocOps.h"

using namespace mlir;
using namespace berth;

/// Returns whether `alloc`, a `memref.alloc` or a `memref.alloca`, was
/// replaced.
template <typename Op>
static bool flatten(Op alloc, const Policy &policy) {
  MemRefType type = alloc.getType();
  if (type.getLayout().isIdentity() || !type.isStrided())
    return false;
  auto [strides, offset] = type.getStridesAndOffset();
  // A strided layout has a symbol for each `?`, the offset's first.
  SmallVector<int64_t> numbers = {offset};
  llvm::append_range(numbers, strides);
  size_t numDynamic = llvm::count_if(numbers, ShapedType::isDynamic);
  if (numDynamic != alloc.getSymbolOperands().size() ||
      (numDynamic && !isa<StridedLayoutAttr>(type.getLayout())))
    return false;
  OpBuilder builder(alloc);
  SmallVector<OpFoldResult> mixed =
      getMixedValues(numbers, alloc.getSymbolOperands(), builder);
  Value view =
      writeStridedAlloc(builder, alloc.getLoc(), policy, type, mixed.front(),
                        alloc.getMixedSizes(), ArrayRef(mixed).drop_front(),
                        alloc.getAlignment().value_or(1));
  if constexpr (std::is_same_v<Op, memref::AllocaOp>) {
    auto flat =
        view.getDefiningOp()->getOperand(0).getDefiningOp<memref::AllocOp>();
    builder.setInsertionPoint(flat);
    flat->replaceAllUsesWith(memref::AllocaOp::create(
        builder, flat.getLoc(), flat.getType(), flat.getDynamicSizes(),
        alloc.getAlignmentAttr()));
    flat.erase();
  }
  alloc.replaceAllUsesWith(view);
  alloc.erase();
  return true;
}

// Workaround strided-alloc: stock lowering refuses an allocation with a layout.
bool berth::flattenLayouts(Operation *root, const Policy &policy) {
  bool changed = false;
  root->walk([&](Operation *op) {
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      changed |= flatten(alloc, policy);
    else if (auto alloca = dyn_cast<memref::AllocaOp>(op))
      changed |= flatten(alloca, policy);
  });
  return changed;
}
