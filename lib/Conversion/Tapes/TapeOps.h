// Finds the ops, types and functions of a program that have to do with tapes.

#ifndef BERTH_CONVERSION_TAPES_TAPEOPS_H
#define BERTH_CONVERSION_TAPES_TAPEOPS_H

#include "berth/Dialect.h"
#include "berth/Options.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth::tape {

/// The message with which a program stops.
constexpr llvm::StringLiteral emptyPopMessage =
    "a value is popped from an empty tape";

inline bool isTape(mlir::Value value) {
  return mlir::isa<TapeType>(value.getType());
}

inline mlir::Type valueTypeOf(mlir::Value tape) {
  return mlir::cast<TapeType>(tape.getType()).getValueType();
}

/// Whether `type` is a tape, or has one as a part.
bool containsTape(mlir::Type type);

/// Whether `tape` is made by a `create`, and is only pushed on and popped.
bool isDirect(mlir::Value tape);

/// Whether `root`, or an op in it, takes or gives a tape.
bool usesTapes(mlir::Operation *root);

/// The ops of type `Op` in `root`, inner ones first.
template <typename Op>
llvm::SmallVector<Op> opsIn(mlir::Operation *root) {
  llvm::SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// The functions with a body that make or use a tape.
llvm::SmallVector<mlir::FunctionOpInterface>
functionsWithTapes(mlir::ModuleOp module);

/// The bounds that `options` state for `function`: none unless it is the entry.
llvm::ArrayRef<Bound> statedBoundsOf(mlir::FunctionOpInterface function,
                                     const CompileOptions &options);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_TAPEOPS_H
