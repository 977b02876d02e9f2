// Workaround long-chains: upstream's analysis takes time cubic in the number of
// ops that may share one buffer: two minutes for 1,000. This keeps that number
// small.
//
//   %b = tensor.insert %x into %a  ->  %b = tensor.insert %x into copy(%a)

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SHARING_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SHARING_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Cuts each long chain of tensors that may be one buffer, and splits up the
/// uses of a tensor that has very many. Returns whether that took any copy,
/// which `moveBuffers` can mostly take out again.
bool limitSharing(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SHARING_H
