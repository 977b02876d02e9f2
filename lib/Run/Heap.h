// The heap of a program that is being run: it counts, and it checks.

#ifndef BERTH_RUN_HEAP_H
#define BERTH_RUN_HEAP_H

#include "Run/Engine.h"

#include <deque>
#include <mutex>

namespace berth {

struct HeapUse {
  int64_t allocations = 0;
  int64_t peakBytes = 0;
  int64_t liveBytes = 0;
  int64_t liveBlocks = 0;
  /// The first thing that went wrong, if any did.
  std::string fault;
};

/// The compiled program calls plain functions, so only one may exist at a time.
class Heap {
public:
  /// With `checking`, new and freed blocks are poisoned, freed ones are kept
  /// from reuse for a while, and a fence follows each. `engine` hears of each
  /// free.
  Heap(bool checking, Engine &engine);
  ~Heap();

  static Jit::Allocator allocator();

  void *allocate(size_t alignment, size_t bytes);
  void free(void *block);
  bool isLive(void *block) const { return live.contains(block); }
  const HeapUse &use() const { return counts; }

private:
  void noteFault(llvm::StringRef fault);

  bool checking;
  Engine &engine;
  std::mutex mutex;
  HeapUse counts;
  llvm::DenseMap<void *, size_t> live;
  std::deque<std::pair<void *, size_t>> quarantine;
  size_t quarantinedBytes = 0;
};

} // namespace berth

#endif // BERTH_RUN_HEAP_H
