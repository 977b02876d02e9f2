// The heap of a program that is being run.

#ifndef BERTH_RUN_HEAPTRACKER_H
#define BERTH_RUN_HEAPTRACKER_H

#include "Run/DmaTracker.h"

#include <deque>
#include <mutex>

namespace berth {

/// What one call did with the heap.
struct HeapUse {
  int64_t allocations = 0;
  int64_t peakBytes = 0;
  /// The blocks that are neither freed nor reachable, and their bytes.
  int64_t leakedBytes = 0;
  int64_t leakedBlocks = 0;
  /// The first thing that went wrong, if any did.
  std::string fault;
};

struct HeapOptions {
  /// Whether new and freed blocks are filled, freed ones are kept from reuse
  /// for a while, and each lies between two fences.
  bool checking = false;
  /// The byte that a new block holds.
  uint8_t fill = 0;
  /// Runs that differ in this have their blocks at different addresses.
  unsigned shift = 0;
  /// Whether the program may free what an external function has allocated.
  bool hasForeignBlocks = false;
};

/// Allocates for a program, counts its blocks, and finds their misuse. The
/// compiled program calls plain functions, so only one tracker may exist at a
/// time.
class HeapTracker {
public:
  /// `dma` is told of each free. `roots` is the memory outside the heap that
  /// outlasts the call: its arguments, its results and the globals.
  HeapTracker(const HeapOptions &options, DmaTracker &dma,
              std::vector<llvm::ArrayRef<char>> roots);
  ~HeapTracker();

  /// The functions for the program to call.
  static HeapHooks hooks();

  /// Returns the counts, once the program has returned. A block is reachable if
  /// an address in it is found in a root, or in a block that is.
  HeapUse finish();

private:
  struct HeapBlock {
    /// The address that the C library gave. The first fence starts there.
    char *base;
    size_t bytes;
  };

  void *allocate(size_t alignment, size_t bytes);
  void *reallocate(void *block, size_t bytes);
  void free(void *block);
  void freeUnknown(char *address);
  void checkFences(const char *address, const HeapBlock &block);
  void leaveQuarantine();
  void countLeaks();
  void noteFault(llvm::StringRef fault);

  HeapOptions options;
  DmaTracker &dma;
  std::vector<llvm::ArrayRef<char>> roots;
  std::mutex mutex;
  HeapUse counts;
  size_t liveBytes = 0, quarantinedBytes = 0;
  std::map<char *, HeapBlock> live;
  /// Freed blocks that are not reused yet, so that a write to them is seen.
  std::deque<std::pair<char *, HeapBlock>> quarantine;
};

} // namespace berth

#endif // BERTH_RUN_HEAPTRACKER_H
