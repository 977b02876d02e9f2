#include "Run/Caller.h"

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/ArenaIo.h"
#include "Transforms/Boundary/ArgumentChecks.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

using namespace mlir;
using namespace berth;

static SmallVector<Value> sizesOf(ImplicitLocOpBuilder &builder,
                                  ValueRange arguments) {
  SmallVector<Value> sizes;
  for (Value argument : arguments) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (argument.getType().isSignlessIntOrIndex())
      sizes.push_back(argument);
    for (int64_t i = 0; type && i < type.getRank(); ++i)
      if (type.isDynamicDim(i))
        sizes.push_back(memref::DimOp::create(builder, argument, i));
  }
  return sizes;
}

FailureOr<unsigned> berth::provideMemory(FunctionOpInterface function,
                                         const Policy &policy) {
  auto entry = dyn_cast<func::FuncOp>(*function);
  if (entry)
    copyIoThroughArena(entry);
  unsigned numOwn = function.getNumArguments();
  while (entry && numOwn &&
         (entry.getArgAttr(numOwn - 1, marks::arena) ||
          entry.getArgAttr(numOwn - 1, marks::result)))
    --numOwn;
  if (numOwn == function.getNumArguments())
    return 0;

  AssumedAlignments assumed(entry->getParentOfType<ModuleOp>());
  ImplicitLocOpBuilder builder(entry.getLoc(), entry);
  SmallVector<func::FuncOp> sizeFunctions = sizeFunctionsOf(entry);
  ArrayRef<func::FuncOp> unusedSizes = sizeFunctions;
  std::string name = entry.getName().str();
  std::string callee = name + ".provided";
  while (SymbolTable::lookupSymbolIn(entry->getParentOp(), callee))
    callee += "_";
  entry.setName(callee);
  entry.setPrivate();
  auto caller = func::FuncOp::create(
      builder, name,
      builder.getFunctionType(entry.getArgumentTypes().take_front(numOwn), {}));
  builder.setInsertionPointToStart(caller.addEntryBlock());

  SmallVector<Value> operands(caller.getArguments()), workspaces;
  std::map<int64_t, Value> provided;
  for (unsigned number = numOwn; number < entry.getNumArguments(); ++number) {
    auto type = dyn_cast<MemRefType>(entry.getArgumentTypes()[number]);
    auto result = entry.getArgAttrOfType<IntegerAttr>(number, marks::result);
    auto alignment =
        entry.getArgAttrOfType<IntegerAttr>(number, marks::alignment);
    SmallVector<Value> sizes;
    if (!result && !unusedSizes.empty())
      sizes = func::CallOp::create(builder, unusedSizes.consume_front(),
                                   sizesOf(builder, caller.getArguments()))
                  .getResults();
    if (!type || !type.getLayout().isIdentity() ||
        size_t(type.getNumDynamicDims()) != sizes.size())
      return emitError(entry.getLoc())
             << "cannot tell what to allocate for argument " << number
             << ", of type " << entry.getArgumentTypes()[number]
             << "; run the program with '--results heap'";
    Alignment needed =
        neededAlignment(entry.getArgument(number), assumed, policy);
    operands.push_back(
        writeAlloc(builder, entry.getLoc(), Policy(), type, sizes,
                   std::max(needed.bytes, alignment ? alignment.getInt() : 1)));
    if (result)
      provided[result.getInt()] = operands.back();
    else
      workspaces.push_back(operands.back());
  }

  SmallVector<Value> results =
      func::CallOp::create(builder, entry, operands).getResults();
  for (auto [number, buffer] : provided)
    results.insert(results.begin() +
                       std::clamp<int64_t>(number, 0, results.size()),
                   buffer);
  for (Value workspace : workspaces)
    writeFree(builder, entry.getLoc(), workspace);
  func::ReturnOp::create(builder, results);
  caller.setFunctionType(builder.getFunctionType(
      caller.getArgumentTypes(), ValueRange(results).getTypes()));
  return entry.getNumArguments() - numOwn;
}

void berth::moveRepeatedAllocasToHeap(ModuleOp module) {
  module.walk([](memref::AllocaOp alloca) {
    if (isa<FunctionOpInterface>(alloca->getParentOp()) &&
        alloca->getBlock()->isEntryBlock())
      return;
    IRRewriter(alloca).replaceOpWithNewOp<memref::AllocOp>(
        alloca, alloca.getType(), alloca.getDynamicSizes(),
        alloca.getSymbolOperands(), alloca.getAlignmentAttr());
  });
}
