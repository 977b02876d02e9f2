#include "Boundary/Wrappers.h"

#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;
using namespace berth;

References::References(ModuleOp module) {
  module.walk([&](Operation *op) {
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Operation *symbol = symbols.lookupNearestSymbolFrom(op, name))
        users[symbol].insert(op);
    });
  });
}

ArrayRef<Operation *> References::to(Operation *symbol) const {
  auto found = users.find(symbol);
  return found == users.end() ? ArrayRef<Operation *>()
                              : found->second.getArrayRef();
}

func::ReturnOp References::moveBodyAside(func::FuncOp function) {
  OpBuilder builder(function);
  Location location = function.getLoc();
  auto body =
      func::FuncOp::create(location, (function.getName() + ".body").str(),
                           function.getFunctionType());
  body.setPrivate();
  body.getBody().takeBody(function.getBody());
  StringAttr name = symbols.getSymbolTable(function->getParentOp())
                        .insert(body, function->getIterator());
  for (Operation *user : to(function)) {
    AttrTypeReplacer replacer;
    replacer.addReplacement(
        [&](SymbolRefAttr old) -> std::pair<Attribute, WalkResult> {
          bool renames = isa<FlatSymbolRefAttr>(old) &&
                         symbols.lookupNearestSymbolFrom(user, old) == function;
          return {renames ? FlatSymbolRefAttr::get(name) : old,
                  WalkResult::skip()};
        });
    replacer.replaceElementsIn(user);
  }

  builder.setInsertionPointToStart(function.addEntryBlock());
  auto call =
      func::CallOp::create(builder, location, body, function.getArguments());
  return func::ReturnOp::create(builder, location, call.getResults());
}

bool berth::isExported(FunctionOpInterface function) {
  return !function.isPrivate() || function->hasAttr("llvm.emit_c_interface") ||
         function->hasAttr("llvm.linkage");
}
