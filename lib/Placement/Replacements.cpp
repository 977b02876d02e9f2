#include "Placement/Erase.h"
#include "Placement/Steps.h"

using namespace mlir;
using namespace berth;

void berth::foldSizes(TypedValue<MemRefType> buffer, ValueRange sizes) {
  MemRefType type = buffer.getType();
  for (Operation *user : llvm::to_vector(buffer.getUsers())) {
    auto dim = dyn_cast<memref::DimOp>(user);
    std::optional<int64_t> index = dim ? dim.getConstantIndex() : std::nullopt;
    if (index && *index >= 0 && *index < type.getRank() &&
        type.isDynamicDim(*index))
      dim.replaceAllUsesWith(sizes[type.getDynamicDimIndex(*index)]);
  }
}

bool Replacements::apply(Facts &facts, const Decision &decision) {
  if (places.empty())
    return false;
  OriginSet origins;
  for (unsigned origin : llvm::make_first_range(places))
    origins.set(origin);
  SetVector<Operation *> frees;
  for (OpOperand *use : facts.pointsTo.frees())
    if (decision.replacedFrees.contains(use->getOwner()) &&
        facts.pointsTo.originsOf(use->get()).intersects(origins))
      frees.insert(use->getOwner());

  for (auto [origin, with] : places) {
    auto alloc =
        facts.pointsTo.origins()[origin].value.getDefiningOp<memref::AllocOp>();
    foldSizes(alloc, alloc.getDynamicSizes());
    alloc.replaceAllUsesWith(with);
    alloc.erase();
  }
  facts.extents.formulas.release();
  eraseFrees(frees.getArrayRef());
  return true;
}
