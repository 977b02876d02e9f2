// Chooses how one linalg op runs on a target, and estimates its time. The tile
// search asks this for each tile shape that it weighs, and the pass that orders
// loops asks it for the ops that result, so both see the same kernel.
//
// A kernel is a plain loop nest whose innermost loop LLVM vectorizes. A sum of
// floats cannot be vectorized along itself without changing its bits, so a
// parallel loop goes innermost, where many sums advance together. The other
// loops keep their relative order, and so each sum keeps its own.

#ifndef BERTH_TARGET_KERNEL_H
#define BERTH_TARGET_KERNEL_H

#include "Target/CostModel.h"
#include "llvm/ADT/SmallBitVector.h"

namespace berth {

/// An operand that is in memory.
struct KernelOperand {
  mlir::Type element;
  /// For each loop, the elements by which one iteration moves in the operand;
  /// `ShapedType::kDynamic` if that is not static.
  llvm::SmallVector<int64_t, 7> strides;
  bool isOutput = false;
};

/// What the choice of a kernel needs to know of an op, apart from its shape.
struct KernelSpec {
  llvm::SmallVector<KernelOperand, 4> operands;
  /// The loops whose iterations must run in order, such as those of a sum.
  llvm::SmallBitVector sequentialLoops;
  /// The arithmetic of one iteration.
  ArithmeticCost arithmetic;
  /// Whether the body loads or asserts, which rules out any other loop order.
  bool hasEffects = false;
};

struct KernelChoice {
  /// Why the innermost loop does not vectorize.
  enum class Obstacle { None, NoLoop, NoVectors, Effects, Stride, FloatSum };

  /// Returns the loops, from the outermost.
  llvm::SmallVector<unsigned> loopOrder(const KernelSpec &spec) const;
  void print(llvm::raw_ostream &os) const;

  /// The innermost loop of more than one iteration, if there is one.
  std::optional<unsigned> innermostLoop;
  /// Whether the op as written has another innermost loop.
  bool isInterchanged = false;
  /// The iterations that run at once; 1 for scalar code.
  int64_t lanes = 1;
  Obstacle obstacle = Obstacle::None;
  /// The mean over all iterations, without `overheadCycles`.
  double cyclesPerIteration = 0;
};

/// Returns the fastest kernel for a tile with these trip counts, of which any
/// may be `ShapedType::kDynamic`.
KernelChoice selectKernel(const KernelSpec &spec,
                          llvm::ArrayRef<int64_t> tileShape,
                          const Target &target);

} // namespace berth

#endif // BERTH_TARGET_KERNEL_H
