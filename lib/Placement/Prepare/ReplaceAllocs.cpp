#include "Placement/Prepare/ReplaceAllocs.h"

#include "Placement/Rewrite/Erase.h"

using namespace mlir;
using namespace berth;

void berth::forwardDynamicSizes(TypedValue<MemRefType> buffer,
                                ValueRange sizes) {
  MemRefType type = buffer.getType();
  for (Operation *user : llvm::to_vector(buffer.getUsers())) {
    auto dim = dyn_cast<memref::DimOp>(user);
    std::optional<int64_t> index = dim ? dim.getConstantIndex() : std::nullopt;
    if (index && *index >= 0 && *index < type.getRank() &&
        type.isDynamicDim(*index))
      dim.replaceAllUsesWith(sizes[type.getDynamicDimIndex(*index)]);
  }
}

void berth::replaceAllocs(ArrayRef<AllocReplacement> replacements,
                          const PointsTo &pointsTo,
                          const StorageAssignment &assignment) {
  OriginSet origins;
  for (unsigned origin : llvm::make_first_range(replacements))
    origins.set(origin);
  SetVector<Operation *> frees;
  for (OpOperand *use : pointsTo.frees())
    if (assignment.replacedFrees.contains(use->getOwner()) &&
        pointsTo.originsOf(use->get()).intersects(origins))
      frees.insert(use->getOwner());

  for (auto [origin, replacement] : replacements) {
    auto alloc =
        pointsTo.origins()[origin].value.getDefiningOp<memref::AllocOp>();
    forwardDynamicSizes(alloc, alloc.getDynamicSizes());
    alloc.replaceAllUsesWith(replacement);
    alloc.erase();
  }
  eraseFrees(frees.getArrayRef());
}
