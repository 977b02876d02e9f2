// How to allocate, free, copy and align. Every pass that does one of these asks
// here.

#ifndef BERTH_POLICY_POLICY_H
#define BERTH_POLICY_POLICY_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::bufferization {
struct BufferizationOptions;
} // namespace mlir::bufferization

namespace berth {

struct Policy {
  /// LLVM's own limit.
  static constexpr int64_t maxAlignment = int64_t(1) << 32;
  static bool isValidAlignment(int64_t bytes);

  /// Aligned to `alignment`, or to `atLeast` if that is more.
  mlir::Value allocate(mlir::OpBuilder &builder, mlir::Location location,
                       mlir::MemRefType type, mlir::ValueRange sizes = {},
                       int64_t atLeast = 1) const;
  /// Frees the allocation that `memref` is a view of, by the op returned.
  mlir::Operation *free(mlir::OpBuilder &builder, mlir::Location location,
                        mlir::Value memref) const;
  void copy(mlir::OpBuilder &builder, mlir::Location location, mlir::Value from,
            mlir::Value to) const;

  /// Makes upstream's bufferization follow this policy.
  void applyTo(mlir::bufferization::BufferizationOptions &options) const;

  /// The least alignment of each buffer that Berth makes or places.
  int64_t alignment = 64;
};

} // namespace berth

#endif // BERTH_POLICY_POLICY_H
