// Made-up inputs and weights, the same on every run and machine.

#ifndef BERTH_RUN_SEEDED_H
#define BERTH_RUN_SEEDED_H

#include "Run/Array.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// The value of each dynamic dimension of a seeded input, and of each integer
/// scalar.
constexpr int64_t seededSize = 4;

/// An array of made-up values, or none if it is too large. Floats are in [0,
/// 1). Bytes take any value; wider integers, which may be indices, are below 8.
std::optional<HostArray> seededInput(ArrayElement element,
                                     llvm::ArrayRef<int64_t> shape,
                                     bool isScalar, uint64_t seed);

/// An op that holds a weight with no data, if there is one.
mlir::Operation *findElidedWeight(mlir::ModuleOp module);

/// Gives each weight with no data values that keep a network's activations
/// finite.
mlir::LogicalResult fakeWeights(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_RUN_SEEDED_H
