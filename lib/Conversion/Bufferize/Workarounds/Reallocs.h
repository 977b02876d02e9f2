// `memref.realloc` as a view, or as an allocation, a copy and a free.
//
//   %new = memref.realloc %old  ->  %new = memref.alloc
//                                   memref.copy %old, (memref.subview %new)
//                                   memref.dealloc %old

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_REALLOCS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_REALLOCS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround realloc-shrinks: upstream's expansion is invalid where a static
/// size shrinks.
void expandReallocs(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_REALLOCS_H
