#include "Schedule/Rewrites/RewriteLog.h"

#include "Analysis/Labels.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-fuse"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

void RewriteLog::record(const TensorGraph &graph, int tensor, StringRef effect,
                        RefusalText refusal) {
  bool isApplied = refusal.empty();
  allNotes.push_back(
      {tensor, rewrite, isApplied, isApplied ? effect : refusal});
  LDBG() << "t" << tensor << " at " << labelOf(graph.tensors[tensor].location)
         << ": " << rewrite << (isApplied ? ": " : " refused: ")
         << allNotes.back().text;
}

#undef DEBUG_TYPE
