// Whether all accesses to a buffer go through views of one value.
//
// `PointsTo` finds the escapes of an origin. In a planned program, one origin
// is a whole arena, so this follows the views of one value forward instead, and
// reads callees from their summaries. "Capture" is LLVM's word for what it
// finds.

#ifndef BERTH_ANALYSIS_CAPTURES_H
#define BERTH_ANALYSIS_CAPTURES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

enum class Capture {
  /// Every access goes through a chain of views of the value.
  None,
  /// There is no capture while the value is in scope, but its region yields the
  /// buffer.
  AfterScope,
  /// The buffer may be reached by another way, or by another thread.
  Any,
};

/// The answers stay true for the values of a function until that is changed.
class CaptureAnalysis {
public:
  explicit CaptureAnalysis(mlir::ModuleOp module);

  Capture captureOf(mlir::Value buffer) const;

private:
  void findCapturingCalls(mlir::ModuleOp module);

  /// Pairs of an op and a memref operand that it captures, whatever its types
  /// say.
  llvm::DenseSet<std::pair<mlir::Operation *, mlir::Value>> capturingUses;
};

} // namespace berth

#endif // BERTH_ANALYSIS_CAPTURES_H
