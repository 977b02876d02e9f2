// Enzyme's types and ops, known by their names alone.

#ifndef BERTH_CONVERSION_IMPORT_ENZYME_ENZYME_H
#define BERTH_CONVERSION_IMPORT_ENZYME_ENZYME_H

#include "mlir/IR/BuiltinOps.h"

namespace berth::enzyme {

/// Returns the name of `op` within the dialect; empty if it is of another.
inline llvm::StringRef nameOf(mlir::Operation *op) {
  llvm::StringRef name = op->getName().getStringRef();
  return name.consume_front("enzyme.") ? name : "";
}

inline bool isCache(mlir::Type type) {
  return type.getAbstractType().getName() == "enzyme.Cache";
}

inline bool isGradient(mlir::Type type) {
  return type.getAbstractType().getName() == "enzyme.Gradient";
}

/// Returns what a cache or a gradient holds.
inline mlir::Type heldBy(mlir::Type container) {
  mlir::Type held;
  container.walkImmediateSubElements([](mlir::Attribute) {},
                                     [&](mlir::Type type) { held = type; });
  return held;
}

/// Fails on an op that does not have the operands and results of its name.
mlir::LogicalResult checkOps(mlir::ModuleOp module);

/// Turns caches into tapes, gradients into values, and adjoints into
/// `linalg.generic`.
mlir::LogicalResult importOps(mlir::ModuleOp module);

} // namespace berth::enzyme

#endif // BERTH_CONVERSION_IMPORT_ENZYME_ENZYME_H
