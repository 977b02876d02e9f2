// Parts what a caller from outside sees of a function from what the module
// sees.

#ifndef BERTH_TRANSFORMS_BOUNDARY_WRAPPERS_H
#define BERTH_TRANSFORMS_BOUNDARY_WRAPPERS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// The ops that refer to each symbol. MLIR's own map fails on a module that has
/// an unknown op with a region.
class References {
public:
  explicit References(mlir::ModuleOp module);

  llvm::ArrayRef<mlir::Operation *> to(mlir::Operation *symbol) const;

  /// Moves the body of `function` to a private one, which the module then
  /// refers to instead. `function` only calls that; this gives its return.
  mlir::func::ReturnOp moveBodyAside(mlir::func::FuncOp function);

  /// Has the module refer to a private function instead, which only calls
  /// `function`. This gives that call.
  mlir::func::CallOp callThroughNewFunction(mlir::func::FuncOp function);

private:
  mlir::func::FuncOp standIn(mlir::func::FuncOp function,
                             llvm::StringRef suffix);

  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Operation *, llvm::SetVector<mlir::Operation *>> users;
};

/// The functions that give the sizes of its workspaces, in their order.
llvm::SmallVector<mlir::func::FuncOp> sizeFunctionsOf(mlir::func::FuncOp entry);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_WRAPPERS_H
