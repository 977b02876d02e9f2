// Workaround nested-module: upstream translates no module within another.
//
//   module { func.func @f  module { func.func @g } }
//   =>  module { func.func @f  func.func @g }

#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;
using namespace berth;

/// Moves the ops of `inner` into `outer`, and settles each clash of names.
static LogicalResult mergeInto(ModuleOp inner, ModuleOp outer) {
  SymbolTable own(inner), others(outer);
  for (auto symbol :
       llvm::make_early_inc_range(inner.getOps<SymbolOpInterface>())) {
    auto other = others.lookup<SymbolOpInterface>(symbol.getName());
    if (!other)
      continue;
    auto isLocal = [](SymbolOpInterface op) {
      return !op.isPublic() && !op.isDeclaration();
    };
    if (isLocal(symbol)) {
      if (failed(own.renameToUnique(symbol, {&others})))
        return failure();
    } else if (isLocal(other)) {
      if (failed(others.renameToUnique(other, {&own})))
        return failure();
    } else if (symbol.isDeclaration()) {
      own.erase(symbol);
    } else if (other.isDeclaration()) {
      others.erase(other);
    } else {
      return emitError(symbol.getLoc())
             << "two modules define the public symbol '" << symbol.getName()
             << "', and one object can hold only one; rename it, or make it "
                "private";
    }
  }
  outer.getBody()->getOperations().splice(inner->getIterator(),
                                          inner.getBody()->getOperations());
  inner.erase();
  return success();
}

LogicalResult berth::flattenModules(ModuleOp module) {
  for (ModuleOp inner : llvm::to_vector(module.getOps<ModuleOp>())) {
    // A module's name is a symbol too, which nothing that we lower refers to.
    inner.removeSymNameAttr();
    if (failed(flattenModules(inner)) || failed(mergeInto(inner, module)))
      return failure();
  }
  return success();
}
