// Keeps the body of an `scf.forall` from writing to its results by accident.
//
//   scf.forall shared_outs(%o = %t) { tensor.insert %x into %o }
//   ->  scf.forall ... { tensor.insert %x into (alloc_tensor copy(%o)) }

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SHAREDOUTPUTS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SHAREDOUTPUTS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround forall-output: upstream writes in place to a shared output, so
/// that the write shows in the result. Leaves that so only for a slice that the
/// iteration puts back where it was.
void guardSharedOutputs(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SHAREDOUTPUTS_H
