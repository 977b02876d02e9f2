// Stops a call from outside that breaks the contract of an argument: its buffer
// is misaligned, or overlaps one that it must not.
//
//   func.func @f(%x: memref<8xf32>, %y: memref<8xf32> {berth.result = 0}) {
//     ...
// =>
//   func.func @f(%x: memref<8xf32>, %y: memref<8xf32> {berth.result = 0}) {
//     %a = memref.extract_aligned_pointer_as_index %x {berth.compare}
//     cf.assert %aligned, "berth: input 0 of 'f' is not aligned to 4"
//     cf.assert %apart, "berth: result 0 of 'f' overlaps another argument"
//     ...

#ifndef BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCHECKS_H
#define BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCHECKS_H

#include "Transforms/Boundary/ArgumentContracts.h"

namespace berth {

/// Checks the arguments of each public function that takes a result or a
/// workspace, or that `options` donate to. With `isForC`, it checks those of
/// the entry function in any case.
mlir::LogicalResult writeArgumentChecks(mlir::ModuleOp module,
                                        const CompileOptions &options,
                                        bool isForC);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCHECKS_H
