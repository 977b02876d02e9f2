#include "Transforms/Boundary/Wrappers.h"

#include "Dialect/Marks.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;
using namespace berth;

References::References(ModuleOp module) {
  module.walk([&](Operation *op) {
    // It stands for a caller from outside.
    if (op->getName().getStringRef() == marks::krnlEntry)
      return;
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

func::FuncOp References::standIn(func::FuncOp function, StringRef suffix) {
  auto inner = func::FuncOp::create(function.getLoc(),
                                    (function.getName() + suffix).str(),
                                    function.getFunctionType());
  inner.setPrivate();
  StringAttr name = symbols.getSymbolTable(function->getParentOp())
                        .insert(inner, function->getIterator());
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
  return inner;
}

static func::ReturnOp writeOnlyCall(func::FuncOp caller, func::FuncOp callee) {
  auto builder = ImplicitLocOpBuilder::atBlockBegin(caller.getLoc(),
                                                    caller.addEntryBlock());
  auto call = func::CallOp::create(builder, callee, caller.getArguments());
  return func::ReturnOp::create(builder, call.getResults());
}

func::ReturnOp References::moveBodyAside(func::FuncOp function) {
  func::FuncOp body = standIn(function, ".body");
  body.getBody().takeBody(function.getBody());
  for (StringRef mark : {marks::checkpoints, marks::forwardSteps})
    if (Attribute value = function->removeDiscardableAttr(mark))
      body->setAttr(mark, value);
  return writeOnlyCall(function, body);
}

func::CallOp References::callThroughNewFunction(func::FuncOp function) {
  return cast<func::CallOp>(
      writeOnlyCall(standIn(function, ".call"), function)->getPrevNode());
}

SmallVector<func::FuncOp> berth::sizeFunctionsOf(func::FuncOp entry) {
  return llvm::filter_to_vector(
      entry->getBlock()->getOps<func::FuncOp>(), [&](func::FuncOp function) {
        return function->getAttr(marks::workspaceSize) == entry.getNameAttr();
      });
}
