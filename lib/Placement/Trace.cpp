#include "Placement/Trace.h"

#include "Analysis/Labels.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-place"

void berth::traceStep([[maybe_unused]] llvm::StringRef step,
                      [[maybe_unused]] mlir::Location buffer,
                      [[maybe_unused]] const llvm::Twine &message) {
  LDBG() << step << ": " << labelOf(buffer) << ": " << message;
}

#undef DEBUG_TYPE
