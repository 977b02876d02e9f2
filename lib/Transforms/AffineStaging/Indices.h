// Index arithmetic: read from `arith` ops as forms, and written back as such.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_INDICES_H
#define BERTH_TRANSFORMS_AFFINESTAGING_INDICES_H

#include "Builders/ArithWriter.h"
#include "Transforms/AffineStaging/Form.h"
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

class IndexWriter : public ArithWriter {
public:
  using ArithWriter::ArithWriter;

  Value isLess(Value a, Value b) { return compare(Predicate::slt, a, b); }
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

#endif // BERTH_TRANSFORMS_AFFINESTAGING_INDICES_H
