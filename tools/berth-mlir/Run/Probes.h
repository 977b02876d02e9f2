// Makes a program report each touch of memory before it happens.
//
//     %x = llvm.load %p : !llvm.ptr -> f32
//
// becomes
//
//     llvm.call %probe(%site, %address_of_p, %c4)
//     %x = llvm.load %p : !llvm.ptr -> f32

#ifndef BERTH_RUN_PROBES_H
#define BERTH_RUN_PROBES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

enum class ProbeKind {
  Read,
  Write,
  /// A probe that reports no bytes, but that the program is about to start a
  /// transfer, to free, or to call the policy's copy.
  Call,
};

/// A place in the program that reports.
struct ProbeSite {
  ProbeKind kind;
  mlir::Location location;
  /// The function that it is in, as the user named that.
  std::string function;
  /// The size of an element; 0 unless the site is an array access.
  uint64_t elementBytes = 0;
  bool inScratchpad = false;
};

/// Notes, in their locations, which ops access the elements of memrefs. What
/// later passes add is watched too, but is no array access.
void markArrayAccesses(mlir::ModuleOp module);

using Probe = void (*)(uint64_t site, uintptr_t address, uint64_t bytes);

/// Makes `module`, which is in the LLVM dialect, call `probe` with indices into
/// the result. It can then run only in this process.
std::vector<ProbeSite> addProbes(mlir::ModuleOp module, Probe probe);

} // namespace berth

#endif // BERTH_RUN_PROBES_H
