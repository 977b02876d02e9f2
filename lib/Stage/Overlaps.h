// Whether the arrays of a nest share elements. The model takes each array to be
// apart from the others, with one element for each subscript. That is proven
// from where the memrefs come from, or else tested when the program runs.

#ifndef BERTH_STAGE_OVERLAPS_H
#define BERTH_STAGE_OVERLAPS_H

#include "Analysis/Program.h"
#include "Stage/Indices.h"
#include "Stage/Nest.h"

namespace berth::staging {

/// Follows memrefs of a function back through all its calls.
class Provenance {
public:
  explicit Provenance(const Program &program) : program(program) {}

  /// `written` is written to, so it is no constant.
  bool mayShare(mlir::Value written, mlir::Value other);
  bool mayBeConstant(mlir::Value memref);

private:
  bool mayShare(const FunctionModel &model, const Origin &written,
                const Origin &other);

  const Program &program;
  llvm::DenseMap<std::pair<mlir::Value, mlir::Value>, bool> sharing;
  llvm::DenseMap<mlir::Value, bool> constancy;
};

/// What is left to be tested. Its memrefs are defined before the nest.
struct Guard {
  bool isEmpty() const { return apart.empty() && injective.empty(); }
  /// An `i1` that says whether all of it holds.
  mlir::Value write(IndexWriter &out) const;

  llvm::SmallVector<std::pair<mlir::Value, mlir::Value>> apart;
  llvm::SmallVector<mlir::Value> injective;
};

/// Marks the arrays of `nest` that are tangled where no test can help.
Guard separateArrays(Nest &nest, const Ceilings &ceilings,
                     Provenance &provenance);

} // namespace berth::staging

#endif // BERTH_STAGE_OVERLAPS_H
