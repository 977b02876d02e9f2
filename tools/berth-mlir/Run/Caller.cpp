#include "Run/Caller.h"

#include "Builders/AllocOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Alignments.h"
#include "Transforms/Boundary/ArgumentContracts.h"
#include "Transforms/Boundary/IoPlaces.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <map>

using namespace mlir;
using namespace berth;

/// The operands of a function that sizes a workspace: the integers among
/// `arguments`, and their dynamic dimensions.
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

/// How many arguments of `entry` come before its workspaces and result buffers.
static unsigned countOwnArguments(func::FuncOp entry) {
  unsigned count = entry.getNumArguments();
  while (count && (marks::arena.isOn(MarkSite::argument(entry, count - 1)) ||
                   marks::result.isOn(MarkSite::argument(entry, count - 1))))
    --count;
  return count;
}

/// If `entry` takes workspaces or result buffers, renames it and puts a
/// function in its place that allocates them. Returns how many those are.
static FailureOr<unsigned> provideMemory(func::FuncOp entry,
                                         const Policy &policy) {
  copyIoThroughArena(entry);
  unsigned numOwn = countOwnArguments(entry);
  if (numOwn == entry.getNumArguments())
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
    MarkSite argument = MarkSite::argument(entry, number);
    std::optional<int64_t> result = marks::result.get(argument);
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
    operands.push_back(writeAlloc(
        builder, entry.getLoc(), Policy(), type, sizes,
        std::max(needed.bytes, marks::alignment.get(argument).value_or(1))));
    if (result)
      provided[*result] = operands.back();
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

/// Drops the triple and the byte order of the machine that `module` was written
/// for. Its pointers keep their width, which the plan depends on.
static void forgetTarget(ModuleOp module) {
  module->removeAttr(LLVM::LLVMDialect::getTargetTripleAttrName());
  StringRef name = LLVM::LLVMDialect::getDataLayoutAttrName();
  if (auto layout = module->getAttrOfType<StringAttr>(name);
      layout && layout.strref().starts_with("E"))
    module->setAttr(name, StringAttr::get(module.getContext(),
                                          "e" + layout.strref().drop_front()));
}

FailureOr<unsigned> berth::standInForCaller(ModuleOp module,
                                            FunctionOpInterface entry,
                                            const Policy &policy) {
  auto function = dyn_cast<func::FuncOp>(*entry);
  FailureOr<unsigned> count =
      function ? provideMemory(function, policy) : FailureOr<unsigned>(0);
  alignAsAssumed(module);
  module.walk(forgetTarget);
  return count;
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
