// Separates what a caller from outside sees of a function from what the module
// sees, so that one of the two can change its signature or add checks.
//
//   func.func @f(%x) { BODY }          func.func private @f.body(%x) { BODY }
//   func.func @g() { call @f }    =>   func.func @f(%x) { call @f.body(%x) }
//                                      func.func @g() { call @f.body }

#ifndef BERTH_TRANSFORMS_BOUNDARY_WRAPPERS_H
#define BERTH_TRANSFORMS_BOUNDARY_WRAPPERS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// The ops that refer to each symbol. MLIR's `SymbolUserMap` fails on a module
/// that has an unknown op with a region.
class SymbolReferences {
public:
  explicit SymbolReferences(mlir::ModuleOp module);

  /// The ops that referred to `symbol` when this was made.
  llvm::ArrayRef<mlir::Operation *> usersOf(mlir::Operation *symbol) const;

  /// Moves the body of `function` to a private function, which the module then
  /// refers to instead. `function` only calls that. Returns its new return.
  mlir::func::ReturnOp moveBodyAside(mlir::func::FuncOp function);

  /// Makes the module refer to a private function instead, which only calls
  /// `function`. Returns that call.
  mlir::func::CallOp callThroughNewFunction(mlir::func::FuncOp function);

private:
  mlir::func::FuncOp redirectToNewFunction(mlir::func::FuncOp function,
                                           llvm::StringRef suffix);

  mlir::SymbolTableCollection symbols;
  llvm::DenseMap<mlir::Operation *, llvm::SetVector<mlir::Operation *>> users;
};

/// Moves the body of `function` aside if `module` refers to it, so that only
/// callers from outside reach `function` itself.
void separateFromInternalCalls(mlir::ModuleOp module,
                               mlir::func::FuncOp function);

/// Returns the functions that give the sizes of the workspaces of `entry`, in
/// the order of those.
llvm::SmallVector<mlir::func::FuncOp> sizeFunctionsOf(mlir::func::FuncOp entry);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_WRAPPERS_H
