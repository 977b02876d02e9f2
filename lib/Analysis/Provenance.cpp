#include "Analysis/Provenance.h"

using namespace mlir;
using namespace berth;

static Value operandFor(const Origin &argument, Operation *call) {
  return call->getOperand(argument.argumentNumber());
}

bool Provenance::mayShare(const FunctionModel &model, const Origin &written,
                          const Origin &other) {
  using Kind = Origin::Kind;
  if (written.isConstant() || other.isConstant())
    return false;
  if (&written == &other)
    return true;
  auto isLocal = [](const Origin &origin) {
    return origin.isOwned() || origin.kind == Kind::Other;
  };
  if (written.kind == Kind::Unknown || other.kind == Kind::Unknown)
    return true;
  if (isLocal(written) || isLocal(other))
    return false;
  if (written.kind == Kind::Global || other.kind == Kind::Global)
    return written.kind != other.kind;
  return isExported(model.function) || model.referencedOtherwise ||
         llvm::any_of(model.calls, [&](Operation *call) {
           return mayShare(operandFor(written, call), operandFor(other, call));
         });
}

bool Provenance::mayShare(Value written, Value other) {
  // While the answer is sought, a recursion finds that they may.
  if (auto [entry, isNew] = sharing.try_emplace({written, other}, true); !isNew)
    return entry->second;
  const FunctionModel *model = program.modelAround(written);
  if (!model)
    return true;
  const PointsTo &pointsTo = *model->pointsTo;
  for (unsigned a : pointsTo.originsOf(written))
    for (unsigned b : pointsTo.originsOf(other))
      if (mayShare(*model, pointsTo.origins()[a], pointsTo.origins()[b]))
        return true;
  return sharing[{written, other}] = false;
}

bool Provenance::mayBeConstant(Value memref) {
  if (auto [entry, isNew] = constancy.try_emplace(memref, false); !isNew)
    return entry->second;
  const FunctionModel *model = program.modelAround(memref);
  if (!model)
    return false;
  for (unsigned index : model->pointsTo->originsOf(memref)) {
    const Origin &origin = model->pointsTo->origins()[index];
    if (origin.isConstant() ||
        (origin.kind == Origin::Kind::Argument &&
         llvm::any_of(model->calls, [&](Operation *call) {
           return mayBeConstant(operandFor(origin, call));
         })))
      return constancy[memref] = true;
  }
  return false;
}
