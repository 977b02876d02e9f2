// Workaround private-declaration: a `memref.global` with no value is defined
// elsewhere, but if it is private, stock lowering defines it here as undefined
// bytes. Programs count on that for scratch, so only one that the module never
// writes becomes public:
//
//   memref.global "private" @w : memref<4xi32>  =>  memref.global @w : ...

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_GLOBALS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_GLOBALS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Makes each global public that the module only declares and reads.
void exportDeclaredGlobals(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_GLOBALS_H
