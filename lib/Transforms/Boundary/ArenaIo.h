// Puts the inputs and the results of the entry function in its arena.
//
// Each becomes an allocation. A call of one external function, before all else,
// stands for the caller who has filled the inputs. A call of another, at each
// return, stands for the caller who will read the results. So the other layers
// plan them like any buffer that external code uses.
//
//   func.func @f(%x: memref<8xf32>)          func.func @f() {
//       -> memref<4xf32> {                     %y = memref.alloc()
//     %y = memref.alloc()                      %x = memref.alloc()
//     ...                               =>     call @berth.caller_fills(%x)
//     return %y                                ...
//   }                                          call @berth.caller_reads(%y)
//                                            }

#ifndef BERTH_TRANSFORMS_BOUNDARY_ARENAIO_H
#define BERTH_TRANSFORMS_BOUNDARY_ARENAIO_H

#include "Transforms/Boundary/IoPlaces.h"
#include "berth/Options.h"

namespace berth {

/// Takes the memrefs out of the entry function's signature, and renumbers the
/// arguments in `options` to match.
mlir::LogicalResult moveIoIntoArena(mlir::ModuleOp module,
                                    CompileOptions &options);

/// Gives the two functions that stand for the caller empty bodies, once the
/// program is placed. Fails if an input or a result has no one fixed place.
mlir::LogicalResult closeArenaIo(mlir::ModuleOp module);
/// Makes those functions external again.
void reopenArenaIo(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ARENAIO_H
