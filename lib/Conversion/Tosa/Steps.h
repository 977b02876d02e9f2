// The steps of `lowerTosa`.

#ifndef BERTH_CONVERSION_TOSA_STEPS_H
#define BERTH_CONVERSION_TOSA_STEPS_H

#include "Conversion/Tosa/Writer.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace berth {

/// Writes quant.qcast and quant.dcast as arithmetic and quant.scast.
mlir::LogicalResult expandQuantizingCasts(mlir::ModuleOp module);

/// Replaces each quantized type in `module` by the integer type that stores it.
void useStorageTypes(mlir::ModuleOp module);

/// Makes branches and loops of `scf`, and gives the reads and writes of
/// variables the types of those.
mlir::LogicalResult lowerTosaControlFlow(mlir::ModuleOp module);

/// The values of `!tosa.shape` type, as far as they are known.
class ShapeValues {
public:
  /// Replaces the shapes that `op` takes by constants, where they are known,
  /// and evaluates `op` if it makes one. Ops are shown to it in order.
  void visit(mlir::Operation *op);

private:
  /// A size that only the run tells is `ShapedType::kDynamic`.
  using Sizes = llvm::SmallVector<int64_t>;
  std::optional<Sizes> evaluate(mlir::Operation *op) const;

  llvm::DenseMap<mlir::Value, Sizes> known;
};

/// Gives `op` the operands from before casts that only hide sizes.
void skipCastsOfOperands(mlir::Operation *op);
/// Gives the results of `op` the types that follow from its operands. Their
/// users get casts.
void inferResultTypes(TosaWriter &writer, mlir::Operation *op);

/// Returns an operand or a constant that equals the result of `op`, or null. It
/// may also simplify `op` in place.
mlir::Value foldExactly(TosaWriter &writer, mlir::Operation *op);

// Each of these returns what replaces the result of `op`, up to a tensor.cast,
// or null for an op that is not its kind or that upstream lowers correctly. The
// replacement may have simpler TOSA ops.

mlir::Value lowerConvolution(TosaWriter &writer, mlir::Operation *op);
mlir::Value lowerReduction(TosaWriter &writer, mlir::Operation *op);
mlir::Value lowerSampling(TosaWriter &writer, mlir::Operation *op);
mlir::Value lowerElementwise(TosaWriter &writer, mlir::Operation *op);

} // namespace berth

#endif // BERTH_CONVERSION_TOSA_STEPS_H
