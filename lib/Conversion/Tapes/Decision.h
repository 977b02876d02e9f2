// What is decided for the tapes of one function, and for the buffers on them,
// as a plain value.

#ifndef BERTH_CONVERSION_TAPES_DECISION_H
#define BERTH_CONVERSION_TAPES_DECISION_H

#include "Conversion/Tapes/BufferStorage.h"
#include "Conversion/Tapes/PushedBuffers.h"

namespace berth::tape {

struct TapeStorage {
  enum class Kind {
    /// A buffer with room for `depth` values.
    Flat,
    /// Only its number of values, since none that is popped is used.
    Counted,
    /// Chunks, because its depth is not known on entry.
    Unbounded,
    /// Chunks, because it is not direct.
    PassedOn,
  };

  bool isChunked() const {
    return kind == Kind::Unbounded || kind == Kind::PassedOn;
  }

  CreateOp create;
  Kind kind;
  SizeExpr depth = {};
};

struct TapeDecision {
  void print(llvm::raw_ostream &out) const;

  mlir::FunctionOpInterface function;
  /// The analysis that owns the expressions below.
  std::unique_ptr<SizeAnalysis> sizes;
  llvm::SmallVector<TapeStorage> tapes;
  PushedBuffers pushed;
  /// The buffers of `pushed` that get slots. Those that are made only once in
  /// their scope stay as they are.
  llvm::SmallVector<std::pair<mlir::Value, TapedSlots>> slots;
  /// If not empty, why all those buffers go to a keeper instead.
  llvm::StringRef keeperReason;
};

/// One decision for each function with tapes. Changes no op.
std::vector<TapeDecision> decideTapes(mlir::ModuleOp module,
                                      const CompileOptions &options);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_DECISION_H
