// The verifier's reading of what ops and calls do with a memref.

#ifndef BERTH_VERIFY_USES_H
#define BERTH_VERIFY_USES_H

#include "Verify/Tasks.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace berth::verify {

/// What an op does with one memref operand.
struct Use {
  /// It needs the bytes, or may leave some of them as they were.
  bool reads = false;
  /// It writes each element of the operand.
  bool fills = false;
  bool frees = false;
  /// It may free the buffer, or keep it where we cannot follow.
  bool loses = false;
  /// It shows that external code may use the buffer until here.
  bool isKeptOutside = false;
  /// Results that refer to the same buffer.
  llvm::SmallVector<mlir::Value, 1> views;
  /// Results and region arguments that may.
  llvm::SmallVector<mlir::Value, 0> maybeViews;
  /// Values through which the buffer can be reached, though they are no views.
  llvm::SmallVector<mlir::Value, 0> addresses;
};

/// What a result of a call may be.
struct Returned {
  llvm::SmallSetVector<unsigned, 2> arguments;
  /// Other results that may be the same new buffer.
  llvm::SmallSetVector<unsigned, 2> twins;
  /// A new buffer, for the caller to free.
  bool fresh = false;
  /// One that is neither an argument nor surely the caller's.
  bool foreign = false;
  /// One that an external function only lends.
  bool lent = false;
  /// One that is marked as never to be freed.
  bool unmanaged = false;
  /// A view whose address is not its buffer's.
  bool moved = false;
};

/// Reads each function once for what a call of it does.
class Uses {
public:
  explicit Uses(mlir::ModuleOp module);

  /// The functions whose memory is Berth's to manage.
  llvm::ArrayRef<std::unique_ptr<Control>> functions() const {
    return controls;
  }

  const Tasks &tasks() const { return *allTasks; }

  /// Branches pass their operands on by `Control`; here they do nothing.
  Use of(mlir::OpOperand &operand) const;
  Returned of(mlir::OpResult result) const;

  /// All the values that may come to refer to the buffer of `start`. It
  /// does not look beyond one for which `goesOn` is false.
  llvm::SetVector<mlir::Value>
  follow(mlir::ValueRange start, const Control &control,
         llvm::function_ref<bool(mlir::Value)> goesOn = nullptr) const;

private:
  struct Summary {
    llvm::SmallSetVector<unsigned, 2> lostArguments;
    /// The arguments whose address it returns, and those for which it has an op
    /// of which `Use::isKeptOutside` holds.
    llvm::SmallSetVector<unsigned, 2> addressedArguments, keptArguments;
    llvm::SmallVector<Returned> results;
  };

  llvm::SmallVector<const Summary *> summariesOf(mlir::CallOpInterface call,
                                                 bool &external) const;
  void ofCall(mlir::OpOperand &operand, Use &use) const;
  bool isReturned(mlir::ValueRange addresses, const Control &control) const;
  bool summarize(const Control &control);

  std::vector<std::unique_ptr<Control>> controls;
  llvm::DenseMap<mlir::Operation *, Summary> summaries;
  llvm::SetVector<mlir::Operation *> indirectTargets;
  mutable mlir::SymbolTableCollection symbols;
  std::optional<Tasks> allTasks;
};

inline bool isMemRef(mlir::Value value) {
  return mlir::isa<mlir::BaseMemRefType>(value.getType());
}

/// Whether `value` is marked as an arena.
bool isArena(mlir::Value value);

/// Whether the address of `view` may differ from that of what it views.
bool movesAddress(mlir::Value view);

} // namespace berth::verify

#endif // BERTH_VERIFY_USES_H
