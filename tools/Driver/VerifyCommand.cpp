#include "Driver/Commands.h"
#include "Report/Text.h"

using namespace mlir;
using namespace berth;

void berth::printVerdict(const Verdict &verdict, raw_ostream &out) {
  out << "checked " << countText(verdict.buffers, "buffer") << ": ";
  if (verdict.faults)
    out << countText(verdict.faults, "fault");
  else if (verdict.unproven)
    out << "no fault found";
  else
    out << "none overlaps another, is out of bounds or misaligned, leaks or is "
           "freed twice";
  if (verdict.unproven)
    out << "; " << verdict.unproven << " unproven, as 'berth verify' lists";
  out << "\n";
}

LogicalResult berth::verifyCommand(Workbench &workbench) {
  WalkResult tensors = workbench.module().walk([](Operation *op) -> WalkResult {
    auto isTensor = llvm::IsaPred<TensorType>;
    if (llvm::none_of(op->getResultTypes(), isTensor) &&
        llvm::none_of(op->getOperandTypes(), isTensor))
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "this program still has tensors, so it has no plan to check; run "
              "'berth compile' first";
  });
  if (tensors.wasInterrupted())
    return failure();
  Verdict verdict = verifyPlacement(workbench.module(), /*listUnproven=*/true);
  printVerdict(verdict, llvm::errs());
  return failure(verdict.faults != 0);
}
