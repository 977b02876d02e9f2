#include "Conversion/Tapes/CallGroups.h"

#include "Conversion/Tapes/TapeOps.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

bool tape::containsBufferTape(Type type) {
  return type
      .walk([](TapeType tape) {
        return WalkResult(success(!isa<MemRefType>(tape.getValueType())));
      })
      .wasInterrupted();
}

void tape::cloneForKnownCallers(ModuleOp module) {
  // Most modules have no such function, and need not be analysed.
  if (llvm::none_of(opsIn<FunctionOpInterface>(module), passesBufferTapes))
    return;
  // The functions that unknown callers may reach, directly or through others.
  SetVector<Operation *> exposed;
  Program program(module);
  for (const FunctionModel &model : program.functions())
    if (passesBufferTapes(model.function) && !model.isOnlyCalledByName())
      exposed.insert(model.function);
  SymbolTableCollection &symbols = program.symbolTables();
  auto passingCalleeOf = [&](func::CallOp call) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    return callee && !callee.isExternal() && passesBufferTapes(callee)
               ? callee
               : nullptr;
  };
  for (size_t i = 0; i < exposed.size(); ++i)
    for (func::CallOp call : opsIn<func::CallOp>(exposed[i]))
      if (func::FuncOp callee = passingCalleeOf(call))
        exposed.insert(callee);

  SmallVector<Operation *> worklist;
  for (const FunctionModel &model : program.functions())
    if (!exposed.contains(model.function))
      worklist.push_back(model.function);
  DenseMap<Operation *, func::FuncOp> copies;
  while (!worklist.empty()) {
    for (func::CallOp call : opsIn<func::CallOp>(worklist.pop_back_val())) {
      func::FuncOp callee = passingCalleeOf(call);
      if (!exposed.contains(callee))
        continue;
      func::FuncOp &copy = copies[callee];
      if (!copy) {
        copy = callee.clone();
        symbols.getSymbolTable(callee->getParentOp())
            .insert(copy, callee->getIterator());
        worklist.push_back(copy);
      }
      call.setCallee(copy.getName());
    }
  }
}

SmallVector<TapeCallGroup> tape::findCallGroups(ModuleOp module,
                                                const Program &program) {
  llvm::EquivalenceClasses<Operation *> classes;
  for (FunctionOpInterface function : functionsWithTapes(module))
    classes.insert(function);
  for (const FunctionModel &model : program.functions())
    if (passesBufferTapes(model.function))
      for (Operation *call : model.calls)
        classes.unionSets(model.function,
                          call->getParentOfType<FunctionOpInterface>());
  llvm::MapVector<Operation *, TapeCallGroup> groups;
  for (const FunctionModel &model : program.functions())
    if (classes.contains(model.function))
      groups[classes.getLeaderValue(model.function)].push_back(&model);
  return llvm::to_vector(llvm::make_second_range(groups));
}
