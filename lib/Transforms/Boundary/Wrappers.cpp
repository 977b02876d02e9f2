#include "Transforms/Boundary/Wrappers.h"

#include "Dialect/Marks.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;
using namespace berth;

SymbolReferences::SymbolReferences(ModuleOp module) {
  module.walk([&](Operation *op) {
    // A `krnl.entry_point` stands for a caller from outside.
    if (op->getName().getStringRef() == marks::krnlEntry.name)
      return;
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Operation *symbol = symbols.lookupNearestSymbolFrom(op, name))
        users[symbol].insert(op);
    });
  });
}

ArrayRef<Operation *> SymbolReferences::usersOf(Operation *symbol) const {
  auto found = users.find(symbol);
  return found == users.end() ? ArrayRef<Operation *>()
                              : found->second.getArrayRef();
}

/// Declares a private function of the same type, and makes the users of
/// `function` refer to that.
func::FuncOp SymbolReferences::redirectToNewFunction(func::FuncOp function,
                                                     StringRef suffix) {
  auto inner = func::FuncOp::create(function.getLoc(),
                                    (function.getName() + suffix).str(),
                                    function.getFunctionType());
  inner.setPrivate();
  StringAttr name = symbols.getSymbolTable(function->getParentOp())
                        .insert(inner, function->getIterator());
  for (Operation *user : usersOf(function)) {
    AttrTypeReplacer replacer;
    replacer.addReplacement(
        [&](SymbolRefAttr old) -> std::pair<Attribute, WalkResult> {
          bool isFunction =
              isa<FlatSymbolRefAttr>(old) &&
              symbols.lookupNearestSymbolFrom(user, old) == function;
          return {isFunction ? FlatSymbolRefAttr::get(name) : old,
                  WalkResult::skip()};
        });
    replacer.replaceElementsIn(user);
  }
  return inner;
}

static func::ReturnOp writeForwardingBody(func::FuncOp caller,
                                          func::FuncOp callee) {
  auto builder = ImplicitLocOpBuilder::atBlockBegin(caller.getLoc(),
                                                    caller.addEntryBlock());
  auto call = func::CallOp::create(builder, callee, caller.getArguments());
  return func::ReturnOp::create(builder, call.getResults());
}

func::ReturnOp SymbolReferences::moveBodyAside(func::FuncOp function) {
  func::FuncOp body = redirectToNewFunction(function, ".body");
  body.getBody().takeBody(function.getBody());
  for (Mark mark : {marks::checkpoints, marks::forwardSteps}) {
    mark.copy(function, body);
    mark.remove(function);
  }
  return writeForwardingBody(function, body);
}

func::CallOp SymbolReferences::callThroughNewFunction(func::FuncOp function) {
  return cast<func::CallOp>(
      writeForwardingBody(redirectToNewFunction(function, ".call"), function)
          ->getPrevNode());
}

void berth::separateFromInternalCalls(ModuleOp module, func::FuncOp function) {
  SymbolReferences references(module);
  if (!references.usersOf(function).empty())
    references.moveBodyAside(function);
}

SmallVector<func::FuncOp> berth::sizeFunctionsOf(func::FuncOp entry) {
  return llvm::filter_to_vector(
      entry->getBlock()->getOps<func::FuncOp>(), [&](func::FuncOp function) {
        return marks::workspaceSize.get(function) == entry.getName();
      });
}
