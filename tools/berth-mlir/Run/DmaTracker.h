// The DMA engine of a program that is being run.

#ifndef BERTH_RUN_DMATRACKER_H
#define BERTH_RUN_DMATRACKER_H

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

/// When the bytes of a transfer are copied.
enum class TransferTiming {
  /// By the reference engine, on its thread. Nothing is counted or checked.
  Threaded,
  AtStart,
  AtWait,
};

/// Carries out the transfers of a program, counts their bytes, and finds
/// touches of memory in flight. The compiled program calls plain functions, so
/// only one tracker may exist at a time.
class DmaTracker {
public:
  explicit DmaTracker(TransferTiming timing);
  ~DmaTracker();

  /// The functions for the program to call.
  static TransferHooks hooks();

  /// Adds probes to `module`, which is in the LLVM dialect. Without them,
  /// nothing is checked.
  void watch(mlir::ModuleOp module);
  /// Checks that no transfer in flight touches a block that is freed.
  void noteFree(void *block, size_t bytes);
  /// Ends the transfers that are left. The program must have returned, and its
  /// memory must still be there.
  void finish();

  /// The first fault, if there was any.
  const std::optional<TransferFault> &fault() const { return firstFault; }
  ScratchpadTraffic traffic() const;

private:
  /// `count` runs of `bytes` each, `step` apart.
  struct StridedBytes {
    uintptr_t startOf(size_t run) const { return first + run * step; }
    bool overlaps(uintptr_t address, size_t length) const;

    uintptr_t first;
    size_t count, bytes;
    ptrdiff_t step;
  };
  /// A transfer that has been started and not waited for.
  struct PendingTransfer {
    void copy() const;

    StridedBytes from, to;
    size_t site;
    /// How many were started before it.
    int64_t number;
  };
  /// How many runs in flight have a byte in a granule, or in one that shares
  /// its entry.
  struct Granule {
    uint32_t read = 0, written = 0;
  };

  void start(void *tag, StridedBytes to, StridedBytes from);
  void wait(void *tag);
  void countInFlight(const StridedBytes &runs, uint32_t Granule::*role,
                     int change);
  bool mayClash(uintptr_t address, size_t bytes, bool writes) const;
  void checkTouch(size_t site, llvm::StringRef verb, uintptr_t address,
                  size_t bytes, bool writes);
  bool isChecking() const { return !granules.empty() && !firstFault; }

  TransferTiming timing;
  bool usedThread = false;
  llvm::DenseMap<void *, llvm::SmallVector<PendingTransfer, 1>> pending;
  int64_t transfers = 0, movedBytes = 0;

  std::vector<ProbeSite> sites;
  std::vector<uint64_t> bytesBySite;
  /// The site of the call that is under way.
  size_t caller = 0;
  std::vector<Granule> granules;
  std::optional<TransferFault> firstFault;
};

} // namespace berth

#endif // BERTH_RUN_DMATRACKER_H
