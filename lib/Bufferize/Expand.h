// Puts simpler ops in the place of those that upstream's passes refuse, misread
// or make costly.

#ifndef BERTH_BUFFERIZE_EXPAND_H
#define BERTH_BUFFERIZE_EXPAND_H

#include "berth/Policy.h"
#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Expands the ops that upstream cannot bufferize, or only with needless
/// copies. Erases the unreachable blocks, which it would skip; the affine and
/// unsigned loops that never run, which it misreads; and `dealloc_tensor`,
/// whose buffer it may give to a later tensor. Guards the program's own
/// conversions between tensors and memrefs.
void expandBeforeLinalg(mlir::ModuleOp module);

/// Turns each `bufferization.clone` into an allocation and a copy.
void expandClones(mlir::ModuleOp module, const Policy &policy);

} // namespace berth

#endif // BERTH_BUFFERIZE_EXPAND_H
