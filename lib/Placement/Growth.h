// Compares how two sizes grow with a function's arguments.

#ifndef BERTH_PLACEMENT_GROWTH_H
#define BERTH_PLACEMENT_GROWTH_H

#include "Analysis/Sizes/Limits.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth {

/// A size in bytes: a constant, times each of some formulas.
struct Growth {
  /// The size of a memref argument. None for any other argument.
  static std::optional<Growth> of(mlir::Value argument, Limits &limits,
                                  const mlir::DataLayout &layout);

  /// Whether this is at most a small multiple of `other`, apart from constant
  /// terms, whatever the arguments are.
  bool follows(const Growth &other) const;
  bool operator==(const Growth &) const = default;

  int64_t bytes = 0;
  llvm::SmallVector<mlir::Value, 2> factors;
};

} // namespace berth

#endif // BERTH_PLACEMENT_GROWTH_H
