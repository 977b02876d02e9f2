#include "Transforms/BufferOpt/Tracing.h"

#include "Analysis/Labels.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-buffer-opt"

using namespace mlir;
using namespace berth::bufferopt;

bool RewriteAttempt::refuse(StringRef reason) const {
  LDBG() << rewrite << ": " << berth::labelOf(op) << ": refused: " << reason;
  return false;
}

void RewriteAttempt::accept() const {
  LDBG() << rewrite << ": " << berth::labelOf(op) << ": done";
}

#undef DEBUG_TYPE
