// The cells of one family, in its pool or on the heap: writes the calls that
// make boxes, and goes between boxes and memrefs.

#ifndef BERTH_CONVERSION_SEQUENCES_STORE_H
#define BERTH_CONVERSION_SEQUENCES_STORE_H

#include "Conversion/Sequences/Cells.h"
#include "Conversion/Sequences/Families.h"
#include "Conversion/Sequences/Routines.h"
#include "Conversion/Sequences/Writer.h"

namespace berth::sequence {

class Store {
public:
  /// It is on the heap until `open`.
  Store(Routines &routines, mlir::Type scalar)
      : routines(routines), scalar(scalar) {}

  /// Allocates the pool.
  void open(Writer &writer, const Pool &plan);

  /// The result of the call, if it has one.
  mlir::Value call(Writer &writer, llvm::StringRef routine,
                   mlir::ValueRange arguments);
  /// A table's length, or the rank of a box.
  mlir::Value lengthOf(Writer &writer, mlir::Value cell);

  /// These two give a box, of the class that starts at word `home`.
  mlir::Value newBox(Writer &writer, mlir::Value home, mlir::ValueRange sizes);
  mlir::Value pointTo(Writer &writer, mlir::Value home, mlir::Value memref,
                      CellKind kind);

  /// The sizes of a box whose element has `shape`.
  Writer::Values sizesOf(Writer &writer, mlir::Value box,
                         llvm::ArrayRef<int64_t> shape);
  /// `flat`, as a `type`.
  static mlir::Value shape(Writer &writer, mlir::Value flat,
                           mlir::MemRefType type, mlir::ValueRange sizes);

  /// These do what the ops of their names say.
  mlir::Value fromTable(Writer &writer, mlir::Value home, mlir::Value table,
                        bool adopts);
  mlir::Value toTable(Writer &writer, mlir::Value row, mlir::MemRefType type,
                      bool lends);

private:
  void setSizes(Writer &writer, mlir::Value box, mlir::ValueRange sizes);
  using Body = llvm::function_ref<mlir::Value(Store &, Writer &,
                                              mlir::ValueRange arguments)>;
  mlir::func::CallOp callNew(Writer &writer, llvm::StringRef name,
                             llvm::StringRef role, mlir::ValueRange arguments,
                             mlir::TypeRange types, mlir::Type result,
                             bool consumes, Body body);

  Routines &routines;
  mlir::Type scalar;
  mlir::Value pool;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_STORE_H
