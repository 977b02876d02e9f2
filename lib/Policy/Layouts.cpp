#include "Policy/Layouts.h"

#include "Policy/StockOps.h"

using namespace mlir;
using namespace berth;

static bool flatten(memref::AllocOp alloc, const Policy &policy) {
  MemRefType type = alloc.getType();
  if (type.getLayout().isIdentity() || !type.isStrided())
    return false;
  auto [strides, offset] = type.getStridesAndOffset();
  // A strided layout has a symbol for each `?`, the offset's first.
  SmallVector<int64_t> numbers = {offset};
  llvm::append_range(numbers, strides);
  size_t dynamic = llvm::count_if(numbers, ShapedType::isDynamic);
  if (dynamic != alloc.getSymbolOperands().size() ||
      (dynamic && !isa<StridedLayoutAttr>(type.getLayout())))
    return false;
  OpBuilder builder(alloc);
  SmallVector<OpFoldResult> mixed =
      getMixedValues(numbers, alloc.getSymbolOperands(), builder);
  alloc.replaceAllUsesWith(
      writeStridedAlloc(builder, alloc.getLoc(), policy, type, mixed.front(),
                        alloc.getMixedSizes(), ArrayRef(mixed).drop_front(),
                        alloc.getAlignment().value_or(1)));

  alloc.erase();
  return true;
}

bool berth::flattenLayouts(Operation *root, const Policy &policy) {
  bool changed = false;
  root->walk([&](memref::AllocOp alloc) { changed |= flatten(alloc, policy); });
  return changed;
}
