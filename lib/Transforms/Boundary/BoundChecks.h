// The bounds that the user states on the arguments of the entry function. Each
// is checked against the signature, and again when the function is called:
//
//   func.func @f(%x: memref<?xf32>) {                       // --bound 0:0=64
//     ...
// =>
//   func.func @f(%x: memref<?xf32>) {
//     %n = memref.dim %x, %c0
//     %ok = arith.cmpi ule, %n, %c64
//     cf.assert %ok, "berth: dimension 0 of argument 0 of 'f' is outside ..."
//     ...

#ifndef BERTH_TRANSFORMS_BOUNDARY_BOUNDCHECKS_H
#define BERTH_TRANSFORMS_BOUNDARY_BOUNDCHECKS_H

#include "berth/Options.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Reports an error unless `bound` suits the type of its argument, which
/// `entry` must have.
mlir::LogicalResult verifyBound(mlir::FunctionOpInterface entry,
                                const Bound &bound);

enum class BoundCheckLifetime {
  /// Only the plan relies on the bounds, so undoing the plan erases the checks.
  Plan,
  /// The program was rewritten to rely on them.
  Permanent,
};

/// Makes `entry` stop, before all else, a call that breaks one of `bounds`.
void writeBoundChecks(mlir::FunctionOpInterface entry,
                      llvm::ArrayRef<Bound> bounds,
                      BoundCheckLifetime lifetime = BoundCheckLifetime::Plan);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_BOUNDCHECKS_H
