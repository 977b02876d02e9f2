// Stops a call from outside whose buffers are misaligned, or overlap where they
// must not. A result, a workspace and a donated input that is overwritten may
// overlap nothing, and a memref that is written no tensor. Other inputs may.
//
//   func.func @f(%x: memref<8xf32>, %y: memref<8xf32> {berth.result = 0}) {
//     %a = memref.extract_aligned_pointer_as_index %x {berth.compare}
//     ...
//     cf.assert %aligned, "berth: input 0 of 'f' is not aligned to 4"
//     cf.assert %apart, "berth: result 0 of 'f' overlaps another argument"

#ifndef BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCHECKS_H
#define BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCHECKS_H

#include "Transforms/Boundary/Alignments.h"
#include "berth/Options.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// Before bufferization, which forgets it: marks the arguments of public
/// functions that are donated, and those that are tensors among memrefs.
mlir::LogicalResult markArguments(mlir::ModuleOp module,
                                  const CompileOptions &options);

/// What the caller must give a ranked memref argument of a finished function.
Alignment neededAlignment(mlir::BlockArgument argument,
                          const AssumedAlignments &assumed,
                          const Policy &policy);

/// Checks the arguments of each public function that takes a result or a
/// workspace, or that `options` donate to. With `isForC`, those of the entry
/// function in any case.
mlir::LogicalResult writeArgumentChecks(mlir::ModuleOp module,
                                        const CompileOptions &options,
                                        bool isForC);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCHECKS_H
