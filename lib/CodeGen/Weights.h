// Weights: the large constants of a program. LLVM would copy and fold them
// element by element, so they are taken out before translation, and given back
// as plain bytes after optimization.
//
//   llvm.mlir.global private constant @w(dense<[...]>)
//   =>  llvm.mlir.global external constant @w()

#ifndef BERTH_CODEGEN_WEIGHTS_H
#define BERTH_CODEGEN_WEIGHTS_H

#include "CodeGen/Translate.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace berth {

/// If `global` is a weight, adds it to `weights` and leaves only a declaration.
/// Fails on a resource whose bytes do not match its type.
mlir::LogicalResult takeWeight(mlir::LLVM::GlobalOp global,
                               std::vector<Weight> &weights);

} // namespace berth

#endif // BERTH_CODEGEN_WEIGHTS_H
