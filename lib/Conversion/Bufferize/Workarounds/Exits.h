// One-shot bufferization takes only some of the ways in which a function or a
// region may end.
//
//   ^a: scf.yield %x      ^a: cf.br ^exit(%x)
//   ^b: scf.yield %y  ->  ^b: cf.br ^exit(%y)
//                         ^exit(%r): scf.yield %r

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_EXITS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_EXITS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Gives each function a return and each `scf.execute_region` one yield, which
/// may be unreachable. Lets no `memref.alloca_scope` yield a tensor.
void normalizeExits(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_EXITS_H
