// Which ops read and write each buffer of one function, in the order of points.
//
// It is drawn from the model once. The model is a snapshot, but the ledger is
// kept true through an `Editor`, so that a rewrite can make any number of
// changes for the price of one analysis.
//
// Invariant: two accesses can have a byte in common only if they are entered
// under the same buffer, or if the one buffer has been passed on to the other.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_LEDGER_H
#define BERTH_TRANSFORMS_BUFFEROPT_LEDGER_H

#include "Analysis/Ownership.h"
#include "Analysis/Program.h"
#include "berth/Options.h"

#include <deque>
#include <map>
#include <set>

namespace berth::buffers {

/// All that one op does to one buffer.
struct Entry {
  mlir::Operation *op = nullptr;
  bool reads = false;
  bool writes = false;
  /// Writes every element of the buffer, and reads none.
  bool overwrites = false;
};

struct Buffer {
  enum class Kind {
    /// The function's own, and reached only through its holder.
    Local,
    /// An argument that every caller keeps apart from all other memory.
    Lent,
    /// All constant globals.
    Constant,
    /// Everything else, as one buffer: any two parts of it may overlap.
    Shared,
  };

  bool isLocal() const { return kind == Kind::Local; }
  /// The op that makes a local buffer, if it is an `Op`.
  template <typename Op>
  Op madeBy() const {
    return isLocal() ? holder.getDefiningOp<Op>() : Op();
  }
  /// Whether it is a local allocation, on the stack or not.
  bool isAllocated() const {
    return madeBy<mlir::memref::AllocOp>() || madeBy<mlir::memref::AllocaOp>();
  }
  mlir::Block *home() const { return mlir::Value(holder).getParentBlock(); }
  const Entry &first() const { return entries.begin()->second; }
  const Entry &last() const { return entries.rbegin()->second; }
  bool isWrittenIn(PointRange points) const;
  void enter(Point point, Entry entry);

  Kind kind = Kind::Shared;
  mlir::Value holder;
  std::map<Point, Entry> entries;
  std::set<Point> writes;
  llvm::SmallVector<mlir::Operation *, 1> frees;
  /// The origins that it may have, all those merged into it included.
  OriginSet origins;
  /// Whether another holder takes it over. That counts as a read and a write.
  bool isPassedOn = false;
  bool isReturned = false;
  /// Whether the caller fills or reads it in the arena, at one fixed offset.
  bool isIo = false;
  Buffer *mergedInto = nullptr;
};

/// What a call does to memory. The defaults are right for any callee.
struct Callee {
  struct Argument {
    bool reads = true;
    bool writes = true;
    bool takesAnyAddress = false;
  };

  llvm::SmallVector<Argument> arguments;
  /// For each result, the allocation that it is all of, if there is one.
  llvm::SmallVector<mlir::memref::AllocOp, 1> results;
  /// These two leave aside the arguments.
  bool readsShared = true;
  bool writesShared = true;
  /// Whether it may run one of `Ledger::barriers`.
  bool hasBarrier = true;
  bool allocates = true;
  bool hasHeapTemporaries = true;
};

/// What is known of a function from the others.
struct Surroundings {
  llvm::DenseMap<mlir::Operation *, const Callee *> calleeAt;
  llvm::DenseSet<mlir::Value> lentArguments;
};

class Ledger {
public:
  Ledger(const FunctionModel &model, const Surroundings &surroundings,
         const CompileOptions &options);

  /// The buffers that `memref` may be a part of.
  llvm::SmallVector<Buffer *, 2> buffersOf(mlir::Value memref) const;
  /// Null if it may be any of several.
  Buffer *bufferOf(mlir::Value memref) const;
  auto locals() {
    return llvm::make_filter_range(all, [](const Buffer &buffer) {
      return buffer.isLocal() && !buffer.mergedInto;
    });
  }
  /// The buffers under which `op` was entered.
  llvm::SmallVector<Buffer *, 4> buffersAt(mlir::Operation *op) const;
  /// Null unless `op` calls a function of the module that has been summed up.
  const Callee *calleeAt(mlir::Operation *op) const {
    return surroundings.calleeAt.lookup(op);
  }

  /// Whether `memref` is dense and has all the elements of a holder.
  bool isWhole(mlir::Value memref) const;
  /// Whether `memref` is there for the whole call: an argument or a global.
  bool isGiven(mlir::Value memref) const;
  /// Whether control can go on from `earlier` to `later` without a back edge.
  bool leadsTo(mlir::Operation *earlier, mlir::Operation *later) const;
  /// Whether the bytes of `buffer` are still needed at `point`, one of `op`.
  bool isNeededAt(const Buffer &buffer, mlir::Operation *op, Point point) const;

  const FunctionModel &model;
  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const CompileOptions &options;
  const Ownership ownership;

  /// The origins that may be read or written, and those that are not private.
  OriginUnion read{pointsTo}, written{pointsTo}, exposed{pointsTo};
  /// Whether an op may touch memory that it is not given as a memref.
  bool readsUnnamed = false, writesUnnamed = false;
  /// The points of the ops of unknown effects. Each may be a barrier at which
  /// threads meet, so no access is moved across it.
  std::set<Point> barriers;

private:
  void findExposed();
  bool isSoleHolder(mlir::Value holder) const;
  void open(mlir::Value holder);
  void record(mlir::Operation *op);
  void record(mlir::OpOperand &use, Entry entry);
  void recordUnnamed(mlir::Operation *op, bool reads, bool writes);

  const Surroundings &surroundings;
  std::deque<Buffer> all;
  Buffer *shared = nullptr, *constant = nullptr;
  llvm::DenseMap<mlir::Value, Buffer *> byHolder;
};

/// Whether `use` is what its op makes a view of, leaving the bytes alone.
bool isViewed(mlir::OpOperand &use);

/// Whether `op` runs at most one of its regions, once.
bool isBranch(mlir::Operation *op);

} // namespace berth::buffers

#endif // BERTH_TRANSFORMS_BUFFEROPT_LEDGER_H
