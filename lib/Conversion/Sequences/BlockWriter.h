// Writes the calls that make the blocks of one alias class, in its pool or on
// the heap, and that convert between blocks and memrefs.

#ifndef BERTH_CONVERSION_SEQUENCES_BLOCKWRITER_H
#define BERTH_CONVERSION_SEQUENCES_BLOCKWRITER_H

#include "Conversion/Sequences/Pools.h"
#include "Conversion/Sequences/Runtime/BlockLayout.h"
#include "Conversion/Sequences/Runtime/ContainerWriter.h"
#include "Conversion/Sequences/Runtime/RoutineLibrary.h"
#include "Dialect/Routines.h"

namespace berth::sequence {

/// A view of the dense scalars `flat` as a `type` with `sizes`.
mlir::Value viewAs(ContainerWriter &writer, mlir::Value flat,
                   mlir::MemRefType type, mlir::ValueRange sizes);

/// A parameter `sizeClass` is the word at which the record of a size class
/// starts in the pool. It is ignored on the heap.
class BlockWriter {
public:
  /// Blocks come from the heap until `allocatePool`.
  BlockWriter(RoutineLibrary &routines, mlir::Type scalar)
      : routines(routines), scalar(scalar) {}

  void allocatePool(ContainerWriter &writer, const SequencePool &plan);

  /// Calls a routine, and returns its result if it has one.
  mlir::Value call(ContainerWriter &writer, llvm::StringRef routine,
                   mlir::ValueRange arguments);
  mlir::Value call(ContainerWriter &writer, RoutineRole role,
                   mlir::ValueRange arguments) {
    return call(writer, verbOf(role), arguments);
  }
  void releaseElement(ContainerWriter &writer, mlir::Value element);

  /// The length of a table, or the rank of an element.
  mlir::Value lengthOf(ContainerWriter &writer, mlir::Value block);
  /// The sizes of an element whose type has `shape`.
  llvm::SmallVector<mlir::Value> sizesOf(ContainerWriter &writer,
                                         mlir::Value element,
                                         llvm::ArrayRef<int64_t> shape);

  /// A new element with room for data of `sizes`.
  mlir::Value newElement(ContainerWriter &writer, mlir::Value sizeClass,
                         mlir::ValueRange sizes);
  /// A new element that points to `memref`.
  mlir::Value elementPointingTo(ContainerWriter &writer, mlir::Value sizeClass,
                                mlir::Value memref, BlockKind kind);

  /// The results of `berth.seq.from_table` and `berth.seq.to_table`.
  mlir::Value fromTable(ContainerWriter &writer, mlir::Value sizeClass,
                        mlir::Value table, bool adopts);
  mlir::Value toTable(ContainerWriter &writer, mlir::Value container,
                      mlir::MemRefType type, bool lends);

private:
  /// A routine that is generated, not copied from a file.
  struct GeneratedRoutine {
    llvm::StringRef name;
    CountedRole role;
    /// The types of its arguments after the pool, and of its result.
    mlir::FunctionType type;
    bool consumesLastArgument = false;
  };
  using BodyWriter = llvm::function_ref<mlir::Value(
      BlockWriter &, ContainerWriter &, mlir::ValueRange arguments)>;

  mlir::Value callGenerated(ContainerWriter &writer, GeneratedRoutine generated,
                            mlir::ValueRange arguments, BodyWriter writeBody);
  void setSizes(ContainerWriter &writer, mlir::Value element,
                mlir::ValueRange sizes);

  RoutineLibrary &routines;
  mlir::Type scalar;
  mlir::Value pool;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_BLOCKWRITER_H
