// A clone of sibling nests in the one form that staging works on: `scf.for`
// loops of step 1 around `memref.load` and `memref.store`. The clone lies just
// before the nests, and replaces them only if something is staged.
//
//   affine.for %i = 0 to 8 step 2 {       scf.execute_region {
//     affine.store %x, %a[%i + 1]           scf.for %k = %c0 to %c4 step %c1 {
//   }                                =>       %i = arith.muli %k, %c2
//                                             %j = arith.addi %i, %c1
//                                             memref.store %x, %a[%j]
//                                           }
//                                         }

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_NORMALIZEDCLONE_H
#define BERTH_TRANSFORMS_AFFINESTAGING_NORMALIZEDCLONE_H

#include "Builders/ArithWriter.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace berth::staging {

/// A clone that is not committed is erased when this object ends.
class NormalizedClone {
public:
  /// `nests` must follow each other directly.
  explicit NormalizedClone(llvm::ArrayRef<mlir::Operation *> nests);

  mlir::Block &body() { return wrapper->getRegion().front(); }
  /// Whether `op` is in the clone, or in the nests that it was made from.
  bool containsInCloneOrNests(mlir::Operation *op);

  /// Puts the clone in the place of the nests, which the caller must erase.
  /// Unless `writeCondition` gives a constant true, the clone goes in an
  /// `scf.if` whose other branch does what the nests did.
  void commit(llvm::function_ref<mlir::Value(ArithWriter &)> writeCondition);

private:
  void hoistAndSimplify();

  llvm::SmallVector<mlir::Operation *> nests;
  mlir::OwningOpRef<mlir::scf::ExecuteRegionOp> wrapper;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_NORMALIZEDCLONE_H
