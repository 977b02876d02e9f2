// Lowers TOSA, and quantized types, to linalg and other ops on tensors.
//
//   %y = tosa.add %a, %b  ->  %y = linalg.generic ins(%a, %b) { arith.addf }

#ifndef BERTH_CONVERSION_TOSA_TOSA_H
#define BERTH_CONVERSION_TOSA_TOSA_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Turns the operands that parameterize TOSA ops into the plain constants that
/// MLIR's verifier expects. `module` need not have been verified.
void foldTosaParameters(mlir::ModuleOp module);

/// Leaves no TOSA op and no quantized type, or else reports what has no
/// lowering. It must come before anything that folds, since some of upstream's
/// folds of TOSA change values.
mlir::LogicalResult lowerTosa(mlir::ModuleOp module);

/// Adds the dialects whose ops `lowerTosa` creates.
void getTosaLoweringDialects(mlir::DialectRegistry &registry);

} // namespace berth

#endif // BERTH_CONVERSION_TOSA_TOSA_H
