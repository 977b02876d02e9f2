// Computes a cheap value again in the reverse loop, and drops its tape. The
// value may be made from the induction variable, from what the loop does not
// change, and from other taped values.
//
//   scf.for %i ... {                    scf.for %i ... {
//     %y = arith.mulf %x, %x              %y = arith.mulf %x, %x
//     berth.tape.push %xs, %x             berth.tape.push %xs, %x
//     berth.tape.push %ys, %y     =>    }
//   }                                   scf.for %j ... {
//   scf.for %j ... {                      %x = berth.tape.pop %xs
//     %y = berth.tape.pop %ys             %y = arith.mulf %x, %x

#ifndef BERTH_CONVERSION_TAPES_REMATERIALIZE_H
#define BERTH_CONVERSION_TAPES_REMATERIALIZE_H

#include "Conversion/Tapes/Sweeps.h"

namespace berth::tape {

/// What becomes of the values that each iteration of a sweep tapes once.
struct SweepRematerialization {
  struct TapedValue {
    PushOp push;
    PopOp pop;
    /// The ops that make the value, each after its operands. Without these, the
    /// value stays on its tape.
    std::optional<llvm::SmallVector<mlir::Operation *>> slice = {};
  };

  void print(llvm::raw_ostream &out) const;

  mlir::scf::ForOp forward, reverse;
  /// Each value comes after those that it is made of.
  llvm::SmallVector<TapedValue, 2> values;
};

/// The sweeps of `function`, each with only the tapes that no other one has.
llvm::SmallVector<Sweep> findDisjointSweeps(mlir::FunctionOpInterface function);

SweepRematerialization decideRematerialization(const Sweep &sweep);
void rematerialize(const SweepRematerialization &decision);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_REMATERIALIZE_H
