#include "Placement/Trace.h"

#include "Analysis/Labels.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-place"

void berth::traceStep(llvm::StringRef step, mlir::Location buffer,
                      const llvm::Twine &message) {
  LDBG() << step << ": " << labelOf(buffer) << ": " << message;
}

#undef DEBUG_TYPE
