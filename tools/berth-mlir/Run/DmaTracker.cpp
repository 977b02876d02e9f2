// A touch is compared with each transfer in flight, exactly, but only if a
// table of counts says that one has bytes close by. So most touches cost one
// look-up, however many transfers there are, and a transfer costs about as much
// as its copy.

#include "Run/DmaTracker.h"

#include "berth/Dma.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace berth;

constexpr size_t granuleBytes = 16;
constexpr size_t numGranules = size_t(1) << 16;

static DmaTracker *currentDma = nullptr;

static uintptr_t addressOf(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

/// The granules that hold these bytes, of which there must be some. They are
/// to be taken modulo `numGranules`.
static auto granulesOf(uintptr_t address, size_t bytes) {
  size_t first = address / granuleBytes;
  size_t more = (address % granuleBytes + bytes - 1) / granuleBytes;
  return llvm::seq(first, first + std::min(more + 1, numGranules));
}

bool DmaTracker::StridedBytes::overlaps(uintptr_t address,
                                        size_t length) const {
  uintptr_t lowest = step < 0 ? startOf(count - 1) : first;
  size_t apart = std::abs(step);
  // Only the lowest run that ends above `address` can tell.
  size_t run = 0;
  if (address >= lowest + bytes)
    run = apart ? (address - lowest - bytes) / apart + 1 : count;
  return run < count && lowest + run * apart < address + length;
}

void DmaTracker::PendingTransfer::copy() const {
  for (size_t run = 0; run < to.count; ++run)
    std::memmove(llvm::bit_cast<void *>(to.startOf(run)),
                 llvm::bit_cast<void *>(from.startOf(run)), to.bytes);
}

DmaTracker::DmaTracker(TransferTiming timing) : timing(timing) {
  assert(!currentDma && "only one may exist at a time");
  currentDma = this;
}
DmaTracker::~DmaTracker() { currentDma = nullptr; }

TransferHooks DmaTracker::hooks() {
  return {[](void *to, const void *from, size_t bytes) {
            currentDma->checkTouch(currentDma->caller, "reads", addressOf(from),
                                   bytes,
                                   /*writes=*/false);
            currentDma->checkTouch(currentDma->caller, "writes", addressOf(to),
                                   bytes,
                                   /*writes=*/true);
            std::memmove(to, from, bytes);
          },
          [](void *tag, void *to, const void *from, size_t runs, size_t bytes,
             ptrdiff_t toStep, ptrdiff_t fromStep) {
            if (currentDma->timing != TransferTiming::Threaded)
              return currentDma->start(
                  tag, {addressOf(to), runs, bytes, toStep},
                  {addressOf(from), runs, bytes, fromStep});
            currentDma->usedThread = true;
            berth_dma_start(tag, to, from, runs, bytes, toStep, fromStep);
          },
          [](void *tag) {
            if (currentDma->timing != TransferTiming::Threaded)
              return currentDma->wait(tag);
            berth_dma_wait(tag);
          }};
}

void DmaTracker::watch(mlir::ModuleOp module) {
  sites =
      addProbes(module, [](uint64_t site, uintptr_t address, uint64_t bytes) {
        ProbeKind kind = currentDma->sites[site].kind;
        if (kind == ProbeKind::Call) {
          currentDma->caller = site;
          return;
        }
        currentDma->bytesBySite[site] += bytes;
        bool writes = kind == ProbeKind::Write;
        if (bytes && currentDma->mayClash(address, bytes, writes))
          currentDma->checkTouch(site, writes ? "writes" : "reads", address,
                                 bytes, writes);
      });
  // For a call that no probe announces, as through a pointer.
  caller = sites.size();
  sites.push_back({ProbeKind::Call, module.getLoc(), "?"});
  bytesBySite.resize(sites.size());
  granules.resize(numGranules);
}

void DmaTracker::countInFlight(const StridedBytes &runs,
                               uint32_t Granule::*role, int change) {
  for (size_t run = 0; run < runs.count && isChecking(); ++run)
    for (size_t granule : granulesOf(runs.startOf(run), runs.bytes))
      granules[granule % numGranules].*role += change;
}

bool DmaTracker::mayClash(uintptr_t address, size_t bytes, bool writes) const {
  return llvm::any_of(granulesOf(address, bytes), [&](size_t number) {
    Granule granule = granules[number % numGranules];
    return granule.written || (writes && granule.read);
  });
}

void DmaTracker::checkTouch(size_t site, llvm::StringRef verb,
                            uintptr_t address, size_t bytes, bool writes) {
  if (!bytes || !isChecking() || !mayClash(address, bytes, writes))
    return;
  const PendingTransfer *first = nullptr;
  for (const auto &ofOneTag : llvm::make_second_range(pending))
    for (const PendingTransfer &transfer : ofOneTag)
      if ((!first || transfer.number < first->number) &&
          (transfer.to.overlaps(address, bytes) ||
           (writes && transfer.from.overlaps(address, bytes))))
        first = &transfer;
  if (first)
    firstFault = {
        llvm::formatv("'{0}' {1} memory that a transfer in flight {2}",
                      sites[site].function, verb,
                      first->to.overlaps(address, bytes) ? "writes" : "reads"),
        sites[site].location, sites[first->site].location};
}

void DmaTracker::start(void *tag, StridedBytes to, StridedBytes from) {
  if (!to.count || !to.bytes)
    return;
  PendingTransfer transfer{from, to, caller, transfers++};
  movedBytes += to.count * to.bytes;
  // This comes first, so that a wild transfer crashes before it is scanned.
  if (timing == TransferTiming::AtStart)
    transfer.copy();

  for (size_t run = 0; run < to.count && isChecking(); ++run)
    checkTouch(caller, "starts a transfer into", to.startOf(run), to.bytes,
               /*writes=*/true);
  // From here on it is in flight, and must not read what it writes itself.
  pending[tag].push_back(transfer);
  countInFlight(to, &Granule::written, 1);
  for (size_t run = 0; run < from.count && isChecking(); ++run)
    checkTouch(caller, "starts a transfer from", from.startOf(run), from.bytes,
               /*writes=*/false);
  countInFlight(from, &Granule::read, 1);
}

void DmaTracker::wait(void *tag) {
  auto found = pending.find(tag);
  if (found == pending.end())
    return;
  for (const PendingTransfer &transfer : found->second) {
    if (timing == TransferTiming::AtWait)
      transfer.copy();
    countInFlight(transfer.to, &Granule::written, -1);
    countInFlight(transfer.from, &Granule::read, -1);
  }
  pending.erase(found);
}

void DmaTracker::noteFree(void *block, size_t bytes) {
  checkTouch(caller, "frees", addressOf(block), bytes, /*writes=*/true);
}

void DmaTracker::finish() {
  if (usedThread) {
    // The reference engine keeps the order, so this ends after all the others.
    char tag = 0, from = 0, to = 0;
    berth_dma_start(&tag, &to, &from, 1, 1, 0, 0);
    berth_dma_wait(&tag);
  }
  const PendingTransfer *first = nullptr;
  for (const auto &ofOneTag : llvm::make_second_range(pending))
    if (!first || ofOneTag.front().number < first->number)
      first = &ofOneTag.front();
  if (first && isChecking())
    firstFault = {llvm::formatv("'{0}' starts a transfer that is never waited "
                                "for; it needs a wait on the same element of "
                                "its tag",
                                sites[first->site].function),
                  sites[first->site].location, std::nullopt};
  granules.clear();
}

ScratchpadTraffic DmaTracker::traffic() const {
  ScratchpadTraffic traffic{transfers, movedBytes, {}};
  for (auto [site, bytes] : llvm::zip(sites, bytesBySite)) {
    int64_t elements = site.elementBytes ? bytes / site.elementBytes : 0;
    if (!elements)
      continue;
    ScratchpadTraffic::AccessCounts &accesses = traffic.accesses[site.function];
    accesses.all += elements;
    accesses.hits += site.inScratchpad ? elements : 0;
  }
  return traffic;
}
