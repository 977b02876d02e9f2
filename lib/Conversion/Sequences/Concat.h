// Expands `berth.seq.concat` into an allocation and a loop of copies.
//
//   %r = berth.seq.concat %s axis 0
//   =>
//   %r = memref.alloc(%total)
//   scf.for %i = %c0 to %length ... iter_args(%offset = %c0) {
//     %e = berth.seq.at %s[%i]
//     %part = memref.subview %r[%offset] [%size] [1]
//     memref.copy %e, %part

#ifndef BERTH_CONVERSION_SEQUENCES_CONCAT_H
#define BERTH_CONVERSION_SEQUENCES_CONCAT_H

#include "Conversion/Sequences/Runtime/ContainerWriter.h"
#include "Dialect/Containers.h"
#include "berth/Policy.h"

namespace berth::sequence {

void expandConcat(ConcatOp concat, const Policy &policy);

/// The result of a concatenation, and the place of each element in it.
class ConcatBuffer {
public:
  /// Allocates the buffer. `sizes` are those of an element, and `total` is the
  /// size of the result on the axis.
  ConcatBuffer(ContainerWriter &writer, ConcatOp concat, mlir::ValueRange sizes,
               mlir::Value total, const Policy &policy);

  mlir::Value value() const { return buffer; }
  /// A view for an element with `shape` and `sizes`, at `offset` on the axis.
  mlir::Value partAt(ContainerWriter &writer, mlir::Value offset,
                     llvm::ArrayRef<int64_t> shape, mlir::ValueRange sizes);

private:
  mlir::Value buffer;
  int64_t axis;
  /// Whether the axis is a new one, on which each element has size 1.
  bool stacks;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_CONCAT_H
