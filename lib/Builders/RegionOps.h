// Exchanges an op that has regions for ops that have none, and the reverse.

#ifndef BERTH_BUILDERS_REGIONOPS_H
#define BERTH_BUILDERS_REGIONOPS_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

/// Replaces `scope` with the ops in it. Stock lowering fails on a scope that
/// has control flow or yields a memref.
///
///   %r = memref.alloca_scope -> f32 {
///     %x = ...                          =>   %r = ...
///     memref.alloca_scope.return %x
///   }
void inlineScope(mlir::memref::AllocaScopeOp scope);

/// Replaces a select whose condition is a scalar with a branch.
///
///   %r = arith.select %c, %a, %b
/// =>
///   %r = scf.if %c { scf.yield %a } else { scf.yield %b }
void turnIntoBranch(mlir::arith::SelectOp select);

} // namespace berth

#endif // BERTH_BUILDERS_REGIONOPS_H
