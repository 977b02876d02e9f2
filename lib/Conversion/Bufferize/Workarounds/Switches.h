// `scf.index_switch` and `cf.switch` in the forms that upstream gets right.
//
//   scf.index_switch %k case 1 { a } default { b }
//   ->  scf.if (%k == 1) { a } else { b }

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SWITCHES_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SWITCHES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Workaround index-switch-alias: upstream does not know that a switch's result
/// is what a case yields, and so writes over it. It does know that of an
/// `scf.if`. Turns each switch that yields tensors into a tree of those.
void expandTensorSwitches(mlir::ModuleOp module);

/// Gives each switch a key and cases that keep their meaning when lowered or
/// printed.
void narrowSwitches(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_SWITCHES_H
