#include "Target/Kernel.h"

#include "llvm/Support/Format.h"

using namespace mlir;
using namespace berth;

/// The cost of entering an innermost loop.
constexpr double loopEntryCycles = 6;
/// So many additions at the end of one sum overlap with those of the next.
constexpr double overlappedTerms = 16;
/// A vector of every second element takes two loads and a shuffle.
constexpr double interleavedInstructions = 3;
constexpr int64_t cacheLineBytes = 64;
constexpr double l1MissCycles = 2, l2MissCycles = 10;

namespace {
/// Prices each choice of the innermost loop, for one op and one tile shape.
class KernelPricer {
public:
  KernelPricer(const KernelSpec &spec, ArrayRef<int64_t> tileShape,
               const Target &target)
      : spec(spec), tileShape(tileShape), target(target) {
    for (const KernelOperand &operand : spec.operands) {
      lanes = std::min(lanes, target.lanesOf(operand.element));
      sumsFloats |= operand.isOutput && !operand.element.isIntOrIndex();
    }
  }

  int64_t tripsOf(unsigned loop) const {
    return ShapedType::isDynamic(tileShape[loop]) ? assumedExtent
                                                  : tileShape[loop];
  }

  /// Returns whether LLVM needs no gather or scatter for `loop`. It makes
  /// slower code of those than of scalar loads.
  bool isContiguous(unsigned loop) const {
    return llvm::all_of(spec.operands, [&](const KernelOperand &operand) {
      return operand.strides[loop] >= 0 && operand.strides[loop] <= 2;
    });
  }

  KernelChoice withInnermost(unsigned loop) const {
    KernelChoice choice;
    choice.innermostLoop = loop;
    choice.obstacle = obstacleTo(loop);
    bool isVector = choice.obstacle == KernelChoice::Obstacle::None;
    choice.lanes = isVector ? std::min(lanes, tripsOf(loop)) : 1;
    choice.cyclesPerIteration =
        (isVector ? vectorCycles(loop) : scalarCycles(loop)) +
        spec.arithmetic.callCycles;
    return choice;
  }

private:
  KernelChoice::Obstacle obstacleTo(unsigned loop) const {
    using enum KernelChoice::Obstacle;
    if (lanes == 1)
      return NoVectors;
    if (spec.hasEffects)
      return Effects;
    if (spec.sequentialLoops.test(loop) && sumsFloats)
      return FloatSum;
    return isContiguous(loop) ? None : Stride;
  }

  /// Returns the instructions of one step of `loop`. An operand that does not
  /// move stays in a register.
  double instructionsAlong(unsigned loop, bool isVector) const {
    double count = spec.arithmetic.cycles - spec.arithmetic.callCycles;
    for (const KernelOperand &operand : spec.operands) {
      int64_t stride = operand.strides[loop];
      double access = isVector && stride == 2 ? interleavedInstructions : 1;
      if (stride)
        count += operand.isOutput ? 2 * access : access;
    }
    return count;
  }

  double vectorCycles(unsigned loop) const {
    int64_t trips = tripsOf(loop);
    auto steps = double(llvm::divideCeil(trips, lanes));
    auto vectorsPerCycle = double(llvm::divideCeil(target.issueWidth, 2));
    double stepCycles =
        instructionsAlong(loop, /*isVector=*/true) / vectorsPerCycle;
    return (loopEntryCycles + steps * stepCycles) / double(trips);
  }

  double scalarCycles(unsigned loop) const {
    double cycles = std::max(1.0, instructionsAlong(loop, /*isVector=*/false) /
                                      double(target.issueWidth)) +
                    missCycles(loop);
    if (!spec.sequentialLoops.test(loop))
      return cycles + loopEntryCycles / double(tripsOf(loop));
    // The loops of a sum are long, or else unrolled, so entering them is free.
    if (!sumsFloats)
      return cycles;
    double terms = 1;
    for (unsigned sequential : spec.sequentialLoops.set_bits())
      terms *= double(tripsOf(sequential));
    double waitedShare = 1 / (1 + overlappedTerms / terms);
    return std::max(cycles, double(target.floatLatency) * waitedShare);
  }

  /// Returns the cost of the operands that take a new cache line in each step
  /// of `loop`, if the lines of one run do not stay in the cache for the next.
  double missCycles(unsigned loop) const {
    int64_t trips = tripsOf(loop);
    if (!target.l1Bytes || trips <= target.l1Bytes / cacheLineBytes)
      return 0;
    bool fitsL2 = trips <= target.l2Bytes / cacheLineBytes;
    double cycles = 0;
    for (const KernelOperand &operand : spec.operands) {
      int64_t stride = operand.strides[loop];
      int64_t bits = operand.element.isIntOrFloat()
                         ? std::max(operand.element.getIntOrFloatBitWidth(), 8u)
                         : IndexType::kInternalStorageBitWidth;
      if (stride < 0 || stride >= cacheLineBytes * 8 / bits)
        cycles += fitsL2 ? l1MissCycles : l2MissCycles;
    }
    return cycles;
  }

  const KernelSpec &spec;
  ArrayRef<int64_t> tileShape;
  const Target &target;
  /// The lanes of the operand that has the fewest.
  int64_t lanes = std::max<int64_t>(1, target.vectorBytes);
  /// Whether the order of the terms matters to an output.
  bool sumsFloats = false;
};
} // namespace

KernelChoice berth::selectKernel(const KernelSpec &spec,
                                 ArrayRef<int64_t> tileShape,
                                 const Target &target) {
  assert(spec.sequentialLoops.size() == tileShape.size() &&
         "the tile must have one trip count for each loop");
  KernelPricer pricer(spec, tileShape, target);
  std::optional<unsigned> asWritten;
  for (unsigned loop : llvm::seq<unsigned>(tileShape.size()))
    if (pricer.tripsOf(loop) > 1)
      asWritten = loop;
  if (!asWritten) {
    KernelChoice single;
    single.obstacle = KernelChoice::Obstacle::NoLoop;
    single.cyclesPerIteration = spec.arithmetic.cycles;
    return single;
  }

  KernelChoice best = pricer.withInnermost(*asWritten);
  if (spec.hasEffects)
    return best;
  for (unsigned loop : llvm::seq(*asWritten)) {
    if (spec.sequentialLoops.test(loop) || pricer.tripsOf(loop) <= 1 ||
        !pricer.isContiguous(loop))
      continue;
    KernelChoice other = pricer.withInnermost(loop);
    other.isInterchanged = true;
    if (other.cyclesPerIteration < best.cyclesPerIteration)
      best = other;
  }
  return best;
}

SmallVector<unsigned> KernelChoice::loopOrder(const KernelSpec &spec) const {
  auto loops = llvm::seq<unsigned>(spec.sequentialLoops.size());
  if (!isInterchanged)
    return llvm::to_vector(loops);
  SmallVector<unsigned> order;
  for (unsigned loop : loops)
    if (!spec.sequentialLoops.test(loop) && loop != innermostLoop)
      order.push_back(loop);
  llvm::append_range(order, spec.sequentialLoops.set_bits());
  order.push_back(*innermostLoop);
  return order;
}

static StringRef describeObstacle(KernelChoice::Obstacle obstacle) {
  switch (obstacle) {
  case KernelChoice::Obstacle::None:
    return "";
  case KernelChoice::Obstacle::NoLoop:
    return "one iteration";
  case KernelChoice::Obstacle::NoVectors:
    return "no vectors of this type";
  case KernelChoice::Obstacle::Effects:
    return "the body loads or asserts";
  case KernelChoice::Obstacle::Stride:
    return "an operand is strided";
  case KernelChoice::Obstacle::FloatSum:
    return "a sum of floats keeps its order";
  }
  llvm_unreachable("no other obstacle");
}

void KernelChoice::print(raw_ostream &os) const {
  if (innermostLoop)
    os << "d" << *innermostLoop << (isInterchanged ? " moved" : "")
       << " innermost, ";
  if (obstacle == Obstacle::None)
    os << lanes << " lanes";
  else
    os << "scalar (" << describeObstacle(obstacle) << ")";
  os << llvm::format(", %.2f cycles an iteration", cyclesPerIteration);
}
