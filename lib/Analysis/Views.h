// What a view op does to the memref that it is made from. This is the one list
// of view ops; clients choose among them by their properties.

#ifndef BERTH_ANALYSIS_VIEWS_H
#define BERTH_ANALYSIS_VIEWS_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"

namespace berth {

inline bool isMemRef(mlir::Value value) {
  return mlir::isa<mlir::BaseMemRefType>(value.getType());
}

/// An op whose result refers to the buffer of an operand. A property that is
/// false is not known to hold, as for a view op of another dialect.
///
///                             base  plain  selects  injective  covers
///     cast, transpose           x     x       x         x        x
///     expand_, collapse_shape   x     x       x         x        x
///     subview                   x     x       x        (x)
///     reinterpret_cast          x     x
///     other `memref` views      x
///     memref.view, the rest
///
/// A subview is injective if its strides are static and not 0.
struct ViewInfo {
  mlir::Value source;
  mlir::Value result;
  /// Whether the result has the aligned pointer of the source.
  bool keepsBasePointer = false;
  /// Whether the op only gives the same pointer a new offset, sizes and
  /// strides: it keeps the element type and the memory space, assumes nothing,
  /// reads nothing and has no other result.
  bool isPlain = false;
  /// Whether it is plain, and each of its elements is one of the source's.
  bool selectsElements = false;
  /// Whether it selects elements, and none of them twice.
  bool isInjective = false;
  /// Whether it selects each element of the source exactly once.
  bool coversSource = false;
};

/// Returns none unless `op`, which may be null, is a view from a memref to a
/// memref. Either of those may be unranked.
std::optional<ViewInfo> describeView(mlir::Operation *op);

/// Returns the view whose result `memref` is, if there is one.
std::optional<ViewInfo> viewDefining(mlir::Value memref);

/// Returns the view whose source `use` is, if there is one.
std::optional<ViewInfo> viewThrough(mlir::OpOperand &use);

/// Returns the root of `memref`: what it is a view of, through any number of
/// views, or else itself.
mlir::Value stripViews(mlir::Value memref);

/// The same, but only through the views for which `follows` holds:
///
///     stripViews(memref, std::mem_fn(&ViewInfo::isInjective))
mlir::Value stripViews(mlir::Value memref,
                       llvm::function_ref<bool(const ViewInfo &)> follows);

} // namespace berth

#endif // BERTH_ANALYSIS_VIEWS_H
