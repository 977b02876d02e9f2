// One spelling for each numbered memory space, while a program is planned.
//
// To MLIR, `1`, `1 : i32` and `1 : index` are three attributes, and memrefs in
// them have three types. They are one memory, with one arena and one capacity.
//
//   memref<8xf32, 1 : i32>   becomes   memref<8xf32, 1>   and back

#ifndef BERTH_COMPILER_SPACESPELLINGS_H
#define BERTH_COMPILER_SPACESPELLINGS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// For as long as it exists, the module spells each space as an `i64`. After
/// that, each has the spelling that came first in the module.
class SpaceSpellings {
public:
  explicit SpaceSpellings(mlir::ModuleOp module);
  SpaceSpellings(const SpaceSpellings &) = delete;
  SpaceSpellings &operator=(const SpaceSpellings &) = delete;
  ~SpaceSpellings();

private:
  mlir::ModuleOp module;
  /// By the spelling as an `i64`. Empty if the module has no other.
  llvm::DenseMap<mlir::Attribute, mlir::Attribute> first;
};

} // namespace berth

#endif // BERTH_COMPILER_SPACESPELLINGS_H
