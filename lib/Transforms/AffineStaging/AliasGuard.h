// The model takes the arrays of a nest to be disjoint, and the layout of each
// written one to be *injective*: no two subscripts name one element. That is
// proven from where the memrefs come from, or else tested when the nest starts:
//
//   %disjoint = %endOfA <= %beginOfB or %endOfB <= %beginOfA
//   scf.if %disjoint { the staged nest } else { the nest as it was }

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_ALIASGUARD_H
#define BERTH_TRANSFORMS_AFFINESTAGING_ALIASGUARD_H

#include "Analysis/AliasAnalysis.h"
#include "Transforms/AffineStaging/NestModel.h"
#include "Transforms/AffineStaging/SiblingNests.h"

namespace berth::staging {

/// What is left to be tested. Its memrefs are defined before the nest.
struct AliasGuard {
  bool isEmpty() const { return disjoint.empty() && injective.empty(); }
  /// Writes an `i1` that says whether all of it holds.
  mlir::Value write(ArithWriter &out) const;
  /// Prints one line for each test.
  void print(llvm::raw_ostream &out, unsigned indent) const;

  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>> disjoint;
  llvm::SmallVector<mlir::Value> injective;
};

/// The alias queries of staging.
///
/// `llvm.noalias` only promises that no element is written through one memref
/// and accessed through another. A write-back may also store old values of
/// elements that the program did not write. That cannot harm a memref which is
/// only read, but for two written ones the attribute is not enough.
class StagingAliases {
public:
  explicit StagingAliases(const Program &program)
      : withAttributes(program),
        withoutAttributes(program, /*trustsNoAliasAttr=*/false) {}

  bool mayOverlap(mlir::Value written, mlir::Value other,
                  bool isOtherWritten) const {
    return !(isOtherWritten ? withoutAttributes : withAttributes)
                .alias(written, other)
                .isNo();
  }
  bool mayBeConstant(mlir::Value memref) const {
    return withAttributes.mayBeConstant(memref);
  }

private:
  BufferAliasAnalysis withAttributes, withoutAttributes;
};

/// Returns the tests that the arrays of `model` need. Where no test can help,
/// it records in `model` that two arrays may alias, and why.
AliasGuard analyzeAliasing(NestModel &model, const SizeMaxima &maxima,
                           const StagingAliases &aliases);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_ALIASGUARD_H
