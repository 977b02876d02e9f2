// Finds the *fusion regions* of a function: the longest runs of ops in one
// block that can be raised to one graph.
//
// Invariant: a region does not write the memory of its inputs. So its ops may
// run in any order that their values allow.

#ifndef BERTH_SCHEDULE_RAISE_FUSIONREGIONS_H
#define BERTH_SCHEDULE_RAISE_FUSIONREGIONS_H

#include "Analysis/AliasAnalysis.h"
#include "Schedule/Graph/TensorGraph.h"
#include "Schedule/Raise/FunctionMemory.h"

namespace berth::schedule {

/// An op that the region before it does not take in, and why.
struct RegionBarrier {
  mlir::Operation *op = nullptr;
  RefusalText reason;
};

struct FusionRegion {
  /// Prints where the region starts and ends, and then its graph.
  void print(llvm::raw_ostream &os) const;

  TensorGraph graph;
  /// The ops that the graph stands for, in order.
  std::vector<mlir::Operation *> ops;
  /// The program's own frees among them.
  std::vector<mlir::Operation *> frees;
  RegionBarrier barrier;
  /// The bytes of other buffers that are live throughout.
  int64_t outsideBytes = 0;
  /// The max load without `outsideBytes`, and the kernel time, of the ops as
  /// they are written.
  int64_t peakAsWritten = 0;
  double cyclesAsWritten = 0;
};

struct FunctionRegions {
  std::vector<FusionRegion> regions;
  /// The ops that may touch memory and are in no region.
  std::vector<RegionBarrier> unraisedOps;
  /// The max load at the program points of no region.
  int64_t loadOutsideRegions = 0;
};

FunctionRegions findFusionRegions(const FunctionModel &model,
                                  const BufferAliasAnalysis &aliases,
                                  const Policy &policy);

/// Returns whether all that the function does to memory could be raised, and is
/// in one block.
bool isOneFusionRegion(const FunctionModel &model);

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_FUSIONREGIONS_H
