#include "Conversion/Sequences/CSignatures.h"

#include "Analysis/Program.h"
#include "Dialect/Containers.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Wrappers.h"

using namespace mlir;
using namespace berth;

/// The type that C sees for `type`. `stated` is the one that the program had
/// before it was imported, if any, and is kept if it is compatible.
static Type cTypeOf(Type type, Type stated) {
  if (!isContainerType(type))
    return type;
  TensorType element = elementTypeOf(type);
  auto table = MemRefType::get(
      {ShapedType::kDynamic},
      MemRefType::get(element.getShape(), element.getElementType()));
  auto given = dyn_cast_if_present<MemRefType>(stated);
  auto entry = given ? dyn_cast<MemRefType>(given.getElementType()) : nullptr;
  bool isCompatible =
      entry && given.getRank() == 1 && given.getLayout().isIdentity() &&
      entry.getLayout().isIdentity() &&
      memref::CastOp::areCastCompatible(entry, table.getElementType());
  return isCompatible ? given : table;
}

/// The C signature of `function`. This removes the marks that it was read from.
static FunctionType takeCSignature(func::FuncOp function) {
  auto convert = [](Type type, MarkSite site) {
    Type stated = marks::table.get(site);
    marks::table.remove(site);
    return cTypeOf(type, stated);
  };
  SmallVector<Type> arguments, results;
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
    arguments.push_back(convert(type, MarkSite::argument(function, i)));
  for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
    results.push_back(convert(type, MarkSite::result(function, i)));
  return FunctionType::get(function.getContext(), arguments, results);
}

/// Retypes `value`, if it is a container, as the `table` that it is made from.
static void receiveAsTable(Value value, Type table, bool adopts) {
  if (!isContainer(value))
    return;
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto container = FromTableOp::create(builder, value.getLoc(), value.getType(),
                                       value, adopts);
  value.replaceAllUsesExcept(container, container);
  value.setType(table);
}

/// Has `op` take one of `tables` in place of each container.
static void sendAsTables(Operation *op, TypeRange tables, bool lends) {
  OpBuilder builder(op);
  for (auto [use, table] : llvm::zip(op->getOpOperands(), tables))
    if (isContainer(use.get()))
      use.set(
          ToTableOp::create(builder, op->getLoc(), table, use.get(), lends));
}

static void convertExported(func::FuncOp function,
                            SymbolReferences &references) {
  if (!references.usersOf(function).empty())
    references.moveBodyAside(function);
  FunctionType type = takeCSignature(function);
  for (Block &block : function.getBody())
    if (isa<func::ReturnOp>(block.getTerminator()))
      sendAsTables(block.getTerminator(), type.getResults(), /*lends=*/false);
  for (auto [argument, table] :
       llvm::zip(function.getArguments(), type.getInputs()))
    receiveAsTable(argument, table, /*adopts=*/false);
  function.setType(type);
}

/// Has the module refer to a new function instead, which calls the external
/// one.
static void convertExternal(func::FuncOp function,
                            SymbolReferences &references) {
  func::CallOp call = references.callThroughNewFunction(function);
  FunctionType type = takeCSignature(function);
  sendAsTables(call, type.getInputs(), /*lends=*/true);
  for (auto [result, table] : llvm::zip(call.getResults(), type.getResults()))
    receiveAsTable(result, table, /*adopts=*/true);
  function.setType(type);
}

LogicalResult sequence::convertCSignatures(ModuleOp module) {
  SmallVector<func::FuncOp> functions;
  WalkResult result = module.walk([&](func::FuncOp function) -> WalkResult {
    SmallVector<Type> containers(function.getArgumentTypes());
    llvm::append_range(containers, function.getResultTypes());
    llvm::erase_if(containers, std::not_fn(isContainerType));
    if (containers.empty() || !(function.isExternal() || isExported(function)))
      return success();
    for (Type container : containers)
      if (!elementTypeOf(container).hasRank())
        return emitError(function.getLoc())
               << container << " has no layout in C, so '" << function.getName()
               << "' cannot take or return it; give its elements a rank, or "
                  "make the function private";
    functions.push_back(function);
    return success();
  });
  if (result.wasInterrupted())
    return failure();
  SymbolReferences references(module);
  for (func::FuncOp function : functions) {
    if (function.isExternal())
      convertExternal(function, references);
    else
      convertExported(function, references);
  }
  return success();
}
