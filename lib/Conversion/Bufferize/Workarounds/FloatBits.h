// Conversions between float types, written as integer arithmetic on their bits.
// Each function takes a scalar or a vector.

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_FLOATBITS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_FLOATBITS_H

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace berth {

/// Whether `type`, or its element type, is a float of 8 bits or fewer.
bool isSmallFloat(mlir::Type type);

/// Returns the small float `number` as an `f32`, which holds it exactly.
mlir::Value writeWidening(mlir::ImplicitLocOpBuilder &builder,
                          mlir::Value number);

/// Returns `number`, which is not a small float, rounded to the narrower
/// `type`.
///
/// What is too large becomes infinite; in a type without infinities NaN; in one
/// without either the largest number, as does NaN. `f8E8M0FNU` has NaN for a
/// negative number, and its least number for zero.
mlir::Value writeRounding(mlir::ImplicitLocOpBuilder &builder,
                          mlir::Value number, mlir::FloatType type,
                          mlir::arith::RoundingMode mode);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_FLOATBITS_H
