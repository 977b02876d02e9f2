// A touch is compared with each transfer in flight, exactly, but only if a
// table of counts says that one has bytes close by. So most touches cost one
// look-up, however many transfers there are, and a transfer costs about as much
// as its copy.

#include "Run/Engine.h"

#include "berth/Dma.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace berth;

constexpr size_t granuleBytes = 16;
constexpr size_t numGranules = size_t(1) << 16;

static Engine *current = nullptr;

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

bool Engine::Runs::overlaps(uintptr_t address, size_t length) const {
  uintptr_t lowest = step < 0 ? at(count - 1) : first;
  size_t apart = std::abs(step);
  // Only the lowest run that ends above `address` can tell.
  size_t run = 0;
  if (address >= lowest + bytes)
    run = apart ? (address - lowest - bytes) / apart + 1 : count;
  return run < count && lowest + run * apart < address + length;
}

void Engine::Pending::copy() const {
  for (size_t run = 0; run < to.count; ++run)
    std::memmove(llvm::bit_cast<void *>(to.at(run)),
                 llvm::bit_cast<void *>(from.at(run)), to.bytes);
}

Engine::Engine(Timing timing) : timing(timing) { current = this; }
Engine::~Engine() { current = nullptr; }

Jit::Mover Engine::mover() {
  return {[](void *to, const void *from, size_t bytes) {
            current->touch(current->caller, "reads", addressOf(from), bytes,
                           /*writes=*/false);
            current->touch(current->caller, "writes", addressOf(to), bytes,
                           /*writes=*/true);
            std::memmove(to, from, bytes);
          },
          [](void *tag, void *to, const void *from, size_t runs, size_t bytes,
             ptrdiff_t toStep, ptrdiff_t fromStep) {
            if (current->timing != Timing::Threaded)
              return current->start(tag, {addressOf(to), runs, bytes, toStep},
                                    {addressOf(from), runs, bytes, fromStep});
            current->usedThread = true;
            berth_dma_start(tag, to, from, runs, bytes, toStep, fromStep);
          },
          [](void *tag) {
            if (current->timing != Timing::Threaded)
              return current->wait(tag);
            berth_dma_wait(tag);
          }};
}

void Engine::watch(mlir::ModuleOp module) {
  sites = addProbes(module, [](uint64_t site, uintptr_t address,
                               uint64_t bytes) {
    Site::Kind kind = current->sites[site].kind;
    if (kind == Site::Kind::Call) {
      current->caller = site;
      return;
    }
    current->bytesBySite[site] += bytes;
    bool writes = kind == Site::Kind::Write;
    if (bytes && current->mayClash(address, bytes, writes))
      current->touch(site, writes ? "writes" : "reads", address, bytes, writes);
  });
  // For a call that no probe announces, as through a pointer.
  caller = sites.size();
  sites.push_back({Site::Kind::Call, module.getLoc(), "?"});
  bytesBySite.resize(sites.size());
  granules.resize(numGranules);
}

void Engine::count(const Runs &runs, uint32_t Granule::*role, int change) {
  for (size_t run = 0; run < runs.count && isChecking(); ++run)
    for (size_t granule : granulesOf(runs.at(run), runs.bytes))
      granules[granule % numGranules].*role += change;
}

bool Engine::mayClash(uintptr_t address, size_t bytes, bool writes) const {
  return llvm::any_of(granulesOf(address, bytes), [&](size_t number) {
    Granule granule = granules[number % numGranules];
    return granule.written || (writes && granule.read);
  });
}

void Engine::touch(size_t site, llvm::StringRef verb, uintptr_t address,
                   size_t bytes, bool writes) {
  if (!bytes || !isChecking() || !mayClash(address, bytes, writes))
    return;
  const Pending *first = nullptr;
  for (const auto &ofOneTag : llvm::make_second_range(pending))
    for (const Pending &transfer : ofOneTag)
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

void Engine::start(void *tag, Runs to, Runs from) {
  if (!to.count || !to.bytes)
    return;
  Pending transfer{from, to, caller, transfers++};
  movedBytes += to.count * to.bytes;
  // This comes first, so that a wild transfer crashes before it is scanned.
  if (timing == Timing::AtStart)
    transfer.copy();

  for (size_t run = 0; run < to.count && isChecking(); ++run)
    touch(caller, "starts a transfer into", to.at(run), to.bytes,
          /*writes=*/true);
  // From here on it is in flight, and must not read what it writes itself.
  pending[tag].push_back(transfer);
  count(to, &Granule::written, 1);
  for (size_t run = 0; run < from.count && isChecking(); ++run)
    touch(caller, "starts a transfer from", from.at(run), from.bytes,
          /*writes=*/false);
  count(from, &Granule::read, 1);
}

void Engine::wait(void *tag) {
  auto found = pending.find(tag);
  if (found == pending.end())
    return;
  for (const Pending &transfer : found->second) {
    if (timing == Timing::AtWait)
      transfer.copy();
    count(transfer.to, &Granule::written, -1);
    count(transfer.from, &Granule::read, -1);
  }
  pending.erase(found);
}

void Engine::noteFree(void *block, size_t bytes) {
  touch(caller, "frees", addressOf(block), bytes, /*writes=*/true);
}

void Engine::finish() {
  if (usedThread) {
    // The reference engine keeps the order, so this ends after all the others.
    char tag = 0, from = 0, to = 0;
    berth_dma_start(&tag, &to, &from, 1, 1, 0, 0);
    berth_dma_wait(&tag);
  }
  const Pending *first = nullptr;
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

Traffic Engine::traffic() const {
  Traffic traffic{transfers, movedBytes, {}};
  for (auto [site, bytes] : llvm::zip(sites, bytesBySite)) {
    int64_t elements = site.elementBytes ? bytes / site.elementBytes : 0;
    if (!elements)
      continue;
    Traffic::Accesses &accesses = traffic.accesses[site.function];
    accesses.all += elements;
    accesses.hits += site.inScratchpad ? elements : 0;
  }
  return traffic;
}
