#include "Conversion/Bufferize/Workarounds/Globals.h"

#include "Analysis/Spread.h"

using namespace mlir;
using namespace berth;

void berth::exportDeclaredGlobals(ModuleOp module) {
  SetVector<memref::GlobalOp> declared;
  module.walk([&](memref::GlobalOp global) {
    if (global.isExternal() && global.isPrivate() &&
        isa<ModuleOp>(global->getParentOp()))
      declared.insert(global);
  });
  if (declared.empty())
    return;
  Program program(module);
  Spreads spreads(program);
  module.walk([&](memref::GetGlobalOp get) {
    auto global =
        program.symbolTables().lookupNearestSymbolFrom<memref::GlobalOp>(
            get, get.getNameAttr());
    if (!declared.contains(global) || global.getConstant())
      return;
    const Spread *spread =
        program.modelAround(get.getResult()) ? &spreads.of(get) : nullptr;
    if (!spread || !spread->isConfined || !spread->writers.empty())
      declared.remove(global);
  });
  for (memref::GlobalOp global : declared)
    global.setPublic();
}
