// The one model of time. Its unit is a cycle of the target. It is an estimate
// that serves to compare two forms of one program.
//
// This file prices the parts: arithmetic, starting an op, and moving data.
// `Kernel.h` puts them together for a loop nest. A size that is not static
// counts as `assumedExtent`.

#ifndef BERTH_TARGET_COSTMODEL_H
#define BERTH_TARGET_COSTMODEL_H

#include "Support/LiveBytes.h"
#include "Target/Target.h"

namespace berth {

/// The arithmetic of some scalar ops, run one after another.
struct ArithmeticCost {
  ArithmeticCost &operator+=(const ArithmeticCost &other) {
    cycles += other.cycles;
    callCycles += other.callCycles;
    return *this;
  }

  double cycles = 0;
  /// The part of `cycles` that is spent in library calls, which stay scalar.
  double callCycles = 0;
};

/// Returns the cost of one op, without the ops in its regions.
ArithmeticCost arithmeticCostOf(mlir::Operation *op);

/// Returns whether running `op` again costs less than storing its result and
/// loading that later.
bool isCheapToRecompute(mlir::Operation *op);

/// Returns the cost of starting linalg ops or copies `starts` times, and of
/// bringing `elements` elements to or from the processor.
double overheadCycles(double starts, double elements);

/// Returns by how much arithmetic gets slower when contiguous rows of `extent`
/// elements are tiled to `length`, whatever kernel runs them. LLVM vectorizes
/// or unrolls such a loop on every target, and what is left over is slow.
double shortRowFactor(int64_t length, int64_t extent);

/// DMA between main memory and a scratchpad.
struct TransferVolume {
  double bytes = 0;
  /// The transfers that are started, and their contiguous runs of bytes.
  double starts = 0, rows = 0;
};

/// Returns the cost of `volume`, of whose bytes the processor waits for the
/// share `waitedShare`. The bytes dominate; the other terms decide between ways
/// to move about as many.
double transferCycles(const Target &target, const TransferVolume &volume,
                      double waitedShare = 1);

/// Returns the cost of loads and stores that bypass the scratchpad.
double mainMemoryCycles(const Target &target, double bytes);

} // namespace berth

#endif // BERTH_TARGET_COSTMODEL_H
