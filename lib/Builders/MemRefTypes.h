// Questions about the type of a memref: its memory space and its layout.

#ifndef BERTH_BUILDERS_MEMREFTYPES_H
#define BERTH_BUILDERS_MEMREFTYPES_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

namespace berth {

/// The memory space of `memref`, which is null for the default one.
inline mlir::Attribute spaceOf(mlir::Value memref) {
  return mlir::cast<mlir::BaseMemRefType>(memref.getType()).getMemorySpace();
}

/// The number of the memory space that `--scratchpad` describes.
constexpr unsigned scratchpadSpaceNumber = 1;

inline mlir::Attribute scratchpadSpace(mlir::MLIRContext *context) {
  return mlir::Builder(context).getI64IntegerAttr(scratchpadSpaceNumber);
}

/// Whether stock lowering of `memref.copy` takes a memref of this type for one
/// run of elements.
bool isContiguous(mlir::MemRefType type);

/// Whether every dense memref with the shape of `type` can be cast to it.
bool admitsDense(mlir::MemRefType type);

} // namespace berth

#endif // BERTH_BUILDERS_MEMREFTYPES_H
