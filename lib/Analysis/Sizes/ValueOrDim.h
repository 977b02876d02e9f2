// The name of a size in a program.

#ifndef BERTH_ANALYSIS_SIZES_VALUEORDIM_H
#define BERTH_ANALYSIS_SIZES_VALUEORDIM_H

#include "mlir/IR/Value.h"

namespace berth {

/// An integer value, or one dimension of a memref or a tensor.
struct ValueOrDim {
  ValueOrDim(mlir::Value value, int64_t dim = -1) : value(value), dim(dim) {}

  bool isDim() const { return dim >= 0; }
  /// The type of the integer, or `index` for a dimension.
  mlir::Type type() const;
  /// Whether `value` is an argument of a function.
  bool isFunctionArgument() const;
  /// Prints `%arg0`, or `dim(<memref.alloc at net.mlir:3:8>, 1)`.
  void print(llvm::raw_ostream &out) const;
  bool operator==(const ValueOrDim &) const = default;

  mlir::Value value;
  /// The number of the dimension, or -1 for an integer.
  int64_t dim;
};

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &out, ValueOrDim size) {
  size.print(out);
  return out;
}

} // namespace berth

template <>
struct llvm::DenseMapInfo<berth::ValueOrDim> {
  using Key = berth::ValueOrDim;

  static Key getEmptyKey() { return DenseMapInfo<mlir::Value>::getEmptyKey(); }
  static Key getTombstoneKey() {
    return DenseMapInfo<mlir::Value>::getTombstoneKey();
  }
  static unsigned getHashValue(Key key) {
    return hash_combine(key.value, key.dim);
  }
  static bool isEqual(Key a, Key b) { return a == b; }
};

#endif // BERTH_ANALYSIS_SIZES_VALUEORDIM_H
