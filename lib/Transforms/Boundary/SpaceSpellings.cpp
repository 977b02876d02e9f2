#include "Transforms/Boundary/SpaceSpellings.h"

#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;
using namespace berth;

static Attribute asI64(Attribute space) {
  auto number = dyn_cast_if_present<IntegerAttr>(space);
  return number ? Builder(space.getContext())
                      .getI64IntegerAttr(number.getValue().getLimitedValue())
                : space;
}

static void respellSpaces(ModuleOp module,
                          function_ref<Attribute(Attribute)> spellingOf) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](MemRefType type) -> Type {
    return MemRefType::Builder(type).setMemorySpace(
        spellingOf(type.getMemorySpace()));
  });
  replacer.addReplacement([&](UnrankedMemRefType type) -> Type {
    return UnrankedMemRefType::get(type.getElementType(),
                                   spellingOf(type.getMemorySpace()));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

SpaceSpellings SpaceSpellings::normalize(ModuleOp module) {
  SpaceSpellings spellings;
  bool hasOther = false;
  AttrTypeWalker walker;
  walker.addWalk([&](BaseMemRefType type) {
    if (auto space = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace())) {
      spellings.original.try_emplace(asI64(space), space);
      hasOther |= asI64(space) != space;
    }
  });
  // A type that no value has takes no memory that is planned.
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Type type : op->getResultTypes())
      walker.walk(type);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Type type : block.getArgumentTypes())
          walker.walk(type);
  });
  if (!hasOther)
    return {};
  respellSpaces(module, asI64);
  return spellings;
}

void SpaceSpellings::restore(ModuleOp module) const {
  if (!original.empty())
    respellSpaces(module, [&](Attribute space) {
      return space ? original.lookup_or(space, space) : space;
    });
}
