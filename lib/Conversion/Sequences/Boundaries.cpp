// To C, a row is a `memref<?xmemref<...>>`. Within the module it stays a row.

#include "Analysis/Program.h"
#include "Conversion/Sequences/Steps.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Wrappers.h"

using namespace mlir;
using namespace berth;

/// `stated` is the type that the program had before it was imported.
static Type cTypeOf(Type type, TypeAttr stated) {
  if (!isRowType(type))
    return type;
  TensorType element = elementTypeOf(type);
  auto table = MemRefType::get(
      {ShapedType::kDynamic},
      MemRefType::get(element.getShape(), element.getElementType()));
  auto given = stated ? dyn_cast<MemRefType>(stated.getValue()) : nullptr;
  auto entry = given ? dyn_cast<MemRefType>(given.getElementType()) : nullptr;
  bool isAlike =
      entry && given.getRank() == 1 && given.getLayout().isIdentity() &&
      entry.getLayout().isIdentity() &&
      memref::CastOp::areCastCompatible(entry, table.getElementType());
  return isAlike ? given : table;
}

static FunctionType takeCTypeOf(func::FuncOp function) {
  SmallVector<Type> arguments, results;
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
    arguments.push_back(
        cTypeOf(type, dyn_cast_if_present<TypeAttr>(
                          function.removeArgAttr(i, marks::table))));
  auto mark = StringAttr::get(function.getContext(), marks::table.name);
  for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
    results.push_back(cTypeOf(type, dyn_cast_if_present<TypeAttr>(
                                        function.removeResultAttr(i, mark))));
  return FunctionType::get(function.getContext(), arguments, results);
}

static void receive(Value value, Type table, bool adopts) {
  if (!isRow(value))
    return;
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  auto row = FromTableOp::create(builder, value.getLoc(), value.getType(),
                                 value, adopts);
  value.replaceAllUsesExcept(row, row);
  value.setType(table);
}

static void send(Operation *op, TypeRange tables, bool lends) {
  OpBuilder builder(op);
  for (auto [use, table] : llvm::zip(op->getOpOperands(), tables))
    if (isRow(use.get()))
      use.set(
          ToTableOp::create(builder, op->getLoc(), table, use.get(), lends));
}

static void convertExported(func::FuncOp function, References &references) {
  if (!references.to(function).empty())
    references.moveBodyAside(function);
  FunctionType type = takeCTypeOf(function);
  for (Block &block : function.getBody())
    if (isa<func::ReturnOp>(block.getTerminator()))
      send(block.getTerminator(), type.getResults(), /*lends=*/false);
  for (auto [argument, table] :
       llvm::zip(function.getArguments(), type.getInputs()))
    receive(argument, table, /*adopts=*/false);
  function.setType(type);
}

/// The module refers to a function of its own instead, which calls this one.
static void convertExternal(func::FuncOp function, References &references) {
  func::CallOp call = references.callThroughNewFunction(function);
  FunctionType type = takeCTypeOf(function);
  send(call, type.getInputs(), /*lends=*/true);
  for (auto [result, table] : llvm::zip(call.getResults(), type.getResults()))
    receive(result, table, /*adopts=*/true);
  function.setType(type);
}

LogicalResult sequence::convertBoundaries(ModuleOp module) {
  SmallVector<func::FuncOp> functions;
  WalkResult result = module.walk([&](func::FuncOp function) -> WalkResult {
    SmallVector<Type> rows(function.getArgumentTypes());
    llvm::append_range(rows, function.getResultTypes());
    llvm::erase_if(rows, std::not_fn(isRowType));
    if (rows.empty() || !(function.isExternal() || isExported(function)))
      return success();
    for (Type row : rows)
      if (!elementTypeOf(row).hasRank())
        return emitError(function.getLoc())
               << row << " has no layout in C, so '" << function.getName()
               << "' cannot take or return it; give its elements a rank, or "
                  "make the function private";
    functions.push_back(function);
    return success();
  });
  if (result.wasInterrupted())
    return failure();
  References references(module);
  for (func::FuncOp function : functions)
    (function.isExternal() ? convertExternal : convertExported)(function,
                                                                references);
  return success();
}
