// The loops and switches that stock lowering gets wrong.
//
//   scf.for %i = %a to %b step %c : i8  =>  scf.for %wide = ... : i32 {
//                                             %i = arith.trunci %wide

#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

/// Workaround switch-without-cases: translation crashes on a switch that passes
/// values and has no case.
static void replaceByBranch(cf::SwitchOp op) {
  if (op.getCaseDestinations().empty())
    IRRewriter(op).replaceOpWithNewOp<cf::BranchOp>(
        op, op.getDefaultDestination(), op.getDefaultOperands());
}

/// Whether the counter of `loop` may wrap around as it steps past the bound.
static bool mayWrap(scf::ForOp loop) {
  APInt step, end;
  if (!matchPattern(loop.getStep(), m_ConstantInt(&step)))
    return true;
  if (!matchPattern(loop.getUpperBound(), m_ConstantInt(&end)))
    return !step.isOne();
  bool wraps = false;
  (void)(loop.getUnsignedCmp() ? end.uadd_ov(step - 1, wraps)
                               : end.sadd_ov(step - 1, wraps));
  return wraps;
}

/// Workaround loop-counter-wraps: upstream adds the step before it compares, so
/// that a loop up to the largest numbers of its type goes on. Counts in a wider
/// type.
static void widenCounter(scf::ForOp loop) {
  Value counter = loop.getInductionVar();
  auto type = dyn_cast<IntegerType>(counter.getType());
  if (!type || type.getWidth() >= 64 || !mayWrap(loop))
    return;
  ImplicitLocOpBuilder builder(loop.getLoc(), loop);
  Type wide = builder.getIntegerType(type.getWidth() < 32 ? 32 : 64);
  for (OpOperand &use :
       loop->getOpOperands().take_front(loop.getNumControlOperands()))
    use.set(loop.getUnsignedCmp()
                ? Value(arith::ExtUIOp::create(builder, wide, use.get()))
                : arith::ExtSIOp::create(builder, wide, use.get()));
  counter.setType(wide);
  builder.setInsertionPointToStart(loop.getBody());
  auto narrow = arith::TruncIOp::create(builder, type, counter);
  counter.replaceAllUsesExcept(narrow, narrow);
}

void berth::prepareControlFlow(ModuleOp module) {
  module.walk(replaceByBranch);
  module.walk(widenCounter);
}
