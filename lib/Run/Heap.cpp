#include "Run/Heap.h"

#include "Verify/Verify.h"

#include <cstring>

using namespace berth;

constexpr size_t fenceBytes = 64;
constexpr char fenceByte = 0x5A;
constexpr size_t maxQuarantinedBytes = size_t(256) << 20;

static Heap *current = nullptr;

Heap::Heap(bool checking, Engine &engine) : checking(checking), engine(engine) {
  current = this;
}

Heap::~Heap() {
  for (void *block : live.keys())
    std::free(block);
  for (void *block : llvm::make_first_range(quarantine))
    std::free(block);
  current = nullptr;
}

Jit::Allocator Heap::allocator() {
  return {[](size_t bytes) { return current->allocate(1, bytes); },
          [](size_t alignment, size_t bytes) {
            return current->allocate(alignment, bytes);
          },
          [](void *block) { current->free(block); }};
}

void Heap::noteFault(llvm::StringRef fault) {
  if (counts.fault.empty())
    counts.fault = fault;
}

void *Heap::allocate(size_t alignment, size_t bytes) {
  void *block = nullptr;
  if (posix_memalign(&block, std::max(alignment, alignof(std::max_align_t)),
                     llvm::SaturatingAdd(bytes, fenceBytes)))
    llvm::report_bad_alloc_error("the program asks for more than there is");
  if (checking) {
    std::memset(block, poisonByte, bytes);
    std::memset(static_cast<char *>(block) + bytes, fenceByte, fenceBytes);
  }
  std::lock_guard lock(mutex);
  live[block] = bytes;
  ++counts.allocations;
  ++counts.liveBlocks;
  counts.liveBytes += bytes;
  counts.peakBytes = std::max(counts.peakBytes, counts.liveBytes);
  return block;
}

void Heap::free(void *block) {
  if (!block)
    return;
  std::lock_guard lock(mutex);
  auto found = live.find(block);
  if (found == live.end())
    return noteFault(
        llvm::is_contained(llvm::make_first_range(quarantine), block)
            ? "frees a block twice"
            : "frees memory that is not a live heap block");
  size_t bytes = found->second;
  engine.noteFree(block, bytes);
  live.erase(found);
  --counts.liveBlocks;
  counts.liveBytes -= bytes;
  if (!checking)
    return std::free(block);

  llvm::StringRef fence(static_cast<char *>(block) + bytes, fenceBytes);
  if (fence.find_first_not_of(fenceByte) != llvm::StringRef::npos)
    noteFault("writes past the end of a heap block");
  std::memset(block, poisonByte, bytes);
  quarantine.emplace_back(block, bytes + fenceBytes);
  quarantinedBytes += bytes + fenceBytes;
  for (; quarantinedBytes > maxQuarantinedBytes; quarantine.pop_front()) {
    std::free(quarantine.front().first);
    quarantinedBytes -= quarantine.front().second;
  }
}
