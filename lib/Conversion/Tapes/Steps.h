// What the steps on tapes share, and those that need no header of their own.

#ifndef BERTH_CONVERSION_TAPES_STEPS_H
#define BERTH_CONVERSION_TAPES_STEPS_H

#include "Conversion/Sequences/Writer.h"
#include "Conversion/Tapes/Tape.h"
#include "berth/Dialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth::tape {

using sequence::Writer;

constexpr llvm::StringLiteral emptyPop = "a value is popped from an empty tape";

inline bool isTape(mlir::Value value) {
  return mlir::isa<TapeType>(value.getType());
}

inline bool containsTape(mlir::Type type) {
  return type.walk([](TapeType) { return mlir::WalkResult::interrupt(); })
      .wasInterrupted();
}

inline mlir::Type valueTypeOf(mlir::Value tape) {
  return mlir::cast<TapeType>(tape.getType()).getValueType();
}

inline bool isDirect(mlir::Value tape) {
  return tape.getDefiningOp<CreateOp>() &&
         llvm::all_of(tape.getUses(), [](mlir::OpOperand &use) {
           return mlir::isa<PushOp, PopOp>(use.getOwner()) &&
                  use.getOperandNumber() == 0;
         });
}

template <typename Op>
llvm::SmallVector<Op> opsIn(mlir::Operation *root) {
  llvm::SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// The functions that make or use a tape.
llvm::SmallVector<mlir::FunctionOpInterface>
functionsWithTapes(mlir::ModuleOp module);

/// The bounds that are stated for `function`.
llvm::ArrayRef<Bound> boundsOf(mlir::FunctionOpInterface function,
                               const CompileOptions &options);

/// Has each tape in `module` hold the type that `held` gives for it.
void replaceTapeTypes(mlir::ModuleOp module,
                      llvm::function_ref<mlir::Type(TapeType)> held);

/// A tape of tensors whose type is in a signature holds their elements instead.
void unpackPassedTensors(mlir::ModuleOp module);

/// Forwards each push that reaches one pop, erases the tapes that are never
/// popped, and makes a tape anew in each iteration that leaves it empty.
void simplify(mlir::FunctionOpInterface function);

/// A cheap value is computed again in the reverse sweep, and not taped.
void recomputeCheapValues(mlir::FunctionOpInterface function);

/// An index that starts at 0, in memory until `promoteCounter`.
mlir::Value writeCounter(Writer &writer);
void promoteCounter(mlir::Value counter);

/// Rewrites a direct tape as a buffer of `depth` values. If no pop's value is
/// used, there is none, and `depth` may be null.
void flatten(CreateOp create, mlir::Value depth, const Policy &policy);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_STEPS_H
