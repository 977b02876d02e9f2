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
  /// Of the blocks that are neither freed nor within anybody's reach.
  int64_t leakedBytes = 0;
  int64_t leakedBlocks = 0;
  /// The first thing that went wrong, if any did.
  std::string fault;
};

struct HeapOptions {
  /// Whether new and freed blocks are filled, freed ones are kept from reuse
  /// for a while, and each lies between two fences.
  bool checking = false;
  /// What a new block holds.
  uint8_t fill = 0;
  /// Runs that differ in this have their blocks at different addresses.
  unsigned shift = 0;
  /// Whether the program may free what an external function has allocated.
  bool hasForeignBlocks = false;
};

/// The compiled program calls plain functions, so only one may exist at a time.
class Heap {
public:
  using Bytes = llvm::ArrayRef<char>;

  /// `engine` hears of each free. `roots` is the memory outside the heap that
  /// outlasts the call: its arguments, its results and the globals.
  Heap(const HeapOptions &options, Engine &engine, std::vector<Bytes> roots);
  ~Heap();

  static Jit::Allocator allocator();

  /// Call it once the program has returned. A block is within reach if an
  /// address in it is found in a root, or in a block that is.
  HeapUse finish();

private:
  struct Block {
    /// What the C library gave. The first fence starts there.
    char *base;
    size_t bytes;
  };

  void *allocate(size_t alignment, size_t bytes);
  void *reallocate(void *block, size_t bytes);
  void free(void *block);
  void freeUnknown(char *address);
  void checkFences(const char *address, const Block &block);
  void leaveQuarantine();
  void countLeaks();
  void noteFault(llvm::StringRef fault);

  HeapOptions options;
  Engine &engine;
  std::vector<Bytes> roots;
  std::mutex mutex;
  HeapUse counts;
  size_t liveBytes = 0, quarantinedBytes = 0;
  std::map<char *, Block> live;
  std::deque<std::pair<char *, Block>> quarantine;
};

} // namespace berth

#endif // BERTH_RUN_HEAP_H
