// Turns something that holds one value into values. Upstream's mem2reg does not
// enter regions, and takes no tensor.
//
//   store %x, %v
//   scf.if %c { store %y, %v }  ->  %r = scf.if %c { yield %y } else { yield %x
//   } %r = load %v

#ifndef BERTH_BUILDERS_PROMOTEVARIABLE_H
#define BERTH_BUILDERS_PROMOTEVARIABLE_H

#include "mlir/IR/Operation.h"

namespace berth {

/// Erases `maker` and the users of its result. Each of those that has a result
/// reads the variable, and `storedBy` gives what any other writes to it, if
/// anything. `initial` may be null if a write comes first, within one block.
///
/// Fails, and changes nothing, if a write is in a region that cannot yield it.
mlir::LogicalResult
promoteVariable(mlir::Operation *maker, mlir::Value initial,
                llvm::function_ref<mlir::Value(mlir::Operation *)> storedBy);

} // namespace berth

#endif // BERTH_BUILDERS_PROMOTEVARIABLE_H
