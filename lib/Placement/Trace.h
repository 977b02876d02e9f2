// What the debug type `berth-place` says about the steps that prepare a
// function.

#ifndef BERTH_PLACEMENT_TRACE_H
#define BERTH_PLACEMENT_TRACE_H

#include "mlir/IR/Location.h"
#include "llvm/ADT/Twine.h"

namespace berth {

/// Traces what `step` does with the buffer that is made at `buffer`.
void traceStep(llvm::StringRef step, mlir::Location buffer,
               const llvm::Twine &message);

/// Traces that `step` leaves the buffer that is made at `buffer` as it is.
inline void traceDeclined(llvm::StringRef step, mlir::Location buffer,
                          const llvm::Twine &reason) {
  traceStep(step, buffer, "declined, since " + reason);
}

} // namespace berth

#endif // BERTH_PLACEMENT_TRACE_H
