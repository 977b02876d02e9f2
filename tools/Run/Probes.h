// Makes a program report each touch of memory before it happens.

#ifndef BERTH_RUN_PROBES_H
#define BERTH_RUN_PROBES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// A place in the program that reports.
struct Site {
  enum class Kind {
    Read,
    Write,
    /// It gives no bytes: it is about to start a transfer, free, or call the
    /// policy's copy.
    Call,
  };

  Kind kind;
  mlir::Location location;
  /// As the user named it.
  std::string function;
  /// The size of an element. It is 0 unless the site is an array access.
  uint64_t elementBytes = 0;
  bool inScratchpad = false;
};

/// Notes, in their locations, which ops access the elements of memrefs. What
/// later passes add is watched too, but is no array access.
void markArrayAccesses(mlir::ModuleOp module);

using Probe = void (*)(uint64_t site, uintptr_t address, uint64_t bytes);

/// Takes a module in the LLVM dialect, which can then run only in this process.
/// `probe` is called with indices into the result.
std::vector<Site> addProbes(mlir::ModuleOp module, Probe probe);

} // namespace berth

#endif // BERTH_RUN_PROBES_H
