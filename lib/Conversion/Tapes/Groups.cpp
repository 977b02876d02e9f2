#include "Conversion/Tapes/Groups.h"

#include "Conversion/Tapes/Steps.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

bool tape::holdsMemRefs(Type type) {
  return type
      .walk([](TapeType tape) {
        return WalkResult(success(!isa<MemRefType>(tape.getValueType())));
      })
      .wasInterrupted();
}

void tape::separatePassers(ModuleOp module) {
  // Most modules have none, and need not be analysed for it.
  if (llvm::none_of(opsIn<FunctionOpInterface>(module), isPasser))
    return;
  SetVector<Operation *> open;
  Program program(module);
  for (const FunctionModel &model : program.functions())
    if (isPasser(model.function) && !model.isOnlyCalledByName())
      open.insert(model.function);
  SymbolTableCollection &symbols = program.symbolTables();
  auto passerOf = [&](func::CallOp call) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    return callee && !callee.isExternal() && isPasser(callee) ? callee
                                                              : nullptr;
  };
  for (size_t i = 0; i < open.size(); ++i)
    for (func::CallOp call : opsIn<func::CallOp>(open[i]))
      if (func::FuncOp callee = passerOf(call))
        open.insert(callee);

  SmallVector<Operation *> work;
  for (const FunctionModel &model : program.functions())
    if (!open.contains(model.function))
      work.push_back(model.function);
  DenseMap<Operation *, func::FuncOp> copies;
  while (!work.empty()) {
    for (func::CallOp call : opsIn<func::CallOp>(work.pop_back_val())) {
      func::FuncOp callee = passerOf(call);
      if (!open.contains(callee))
        continue;
      func::FuncOp &copy = copies[callee];
      if (!copy) {
        copy = callee.clone();
        symbols.getSymbolTable(callee->getParentOp())
            .insert(copy, callee->getIterator());
        work.push_back(copy);
      }
      call.setCallee(copy.getName());
    }
  }
}

SmallVector<Group> tape::groupsOf(ModuleOp module, const Program &program) {
  llvm::EquivalenceClasses<Operation *> classes;
  for (FunctionOpInterface function : functionsWithTapes(module))
    classes.insert(function);
  for (const FunctionModel &model : program.functions())
    if (isPasser(model.function))
      for (Operation *call : model.calls)
        classes.unionSets(model.function,
                          call->getParentOfType<FunctionOpInterface>());
  llvm::MapVector<Operation *, Group> groups;
  for (const FunctionModel &model : program.functions())
    if (classes.contains(model.function))
      groups[classes.getLeaderValue(model.function)].push_back(&model);
  return llvm::to_vector(llvm::make_second_range(groups));
}
