#include "Target/CostModel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace berth;

constexpr double integerDivisionCycles = 4, floatDivisionCycles = 5;
constexpr double mathFunctionCycles = 10;

/// Returns whether a `math` op has an instruction on common processors.
static bool hasInstruction(Operation *op) {
  return isa<math::AbsFOp, math::AbsIOp, math::CeilOp, math::CopySignOp,
             math::CountLeadingZerosOp, math::FloorOp, math::FmaOp,
             math::RoundEvenOp, math::RsqrtOp, math::SqrtOp, math::TruncOp>(op);
}

ArithmeticCost berth::arithmeticCostOf(Operation *op) {
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      op->hasTrait<OpTrait::IsTerminator>())
    return {};
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp>(op))
    return {integerDivisionCycles};
  if (isa<arith::DivFOp, arith::RemFOp>(op))
    return {floatDivisionCycles};
  if (isa_and_nonnull<math::MathDialect>(op->getDialect()))
    return {mathFunctionCycles, hasInstruction(op) ? 0 : mathFunctionCycles};
  return {1};
}

bool berth::isCheapToRecompute(Operation *op) {
  // An op of another dialect gets one cycle, but may stand for any work.
  return isa_and_nonnull<arith::ArithDialect>(op->getDialect()) &&
         arithmeticCostOf(op).cycles <= integerDivisionCycles;
}

double berth::overheadCycles(double starts, double elements) {
  constexpr double startCycles = 30, elementCycles = 0.25;
  return starts * startCycles + elements * elementCycles;
}

double berth::shortRowFactor(int64_t length, int64_t extent) {
  constexpr int64_t unrolledIterations = 8;
  auto paddedShare = [](int64_t count) {
    return double(llvm::alignTo(count, unrolledIterations)) / double(count);
  };
  // An iteration that is only padding costs half of a real one.
  return std::max(1.0, (1 + paddedShare(length) / paddedShare(extent)) / 2);
}

double berth::transferCycles(const Target &target, const TransferVolume &volume,
                             double waitedShare) {
  constexpr double startCycles = 1, rowCycles = 0.25, waitPenalty = 0.03;
  double moving = volume.bytes / double(target.transferBytesPerCycle);
  return moving * (1 + waitPenalty * waitedShare) +
         volume.starts * startCycles + volume.rows * rowCycles;
}

double berth::mainMemoryCycles(const Target &target, double bytes) {
  return bytes * double(target.mainMemoryCyclesPerByte);
}
