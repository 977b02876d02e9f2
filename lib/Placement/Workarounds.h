// Rewrites of what placement writes or leaves, where stock MLIR would fail on
// it.

#ifndef BERTH_PLACEMENT_WORKAROUNDS_H
#define BERTH_PLACEMENT_WORKAROUNDS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Inlines each `memref.alloca_scope` that has control flow or yields a memref,
/// on which stock lowering fails, unless it still has a stack buffer.
void inlineUnlowerableScopes(mlir::Operation *root);

/// Workaround switch-default-result: MLIR 22 prints `%r#1` on the default edge
/// of a `cf.switch`, and cannot read it. Ownership values give ops such further
/// results. The operands go through a new block instead:
///
///   cf.switch %k, [                  cf.switch %k, [default: ^between]
///     default: ^next(%r#1)     =>  ^between:
///   ]                                cf.br ^next(%r#1)
void splitSwitchDefaultEdges(mlir::Operation *root);

/// Workaround assertion-in-task: in a coroutine, stock lowering turns each
/// `cf.assert` into a branch, even within an `scf` op that must have one block.
/// Berth writes such assertions for sequences, tapes and sizes. They become
/// calls:
///
///   async.execute {                  async.execute {
///     scf.if %c {                      scf.if %c {
///       cf.assert %ok, "why"    =>       func.call @berth.assert(%ok)
void outlineAssertionsInTasks(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_PLACEMENT_WORKAROUNDS_H
