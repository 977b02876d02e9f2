// `memref.distinct_objects` tells LLVM that its operands are different objects,
// for all time. Buffers that share an arena are one object.

#include "Placement/Steps.h"

using namespace mlir;
using namespace berth;

bool berth::dropDistinctness(const Program &program) {
  bool changed = false;
  for (const FunctionModel &model : program.functions()) {
    const PointsTo &pointsTo = *model.pointsTo;
    auto isFromOutside = [&](Value memref) {
      return !model.isReferenced() &&
             llvm::all_of(pointsTo.originsOf(memref), [&](unsigned index) {
               return pointsTo.origins()[index].kind == Origin::Kind::Argument;
             });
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
