// The result of a `berth.seq.concat`, and the place of each element in it.

#ifndef BERTH_CONVERSION_SEQUENCES_CONCAT_H
#define BERTH_CONVERSION_SEQUENCES_CONCAT_H

#include "Conversion/Sequences/Steps.h"
#include "Conversion/Sequences/Writer.h"

namespace berth::sequence {

class Joined {
public:
  /// Allocates it. `sizes` are an element's, and `total` is its own along the
  /// axis.
  Joined(Writer &writer, ConcatOp concat, mlir::ValueRange sizes,
         mlir::Value total, const Policy &policy);

  /// A view for an element with `shape` and `sizes`, at `offset` on the axis.
  mlir::Value partAt(Writer &writer, mlir::Value offset,
                     llvm::ArrayRef<int64_t> shape, mlir::ValueRange sizes);

  mlir::Value buffer;

private:
  int64_t axis;
  bool stacks;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_CONCAT_H
