// Tapes that grow on the heap, and the keepers of what is on them.

#ifndef BERTH_CONVERSION_TAPES_CHUNKS_H
#define BERTH_CONVERSION_TAPES_CHUNKS_H

#include "Conversion/Sequences/Routines.h"
#include "Conversion/Tapes/Steps.h"

namespace berth::tape {

llvm::ArrayRef<sequence::RoutineText> routineTexts();

class Chunks {
public:
  Chunks(mlir::ModuleOp module, const Policy &policy)
      : routines(module, policy, /*areShared=*/false, "berth.tape.",
                 routineTexts()) {}

  /// A keeper that lasts for one run of `home`, or if that is a function's
  /// first block, for one call.
  mlir::Value openKeeper(mlir::Block *home);
  /// Gives `function` a last argument, for the keeper of its caller.
  mlir::Value takeKeeper(mlir::FunctionOpInterface function);
  int64_t alignment() const { return routines.policy.alignmentIn({}); }
  /// Bytes that last as long as `keeper`, and have that alignment.
  mlir::Value keptBuffer(Writer &writer, mlir::Value keeper, mlir::Value bytes);

  /// Rewrites the ops on all tapes that `function` still has, and counts those.
  /// The pushes in `unkept` are of buffers that Place must never free.
  mlir::LogicalResult lower(mlir::FunctionOpInterface function,
                            const llvm::DenseSet<mlir::Operation *> &unkept);

  /// `type`, with a cell for each tape in it.
  static mlir::Type lowered(mlir::Type type);

private:
  mlir::Operation *call(Writer &writer, llvm::StringRef routine,
                        mlir::ValueRange arguments, mlir::Type scalar = {});
  void meetCallers(mlir::func::FuncOp function);
  void keepStored(mlir::FunctionOpInterface function);
  void rewrite(mlir::Operation *op, bool isUnkept);
  mlir::LogicalResult count(mlir::Value tape);

  sequence::Routines routines;
};

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_CHUNKS_H
