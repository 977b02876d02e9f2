// The DMA engine of a program that is being run: it counts, and it checks.

#ifndef BERTH_RUN_ENGINE_H
#define BERTH_RUN_ENGINE_H

#include "Plan/Traffic.h"
#include "Run/Jit/Jit.h"
#include "Run/Probes.h"

namespace berth {

/// Something that no program may do while a transfer is in flight.
struct TransferFault {
  /// What happened, in a sentence that names the function.
  std::string message;
  mlir::Location location;
  /// Where the transfer was started, if that is elsewhere.
  std::optional<mlir::Location> start;
};

/// The compiled program calls plain functions, so only one may exist at a time.
class Engine {
public:
  /// When the bytes of a transfer are copied.
  enum class Timing {
    /// By the reference engine, on its thread. Nothing is counted or checked.
    Threaded,
    AtStart,
    AtWait,
  };

  explicit Engine(Timing timing);
  ~Engine();

  static Jit::Mover mover();

  /// Adds probes to `module`, which is in the LLVM dialect. Without them,
  /// nothing is checked.
  void watch(mlir::ModuleOp module);
  void noteFree(void *block, size_t bytes);
  /// Call it when the program has returned, while its memory is still there.
  void finish();

  /// The first, if there was any.
  const std::optional<TransferFault> &fault() const { return firstFault; }
  Traffic traffic() const;

private:
  /// `count` runs of `bytes` each, `step` apart.
  struct Runs {
    uintptr_t at(size_t run) const { return first + run * step; }
    bool overlaps(uintptr_t address, size_t length) const;

    uintptr_t first;
    size_t count, bytes;
    ptrdiff_t step;
  };
  struct Pending {
    void copy() const;

    Runs from, to;
    size_t site;
    /// How many were started before it.
    int64_t number;
  };
  /// How many runs in flight have a byte in a granule, or in one that shares
  /// its entry.
  struct Granule {
    uint32_t read = 0, written = 0;
  };

  void start(void *tag, Runs to, Runs from);
  void wait(void *tag);
  void count(const Runs &runs, uint32_t Granule::*role, int change);
  bool mayClash(uintptr_t address, size_t bytes, bool writes) const;
  void touch(size_t site, llvm::StringRef verb, uintptr_t address, size_t bytes,
             bool writes);
  bool isChecking() const { return !granules.empty() && !firstFault; }

  Timing timing;
  bool usedThread = false;
  llvm::DenseMap<void *, llvm::SmallVector<Pending, 1>> pending;
  int64_t transfers = 0, movedBytes = 0;

  std::vector<Site> sites;
  std::vector<uint64_t> bytesBySite;
  /// The site of the call that is under way.
  size_t caller = 0;
  std::vector<Granule> granules;
  std::optional<TransferFault> firstFault;
};

} // namespace berth

#endif // BERTH_RUN_ENGINE_H
