#include "Dialect/Routines.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

StringRef berth::verbOf(RoutineRole role) {
  constexpr StringLiteral verbs[] = {"retain", "release", "dispose", "exists",
                                     "data",   "get",     "set"};
  return verbs[size_t(role)];
}

bool berth::isRoutine(Operation *op, RoutineRole role) {
  if (!marks::counted.isOn(op))
    return false;
  StringRef name;
  if (auto call = dyn_cast<func::CallOp>(op))
    name = call.getCallee();
  else if (auto function = dyn_cast<func::FuncOp>(op))
    name = function.getName();
  return name.consume_front("berth.") &&
         name.split('.').second.starts_with(verbOf(role));
}
