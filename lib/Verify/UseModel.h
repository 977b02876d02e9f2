// The verifier's reading of what ops and calls do with a memref.

#ifndef BERTH_VERIFY_USEMODEL_H
#define BERTH_VERIFY_USEMODEL_H

#include "Verify/TaskModel.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace berth::verify {

/// What an op does with one memref operand.
struct OperandUse {
  /// The op needs the bytes, or may leave some of them as they were.
  bool reads = false;
  /// The op writes each element of the operand.
  bool overwrites = false;
  bool frees = false;
  /// The op may free the buffer, or keep it where no trace can follow.
  bool escapes = false;
  /// The op shows that external code may use the buffer until here.
  bool isKeptOutside = false;
  /// Results that refer to the same buffer.
  llvm::SmallVector<mlir::Value, 1> views;
  /// Results and region arguments that may refer to it.
  llvm::SmallVector<mlir::Value, 0> maybeViews;
  /// Values through which the buffer can be reached, though they are no views.
  llvm::SmallVector<mlir::Value, 0> addresses;
};

/// What a result of a call may be. Each member is one more possibility.
struct ReturnedBuffer {
  /// The numbers of the arguments that it may be a view of.
  llvm::SmallSetVector<unsigned, 2> arguments;
  /// The numbers of other results that may be the same new buffer.
  llvm::SmallSetVector<unsigned, 2> sameResults;
  /// A new buffer, for the caller to free.
  bool fresh = false;
  /// A buffer that is neither an argument nor surely the caller's to free.
  bool foreign = false;
  /// A buffer that an external function only lends.
  bool lent = false;
  /// A buffer that is marked as never to be freed.
  bool unmanaged = false;
  /// A view whose base pointer is not its buffer's.
  bool offsetBase = false;
};

/// What a call of one function does with buffers.
struct CalleeSummary {
  /// The arguments that it may free, or keep where no trace can follow.
  llvm::SmallSetVector<unsigned, 2> escapingArguments;
  /// The arguments whose address it may return.
  llvm::SmallSetVector<unsigned, 2> addressedArguments;
  /// The arguments that have a use with `OperandUse::isKeptOutside`.
  llvm::SmallSetVector<unsigned, 2> keptArguments;
  llvm::SmallVector<ReturnedBuffer> results;
};

/// Says what the ops and calls of a module do with memrefs.
class UseModel {
public:
  explicit UseModel(mlir::ModuleOp module);

  /// Returns the functions whose memory is Berth's to manage.
  llvm::ArrayRef<std::unique_ptr<ControlFlow>> functions() const {
    return controls;
  }

  const TaskModel &tasks() const { return *allTasks; }

  /// Returns what its op does with `operand`. A branch does nothing:
  /// `ControlFlow` says where it passes its operands.
  OperandUse useOf(mlir::OpOperand &operand) const;
  /// Returns what a memref result of a call may be.
  ReturnedBuffer resultOf(mlir::OpResult result) const;

  /// Returns all values that may come to refer to the buffer of `start`. It
  /// does not look beyond a value for which `goesOn` is false.
  llvm::SetVector<mlir::Value>
  follow(mlir::ValueRange start, const ControlFlow &control,
         llvm::function_ref<bool(mlir::Value)> goesOn = nullptr) const;

private:
  /// Returns the summaries of what `call` may reach, with null for a callee
  /// whose body is not read. Sets `external` if that may be external code.
  llvm::SmallVector<const CalleeSummary *>
  summariesOf(mlir::CallOpInterface call, bool &external) const;
  void readCall(mlir::OpOperand &operand, OperandUse &use) const;

  std::vector<std::unique_ptr<ControlFlow>> controls;
  llvm::DenseMap<mlir::Operation *, CalleeSummary> summaries;
  llvm::SetVector<mlir::Operation *> indirectTargets;
  mutable mlir::SymbolTableCollection symbols;
  std::optional<TaskModel> allTasks;
};

/// Adds to `summary` what the body of its function shows, given the summaries
/// of its callees so far. Returns whether that added anything.
bool extendSummary(CalleeSummary &summary, const ControlFlow &control,
                   const UseModel &uses);

inline bool isMemRef(mlir::Value value) {
  return mlir::isa<mlir::BaseMemRefType>(value.getType());
}

/// Whether `value` is marked as an arena.
bool isArena(mlir::Value value);

/// Whether the base pointer of `view` may differ from that of what it views.
bool hasOffsetBase(mlir::Value view);

/// Returns the source and the result of `op` if it is a view, or else two
/// nulls. `memref.transpose` is one, though it lacks `ViewLikeOpInterface`.
std::pair<mlir::Value, mlir::Value> viewEndsOf(mlir::Operation *op);

} // namespace berth::verify

#endif // BERTH_VERIFY_USEMODEL_H
