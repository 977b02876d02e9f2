// Ties an allocation to the room that is reserved for it. The verifier goes by
// what this writes.
//
//                                   %fits = arith.cmpi sle, %n, %c100
//   %a = memref.alloc(%n)     =>    cf.assert %fits, "..." {berth.check}
//                                   %a = memref.alloc(%n)

#ifndef BERTH_PLACEMENT_REWRITE_RESERVATIONWRITER_H
#define BERTH_PLACEMENT_REWRITE_RESERVATIONWRITER_H

#include "Analysis/Sizes/SizeMaterializer.h"
#include "Placement/Analyse/Reservations.h"

namespace berth {

/// Writes the size expressions of one function, and the checks against them.
class ReservationWriter : public SizeMaterializer {
public:
  using SizeMaterializer::SizeMaterializer;

  /// Has `alloc` use the sizes that are computed on entry, and check each size
  /// that would pass its bound if the analysis or the user were wrong.
  void checkSizes(mlir::memref::AllocOp alloc, const Reservation &reservation);

private:
  /// The checks so far, each as its block, its size and its bound.
  llvm::DenseSet<std::tuple<mlir::Block *, mlir::Value, SizeExpr>> checked;
};

/// Writes an assertion of Berth's that `a` and `b` satisfy `predicate`.
void writeCheck(mlir::OpBuilder &builder, mlir::Location location,
                mlir::arith::CmpIPredicate predicate, mlir::Value a,
                mlir::Value b, const llvm::Twine &message);

} // namespace berth

#endif // BERTH_PLACEMENT_REWRITE_RESERVATIONWRITER_H
