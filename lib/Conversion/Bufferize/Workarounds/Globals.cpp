#include "Conversion/Bufferize/Workarounds/Globals.h"

#include "Analysis/ForwardAliases.h"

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
  ForwardAliasAnalysis forward(program);
  module.walk([&](memref::GetGlobalOp get) {
    auto global =
        program.symbolTables().lookupNearestSymbolFrom<memref::GlobalOp>(
            get, get.getNameAttr());
    if (!declared.contains(global) || global.getConstant())
      return;
    const ForwardAliases *aliases = program.modelAround(get.getResult())
                                        ? &forward.aliasesOf(get)
                                        : nullptr;
    if (!aliases || !aliases->isConfined || !aliases->writers.empty())
      declared.remove(global);
  });
  for (memref::GlobalOp global : declared)
    global.setPublic();
}
