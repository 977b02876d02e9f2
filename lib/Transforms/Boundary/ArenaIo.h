// Inputs and results that live in the arena.
//
// Each becomes an allocation of the entry function. A call of one external
// function, before all else, stands for the caller who has filled the inputs. A
// call of another, at each return, stands for the caller who will read the
// results. So no other layer needs to know of them.

#ifndef BERTH_TRANSFORMS_BOUNDARY_ARENAIO_H
#define BERTH_TRANSFORMS_BOUNDARY_ARENAIO_H

#include "berth/Options.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// Takes the memrefs out of the entry function's signature, and makes `options`
/// speak of the arguments that are left.
mlir::LogicalResult moveIoIntoArena(mlir::ModuleOp module,
                                    CompileOptions &options);

/// Once the program is placed, gives those two functions empty bodies. Fails if
/// an input or a result has no one place.
mlir::LogicalResult closeArenaIo(mlir::ModuleOp module);
/// Makes them external again.
void reopenArenaIo(mlir::ModuleOp module);

struct IoPlace {
  bool isResult = false;
  /// Counted as in the function's source.
  unsigned number = 0;
  mlir::MemRefType type;
  int64_t offset = 0;
  /// For an input: whether the caller may read it again after the call.
  bool isKept = false;
};

/// Of a closed program. Empty if it has none.
mlir::FailureOr<llvm::SmallVector<IoPlace>>
findIoPlaces(mlir::func::FuncOp entry);

/// Gives `entry` its own signature back: it copies its arguments into their
/// places, and returns copies of its results.
void copyIoThroughArena(mlir::func::FuncOp entry);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ARENAIO_H
