// Where the inputs and the results lie in the arena, in a program that was
// planned with `--io arena`. ArenaIo.h says how they get there.

#ifndef BERTH_TRANSFORMS_BOUNDARY_IOPLACES_H
#define BERTH_TRANSFORMS_BOUNDARY_IOPLACES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

struct IoPlace {
  bool isResult = false;
  /// Its number among the arguments or the results of the original function.
  unsigned number = 0;
  mlir::MemRefType type;
  /// The bytes from the start of the arena.
  int64_t offset = 0;
  /// For an input, whether the caller may read it again after the call.
  bool isKept = false;
};

/// Returns the places of the inputs of `entry`, then those of its results.
/// There are none unless they lie in the arena. Fails if one has no fixed
/// place.
mlir::FailureOr<llvm::SmallVector<IoPlace>>
findIoPlaces(mlir::func::FuncOp entry);

/// Gives `entry` its original signature back, so that it can be run like any
/// other function.
///
///   call @berth.caller_fills(%x)         memref.copy %argument, %x
///   ...                             =>   ...
///   call @berth.caller_reads(%y)         memref.copy %y, %newBuffer
///   return                               return %newBuffer
void copyIoThroughArena(mlir::func::FuncOp entry);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_IOPLACES_H
