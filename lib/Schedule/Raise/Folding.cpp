#include "Schedule/Raise/Folding.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;

/// Returns whether a library need not round the result of `op` correctly.
static bool isApproximate(Operation *op) {
  return isa_and_nonnull<math::MathDialect>(op->getDialect()) &&
         isa<FloatType>(getElementTypeOrSelf(op->getResult(0))) &&
         !isa<math::AbsFOp, math::CeilOp, math::CopySignOp, math::FloorOp,
              math::FmaOp, math::RoundEvenOp, math::RoundOp, math::RsqrtOp,
              math::SqrtOp, math::TruncOp>(op);
}

/// Returns whether one constant operand may make LLVM use another formula.
static bool mayBeReformulated(Operation *op) {
  auto flagged = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags =
      flagged ? flagged.getFastMathFlagsAttr() : nullptr;
  return isa<math::PowFOp, math::FPowIOp>(op) ||
         (flags &&
          bitEnumContainsAny(flags.getValue(), arith::FastMathFlags::reassoc |
                                                   arith::FastMathFlags::arcp |
                                                   arith::FastMathFlags::afn));
}

unsigned schedule::countFoldable(Block &body,
                                 function_ref<bool(unsigned)> isConstant) {
  llvm::SmallDenseSet<Value, 8> constants;
  for (BlockArgument argument : body.getArguments())
    if (isConstant(argument.getArgNumber()))
      constants.insert(argument);
  unsigned count = 0;
  body.walk([&](Operation *op) {
    unsigned known = llvm::count_if(op->getOperands(), [&](Value operand) {
      return constants.contains(operand) || matchPattern(operand, m_Constant());
    });
    bool isKnown = known && known == op->getNumOperands();
    if (isKnown)
      constants.insert_range(op->getResults());
    count += mayBeReformulated(op) ? known : isKnown && isApproximate(op);
  });
  return count;
}
