// Changes what tapes hold into types that a buffer can store: a memref for a
// tensor, and an integer for a pointer.
//
//   berth.tape.push %tape, %t       %c = bufferization.alloc_tensor() copy(%t)
//                              =>   %m = bufferization.to_buffer %c
//                                   berth.tape.push %tape, %m

#ifndef BERTH_CONVERSION_TAPES_STOREDTYPES_H
#define BERTH_CONVERSION_TAPES_STOREDTYPES_H

#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// Fails with an error if a tape holds a type of unknown size.
mlir::LogicalResult convertToStoredTypes(mlir::ModuleOp module);

/// Has each tape in `module` hold the type that `valueTypeFor` gives for it.
void replaceTapeTypes(mlir::ModuleOp module,
                      llvm::function_ref<mlir::Type(TapeType)> valueTypeFor);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_STOREDTYPES_H
