// An origin is a place where a buffer enters a function, such as an allocation
// site or an argument. One origin stands for all the instances that it makes.

#ifndef BERTH_ANALYSIS_ORIGIN_H
#define BERTH_ANALYSIS_ORIGIN_H

#include "Analysis/Tasks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth {

struct Origin {
  enum class Kind {
    /// A `memref.alloc`.
    Allocation,
    /// A call that returns a fresh buffer, which the caller then owns.
    Fresh,
    Argument,
    Global,
    /// An allocation by another op, such as `memref.alloca`.
    Other,
    /// A load from memory, or an op that does not say what it returns.
    Unknown,
  };

  /// Why a buffer cannot be followed.
  enum class Escape {
    /// It goes into memory, or to an op or a callee that may keep it.
    OutOfSight,
    /// A task may use it, and no wait is proven while it is in scope.
    Task,
    /// The threads of a workgroup share it.
    SharedMemory,
    /// Its address may reach C's `free`.
    Free,
  };

  Kind kind;
  /// The value as which the buffer enters. Null for a global, which any number
  /// of ops may fetch.
  mlir::Value value;
  mlir::memref::GlobalOp global = nullptr;

  /// An op beyond which the buffer cannot be followed, and why.
  mlir::Operation *escapesAt = nullptr;
  Escape escape = Escape::OutOfSight;
  /// Whether the buffer also escapes at another op, or for another reason.
  bool escapesElsewhere = false;
  /// An op that shows other code to use the buffer between the ops that name
  /// it: a task, a store to a table of views, or the end of a lifetime that the
  /// program states.
  mlir::Operation *usedUnseenAt = nullptr;
  /// An op that gives the buffer, or its address, to external code that may
  /// keep it.
  mlir::Operation *givenOutAt = nullptr;
  /// An op after which the buffer may be used without a memref, for as long as
  /// any value that refers to it is in scope.
  mlir::Operation *addressTakenAt = nullptr;
  /// A call that gives the buffer's address to an external function with the
  /// signature of C's `free`.
  mlir::Operation *mayBeFreedAt = nullptr;
  /// A call that may free the buffer.
  mlir::Operation *freedByCall = nullptr;
  /// Whether the function may return the buffer's address.
  bool addressReturned = false;
  /// The tasks that may still work on the buffer when the function returns.
  llvm::SmallVector<ReturnedSignals, 0> tasks = {};
  /// The tables that may hold the buffer, as indices into `PointsTo::tables()`.
  llvm::SmallVector<unsigned, 0> tables = {};

  /// Whether it is for this function to free the buffer or to pass it on.
  bool isOwned() const {
    return kind == Kind::Allocation || kind == Kind::Fresh;
  }
  bool isConstant() const {
    return global && mlir::memref::GlobalOp(global).getConstant();
  }
  /// Whether the buffer may be reached other than through the values that flow
  /// from the origin.
  bool isExposed() const {
    return escapesAt || addressTakenAt || usedUnseenAt || !tables.empty();
  }
  /// Returns the position of an `Argument` among the function's.
  unsigned argumentNumber() const {
    return mlir::cast<mlir::BlockArgument>(value).getArgNumber();
  }

  /// Returns the name of the buffer in printouts, as `labelOf` gives it.
  std::string label() const;
  /// Prints an indented line for each way in which the buffer is reached
  /// without a memref.
  void printExposures(llvm::raw_ostream &os) const;
};

} // namespace berth

#endif // BERTH_ANALYSIS_ORIGIN_H
