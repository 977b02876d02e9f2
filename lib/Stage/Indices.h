// Index arithmetic: read from `arith` ops as forms, and written back as such.

#ifndef BERTH_STAGE_INDICES_H
#define BERTH_STAGE_INDICES_H

#include "Stage/Form.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth::staging {

/// Each value that is not a linear form of others becomes a variable.
class FormReader {
public:
  Form read(mlir::Value value) { return read(value, 0); }
  /// As if its step were 1. Its bounds may be a maximum and a minimum.
  Bounds rangeOf(mlir::scf::ForOp loop);
  Variable variableOf(mlir::Value value);
  llvm::ArrayRef<mlir::Value> values() const { return variables; }

private:
  Form read(mlir::Value value, unsigned depth);
  std::optional<Form> readOperands(mlir::Value value, unsigned depth);

  llvm::SmallVector<mlir::Value> variables;
  llvm::DenseMap<mlir::Value, Form> forms;
};

/// Folds what it can.
class IndexWriter : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value number(int64_t value);
  Value add(Value a, Value b);
  Value subtract(Value a, Value b);
  Value multiply(Value a, Value b);
  /// Both round toward 0.
  Value divide(Value a, Value b);
  Value remainder(Value a, Value b);
  Value least(Value a, Value b);
  Value greatest(Value a, Value b);
  Value isLess(Value a, Value b);
  Value truth(bool value);
  Value both(Value a, Value b);
  Value either(Value a, Value b);
  /// How many steps from `first` on stay below `end`, or at most 0 if none.
  Value steps(Value first, Value end, int64_t step);

  Value sizeOf(Value memref, unsigned dimension);
  Value strideOf(Value memref, unsigned dimension);

  /// `values` has the value of each variable.
  Value write(const Form &form, llvm::ArrayRef<Value> values);
  Value greatestOf(llvm::ArrayRef<Form> forms, llvm::ArrayRef<Value> values);
  Value leastOf(llvm::ArrayRef<Form> forms, llvm::ArrayRef<Value> values);
};

} // namespace berth::staging

#endif // BERTH_STAGE_INDICES_H
