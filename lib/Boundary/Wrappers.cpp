#include "Boundary/Wrappers.h"

using namespace mlir;
using namespace berth;

func::ReturnOp Wrappers::moveBodyAside(func::FuncOp function) {
  OpBuilder builder(function);
  Location location = function.getLoc();
  auto body =
      func::FuncOp::create(location, (function.getName() + ".body").str(),
                           function.getFunctionType());
  body.setPrivate();
  body.getBody().takeBody(function.getBody());
  StringAttr name = symbols.getSymbolTable(function->getParentOp())
                        .insert(body, function->getIterator());
  users.replaceAllUsesWith(function, name);

  builder.setInsertionPointToStart(function.addEntryBlock());
  auto call =
      func::CallOp::create(builder, location, body, function.getArguments());
  return func::ReturnOp::create(builder, location, call.getResults());
}

bool berth::isExported(FunctionOpInterface function) {
  return !function.isPrivate() || function->hasAttr("llvm.emit_c_interface") ||
         function->hasAttr("llvm.linkage");
}
