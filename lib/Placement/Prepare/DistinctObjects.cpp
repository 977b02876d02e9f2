#include "Placement/Prepare/DistinctObjects.h"

using namespace mlir;
using namespace berth;

/// Whether only a caller from outside the module can provide `memref`.
static bool comesFromOutside(Value memref, const FunctionModel &model) {
  const PointsTo &pointsTo = *model.pointsTo;
  return !model.isReferenced() &&
         llvm::all_of(pointsTo.originsOf(memref), [&](unsigned index) {
           return pointsTo.origins()[index].kind == Origin::Kind::Argument;
         });
}

bool berth::eraseDistinctObjects(const Program &program) {
  bool changed = false;
  for (const FunctionModel &model : program.functions()) {
    auto isFromOutside = [&](Value memref) {
      return comesFromOutside(memref, model);
    };
    for (Operation *op : model.graph->ops()) {
      if (!isa<memref::DistinctObjectsOp>(op) ||
          llvm::all_of(op->getOperands(), isFromOutside))
        continue;
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
      changed = true;
    }
  }
  return changed;
}
