// A buffer that a callee may free cannot be placed. Where the free goes, the
// caller frees the buffer instead, on the paths that did not as well.

#include "Boundary/Wrappers.h"
#include "Place/Erase.h"
#include "Place/Steps.h"

using namespace mlir;
using namespace berth;

/// Whether the frees of an origin can all be left to us.
static bool isOurs(const Origin &origin, const FunctionModel &model) {
  if (origin.escapesAt)
    return false;
  return origin.isOwned() ||
         (origin.kind == Origin::Kind::Argument &&
          !isExported(model.function) && !model.referencedOtherwise &&
          !model.calls.empty());
}

// One free that has to stay can tie any number of others to it, through shared
// values and calls, so it is all of them or none.
bool berth::takeOverCalleeFrees(const Program &program) {
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    const Aliases &aliases = *model.aliases;
    for (const Origin &origin : aliases.origins())
      if (origin.freedByCall && !isOurs(origin, model))
        return false;
    for (OpOperand *use : aliases.frees()) {
      bool areOurs = isa<memref::DeallocOp>(use->getOwner()), isTied = false;
      for (unsigned index : aliases.originsOf(use->get())) {
        const Origin &origin = aliases.origins()[index];
        areOurs &= isOurs(origin, model);
        isTied |=
            origin.freedByCall ||
            (origin.kind == Origin::Kind::Argument && model.isReferenced());
      }
      if (isTied && !areOurs)
        return false;
      if (isTied)
        frees.insert(use->getOwner());
    }
  }
  eraseFrees(frees.getArrayRef());
  return !frees.empty();
}
