// Whether two memrefs of a function may be one buffer. To `PointsTo`, each
// argument is an origin of its own; this follows them back through all calls.

#ifndef BERTH_ANALYSIS_PROVENANCE_H
#define BERTH_ANALYSIS_PROVENANCE_H

#include "Analysis/Program.h"

namespace berth {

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

} // namespace berth

#endif // BERTH_ANALYSIS_PROVENANCE_H
