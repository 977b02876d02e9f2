#include "Run/HeapTracker.h"

#include "Verify/Verify.h"

#include <cstring>

using namespace berth;

constexpr size_t fenceBytes = 64;
constexpr char fenceByte = 0x5A;
constexpr size_t maxQuarantinedBytes = size_t(256) << 20;

static HeapTracker *currentHeap = nullptr;

static bool isAll(const char *bytes, size_t count, char value) {
  return !count ||
         (*bytes == value && !std::memcmp(bytes, bytes + 1, count - 1));
}

/// Whether `address` is in a range or at its end, so that an empty range has
/// one.
static bool isWithin(const char *address, const char *begin, size_t bytes) {
  return uintptr_t(address) - uintptr_t(begin) <= bytes;
}

HeapTracker::HeapTracker(const HeapOptions &options, DmaTracker &dma,
                         std::vector<llvm::ArrayRef<char>> roots)
    : options(options), dma(dma), roots(std::move(roots)) {
  assert(!currentHeap && "only one may exist at a time");
  currentHeap = this;
}

HeapTracker::~HeapTracker() {
  for (const HeapBlock &block : llvm::make_second_range(live))
    std::free(block.base);
  for (const HeapBlock &block : llvm::make_second_range(quarantine))
    std::free(block.base);
  currentHeap = nullptr;
}

HeapHooks HeapTracker::hooks() {
  return {[](size_t bytes) { return currentHeap->allocate(1, bytes); },
          [](size_t alignment, size_t bytes) {
            return currentHeap->allocate(alignment, bytes);
          },
          [](size_t count, size_t each) {
            size_t bytes = llvm::SaturatingMultiply(count, each);
            return std::memset(currentHeap->allocate(1, bytes), 0, bytes);
          },
          [](void *block, size_t bytes) {
            return currentHeap->reallocate(block, bytes);
          },
          [](void **block, size_t alignment, size_t bytes) {
            *block = currentHeap->allocate(alignment, bytes);
            return 0;
          },
          [](void *block) { currentHeap->free(block); }};
}

void HeapTracker::noteFault(llvm::StringRef fault) {
  if (counts.fault.empty())
    counts.fault = fault;
}

void *HeapTracker::allocate(size_t alignment, size_t bytes) {
  alignment = std::max(alignment, alignof(std::max_align_t));
  size_t front = options.checking
                     ? std::max(alignment, fenceBytes) * (1 + options.shift)
                     : 0;
  void *base = nullptr;
  if (posix_memalign(&base, alignment,
                     llvm::SaturatingAdd(bytes, front + fenceBytes)))
    llvm::report_bad_alloc_error("the program asks for more than there is");
  char *address = static_cast<char *>(base) + front;
  if (options.checking) {
    std::memset(address - fenceBytes, fenceByte, fenceBytes);
    std::memset(address, options.fill, bytes);
    std::memset(address + bytes, fenceByte, fenceBytes);
  }
  std::lock_guard lock(mutex);
  live[address] = {static_cast<char *>(base), bytes};
  ++counts.allocations;
  liveBytes += bytes;
  counts.peakBytes = std::max(counts.peakBytes, int64_t(liveBytes));
  return address;
}

void *HeapTracker::reallocate(void *block, size_t bytes) {
  std::optional<size_t> old;
  {
    std::lock_guard lock(mutex);
    if (auto found = live.find(static_cast<char *>(block)); found != live.end())
      old = found->second.bytes;
  }
  if (block && !old && options.hasForeignBlocks)
    return std::realloc(block, bytes);
  void *fresh = block && !bytes ? nullptr : allocate(1, bytes);
  if (old && fresh)
    std::memcpy(fresh, block, std::min(*old, bytes));
  free(block);
  return fresh;
}

void HeapTracker::freeUnknown(char *address) {
  if (llvm::is_contained(llvm::make_first_range(quarantine), address))
    return noteFault("frees a block twice");
  auto holds = [&](const auto &entry) {
    return isWithin(address, entry.first, entry.second.bytes);
  };
  if (!options.hasForeignBlocks || llvm::any_of(live, holds) ||
      llvm::any_of(quarantine, holds) ||
      llvm::any_of(roots, [&](llvm::ArrayRef<char> root) {
        return isWithin(address, root.data(), root.size());
      }))
    return noteFault("frees memory that is not a live heap block");
  std::free(address);
}

void HeapTracker::checkFences(const char *address, const HeapBlock &block) {
  if (!isAll(address + block.bytes, fenceBytes, fenceByte))
    noteFault("writes past the end of a heap block");
  if (!isAll(address - fenceBytes, fenceBytes, fenceByte))
    noteFault("writes before the start of a heap block");
}

void HeapTracker::leaveQuarantine() {
  auto [address, block] = quarantine.front();
  if (!isAll(address, block.bytes, char(poisonByte)))
    noteFault("writes to a heap block after it is freed");
  std::free(block.base);
  quarantinedBytes -= address - block.base + block.bytes + fenceBytes;
  quarantine.pop_front();
}

void HeapTracker::free(void *pointer) {
  if (!pointer)
    return;
  std::lock_guard lock(mutex);
  auto found = live.find(static_cast<char *>(pointer));
  if (found == live.end())
    return freeUnknown(static_cast<char *>(pointer));
  auto [address, block] = *found;
  dma.noteFree(address, block.bytes);
  live.erase(found);
  liveBytes -= block.bytes;
  if (!options.checking)
    return std::free(block.base);

  checkFences(address, block);
  std::memset(address, poisonByte, block.bytes);
  quarantine.emplace_back(address, block);
  quarantinedBytes += address - block.base + block.bytes + fenceBytes;
  while (quarantinedBytes > maxQuarantinedBytes)
    leaveQuarantine();
}

void HeapTracker::countLeaks() {
  std::map<char *, HeapBlock> lost = live;
  for (std::vector<llvm::ArrayRef<char>> work = roots;
       !work.empty() && !lost.empty();) {
    llvm::ArrayRef<char> memory = work.back();
    work.pop_back();
    // A packed struct may hold an address at any offset.
    for (size_t at = 0; at + sizeof(char *) <= memory.size() && !lost.empty();
         ++at) {
      char *address = nullptr;
      std::memcpy(static_cast<void *>(&address), &memory[at], sizeof address);
      auto found = lost.upper_bound(address);
      if (found == lost.begin())
        continue;
      --found;
      if (isWithin(address, found->first, found->second.bytes)) {
        work.emplace_back(found->first, found->second.bytes);
        lost.erase(found);
      }
    }
  }
  counts.leakedBlocks = int64_t(lost.size());
  for (const HeapBlock &block : llvm::make_second_range(lost))
    counts.leakedBytes += int64_t(block.bytes);
}

HeapUse HeapTracker::finish() {
  if (!options.checking)
    return counts;
  for (const auto &[address, block] : live)
    checkFences(address, block);
  while (!quarantine.empty())
    leaveQuarantine();
  countLeaks();
  return counts;
}
