// The lines that `--debug-only=berth-buffer-opt` shows.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_TRACING_H
#define BERTH_TRANSFORMS_BUFFEROPT_TRACING_H

#include "mlir/IR/Operation.h"

namespace berth::bufferopt {

/// One attempt of a rewrite, such as "coalesce", at one op.
struct RewriteAttempt {
  /// Traces why the rewrite is not made. Returns false.
  bool refuse(llvm::StringRef reason) const;
  /// Traces that it is made. Call this before `op` is erased.
  void accept() const;

  llvm::StringLiteral rewrite;
  mlir::Operation *op;
};

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_TRACING_H
