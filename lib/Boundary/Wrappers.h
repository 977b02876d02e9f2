// Parts what a caller from outside sees of a function from what the module
// sees.

#ifndef BERTH_BOUNDARY_WRAPPERS_H
#define BERTH_BOUNDARY_WRAPPERS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

class Wrappers {
public:
  explicit Wrappers(mlir::ModuleOp module) : users(symbols, module) {}

  /// Moves the body of `function` to a private one, which the module then
  /// refers to instead. `function` only calls that; this gives its return.
  mlir::func::ReturnOp moveBodyAside(mlir::func::FuncOp function);

private:
  mlir::SymbolTableCollection symbols;
  mlir::SymbolUserMap users;
};

/// Whether code outside the module may call it.
bool isExported(mlir::FunctionOpInterface function);

} // namespace berth

#endif // BERTH_BOUNDARY_WRAPPERS_H
