// One spelling for each numbered memory space, while a program is planned.
//
// To MLIR, `1`, `1 : i32` and `1 : index` are three attributes, and memrefs in
// them have three types. They are one memory, with one arena and one capacity.
//
//   memref<8xf32, 1 : i32>   becomes   memref<8xf32, 1>   and back

#ifndef BERTH_TRANSFORMS_BOUNDARY_SPACESPELLINGS_H
#define BERTH_TRANSFORMS_BOUNDARY_SPACESPELLINGS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// The spelling that a program itself gives each numbered memory space.
class SpaceSpellings {
public:
  /// Respells each space of `module` as an `i64`, and returns the spellings
  /// that came first in it.
  static SpaceSpellings normalize(mlir::ModuleOp module);
  /// Gives the spaces of `module` these spellings again.
  void restore(mlir::ModuleOp module) const;

private:
  /// The spellings by their `i64`. Empty if the program has no other.
  llvm::DenseMap<mlir::Attribute, mlir::Attribute> original;
};

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_SPACESPELLINGS_H
