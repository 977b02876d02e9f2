// Compares how two sizes grow with a function's arguments.

#ifndef BERTH_PLACEMENT_ANALYSE_SIZEGROWTH_H
#define BERTH_PLACEMENT_ANALYSE_SIZEGROWTH_H

#include "Analysis/Sizes/SizeAnalysis.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth {

/// A size in bytes: a constant, times each of some expressions.
struct SizeGrowth {
  /// Whether this size is at most a small multiple of `other`, apart from
  /// constant terms, whatever the arguments are.
  bool isBoundedBy(const SizeGrowth &other) const;
  bool operator==(const SizeGrowth &) const = default;

  int64_t bytes = 0;
  llvm::SmallVector<SizeExpr, 2> factors;
};

/// Returns the size of a function's `argument`, if that is a ranked memref.
std::optional<SizeGrowth> growthOf(mlir::Value argument, SizeAnalysis &sizes,
                                   const mlir::DataLayout &layout);

} // namespace berth

#endif // BERTH_PLACEMENT_ANALYSE_SIZEGROWTH_H
