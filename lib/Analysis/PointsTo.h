// Which buffers each memref value of one function may refer to, and which
// buffers get out of sight. The answer holds at every point: it ignores order.

#ifndef BERTH_ANALYSIS_POINTSTO_H
#define BERTH_ANALYSIS_POINTSTO_H

#include "Analysis/Addresses.h"
#include "Analysis/FlowGraph.h"
#include "Analysis/OriginSet.h"
#include "Analysis/SharedMemory.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace berth {

/// A place where a buffer enters a function.
struct Origin {
  enum class Kind {
    /// A `memref.alloc`.
    Allocation,
    /// A call that hands over a buffer of its own making.
    Handed,
    Argument,
    Global,
    /// Allocated by another op, such as `memref.alloca`.
    Other,
    /// Loaded from memory, or made by an op that does not say how.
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
  /// Null for a global, which any number of ops may fetch.
  mlir::Value value;
  mlir::memref::GlobalOp global = nullptr;
  /// An op beyond which the buffer cannot be followed.
  mlir::Operation *escapesAt = nullptr;
  Escape escape = Escape::OutOfSight;
  bool escapesElsewhere = false;
  /// An op that shows other code to use it between the ops that name it: a
  /// task, a table that holds views of it, or the end of a lifetime that the
  /// program states.
  mlir::Operation *usedUnseenAt = nullptr;
  /// An op that gives it, or its address, to external code that may keep it.
  mlir::Operation *givenOutAt = nullptr;
  /// An op after which the buffer may be used without a memref, for as long as
  /// any value that refers to it is in scope.
  mlir::Operation *addressTakenAt = nullptr;
  /// A call that gives its address to an external function with the signature
  /// of C's `free`.
  mlir::Operation *mayBeFreedAt = nullptr;
  /// A call that may free it.
  mlir::Operation *freedByCall = nullptr;
  bool addressReturned = false;
  /// The tasks that may still work on it when the function returns.
  llvm::SmallVector<ReturnedSignals, 0> tasks = {};
  /// The tables that it may be stored in, as indices into `PointsTo::tables()`.
  llvm::SmallVector<unsigned, 0> tables = {};

  /// Whether it is for this function to free the buffer or to pass it on.
  bool isOwned() const {
    return kind == Kind::Allocation || kind == Kind::Handed;
  }
  bool isConstant() const {
    return global && mlir::memref::GlobalOp(global).getConstant();
  }
  /// Whether it may be reached other than through the values that flow from it.
  bool isExposed() const {
    return escapesAt || addressTakenAt || usedUnseenAt || !tables.empty();
  }
  /// For an argument.
  unsigned argumentNumber() const {
    return mlir::cast<mlir::BlockArgument>(value).getArgNumber();
  }
};

/// Memrefs of memrefs that the function allocates, and whose every entry is
/// stored and loaded in plain sight. Those that share a value count as one.
struct Table {
  llvm::SmallVector<mlir::Value, 1> allocations;
  /// Whether one of those is carried out of its scope, as round a loop.
  bool moves = false;
  /// The values that keep it alive: its allocations or, if it moves, all that
  /// may refer to it. Each has all the entries of one allocation.
  llvm::SmallVector<mlir::Value, 1> keepers;
  /// In the order of points. Each has the entry as its first operand.
  llvm::SmallVector<mlir::Operation *> stores;
  llvm::SmallVector<mlir::Operation *> loads;
  /// Whether its entries are only views of buffers that outlast it. What is
  /// loaded from it then borrows from those.
  bool holdsViews = false;
};

/// One way in which a value comes to refer to the buffer of another.
struct Flow {
  mlir::Value from;
  /// The edge that carries it, or null if an op does.
  const Edge *edge = nullptr;
};

/// What a call does with buffers, in terms of its operands and results.
struct CallEffects {
  struct Argument {
    bool escapes = false;
    bool freed = false;
    bool addressReturned = false;
    /// For a memref of memrefs: it may change, keep or free the entries.
    bool takesEntries = false;
    /// Whether it escapes to C's `free`, or to what looks like it.
    bool reachesFree = false;
    bool mayReachFree = false;
    /// These three are as in `Origin`.
    bool givenOut = false;
    bool usedUnseen = false;
    llvm::SmallVector<ReturnedSignals, 0> tasks = {};

    bool isKeptOrFreed() const { return escapes || freed || !tasks.empty(); }
    bool operator==(const Argument &) const = default;
  };
  /// Each member is one more thing that the result may be.
  struct Result {
    bool handed = false;
    bool unknown = false;
    bool shifted = false;
    /// A buffer that the callee has given to external code.
    bool givenOut = false;
    /// A buffer on which a task of the callee may still work.
    bool inUse = false;
    llvm::SmallVector<unsigned> arguments;
    llvm::SmallVector<unsigned> earlierResults;
    llvm::SmallVector<mlir::memref::GlobalOp> globals;

    bool operator==(const Result &) const = default;
  };

  llvm::SmallVector<Argument> arguments;
  llvm::SmallVector<Result, 1> results;

  /// Adds what `other` may do, and says whether that was news.
  bool join(const CallEffects &other);
};

/// What the analysis of one function asks of its module.
struct ModuleQueries {
  mlir::SymbolTableCollection &symbols;
  SharedMemory &sharedMemory;
  CalleesOf calleesOf;
  llvm::function_ref<CallEffects(mlir::CallOpInterface)> effectsOf;
};

class PointsTo {
public:
  PointsTo(const FlowGraph &graph, const ModuleQueries &module);

  llvm::ArrayRef<Origin> origins() const { return allOrigins; }
  /// Every memref value of the function.
  llvm::ArrayRef<mlir::Value> values() const { return order; }
  /// Indices into `origins()`.
  const OriginSet &originsOf(mlir::Value value) const {
    const ValueInfo &info = infoOf(value);
    return info.crowded ? crowds[info.crowd] : info.origins;
  }
  /// A set of its own for each value that may have very many origins would take
  /// quadratic room. Such values that flow into each other form a *crowd*, and
  /// each is given the origins of all. They share the one set, address and all.
  bool isWidened(mlir::Value value) const { return infoOf(value).crowded; }
  /// The origins of all crowds.
  const OriginSet &widenedOrigins() const { return inCrowds; }
  /// Under `--io arena`, the inputs and results. The caller must know
  /// beforehand where these lie.
  const OriginSet &ioOrigins() const { return io; }
  llvm::ArrayRef<Flow> flowsInto(mlir::Value value) const {
    return infoOf(value).incoming;
  }
  llvm::ArrayRef<mlir::Value> flowsOutOf(mlir::Value value) const {
    return infoOf(value).outgoing;
  }
  /// Whether a buffer may enter the function as `value`.
  bool isSource(mlir::Value value) const { return infoOf(value).source; }
  /// Whether one that the function owns may.
  bool isOwnedSource(mlir::Value value) const { return infoOf(value).owned; }
  /// Whether the aligned pointer of `value` may differ from its buffer's, as
  /// it does after `memref.view`.
  bool hasOffsetBase(mlir::Value value) const { return infoOf(value).shifted; }
  /// Whether the op that makes `value` is what may shift it.
  bool offsetsBase(mlir::Value value) const { return infoOf(value).shifts; }
  /// The origins that enter the function as `value` itself.
  llvm::ArrayRef<unsigned> originsAt(mlir::Value value) const {
    return infoOf(value).entering;
  }

  llvm::ArrayRef<Table> tables() const { return allTables; }
  /// The table that `op` loads from or stores to, if it is one of those.
  const Table *tableAt(mlir::Operation *op) const;
  /// The waits until which transfers and tasks work on `value`.
  llvm::ArrayRef<mlir::Operation *> waitsOn(mlir::Value value) const {
    return infoOf(value).waits;
  }
  /// The operands that the function frees by itself.
  llvm::ArrayRef<mlir::OpOperand *> frees() const { return allFrees; }

  /// All that those may free.
  OriginSet freedOrigins() const;
  /// Whether it can be told, of each buffer that those free, whose it is.
  bool areFreesInSight() const;

  /// What a call in this function does.
  const CallEffects &effectsOf(mlir::CallOpInterface call) const {
    return calls.at(call);
  }
  /// Whether any of its memrefs lies in the memory of a workgroup.
  bool usesSharedMemory() const { return hasSharedMemory; }
  /// Whether the function returns at a suspension, and is resumed later.
  bool isCoroutine() const { return hasSuspension; }

  /// What a call of this function does.
  CallEffects summarize() const;

private:
  struct ValueInfo {
    OriginSet origins;
    llvm::SmallVector<Flow, 1> incoming;
    llvm::SmallVector<mlir::Value, 1> outgoing;
    llvm::SmallVector<unsigned, 1> entering;
    llvm::SmallVector<mlir::Operation *, 0> waits;
    bool source = false;
    bool shifts = false;
    bool owned = false;
    bool shifted = false;
    bool crowded = false;
    unsigned crowd = 0;
  };

  ValueInfo &infoOf(mlir::Value value) { return infos[numbers.at(value)]; }
  const ValueInfo &infoOf(mlir::Value value) const {
    return infos[numbers.at(value)];
  }

  void declare(mlir::ValueRange values);
  void addSource(mlir::Value value, Origin::Kind kind);
  void addGlobal(mlir::Value value, mlir::memref::GlobalOp global);
  void addFlow(mlir::Value from, mlir::Value to, const Edge *edge = nullptr);
  void describe(mlir::Operation *op, mlir::SymbolTableCollection &symbols);
  void describeCall(mlir::CallOpInterface call, const CallEffects &effects);
  void describeOpaque(mlir::Operation *op);
  void findTables();
  bool addAccesses(mlir::Value value, Table &table) const;
  llvm::SmallVector<mlir::Operation *>
  tasksOn(const Table &table, llvm::ArrayRef<mlir::Operation *> users) const;
  void lendEntries(Table &table, llvm::ArrayRef<mlir::Operation *> users);
  bool takesEntries(unsigned argument, const OriginSet &freed) const;
  void propagate();
  void gatherCrowds();

  /// Fills in what `Origin` says of escapes, pins and tasks.
  class EscapeFinder;
  void findEscapes(const ModuleQueries &module);

  const FlowGraph &graph;
  std::vector<Origin> allOrigins;
  std::vector<mlir::Value> order;
  /// In that order, so that a walk along the function stays in the cache.
  std::vector<ValueInfo> infos;
  llvm::DenseMap<mlir::Value, unsigned> numbers;
  std::vector<OriginSet> crowds;
  OriginSet inCrowds;
  OriginSet io;
  llvm::DenseMap<mlir::Operation *, unsigned> globalOrigins;
  llvm::DenseMap<mlir::Operation *, CallEffects> calls;
  llvm::SmallVector<mlir::OpOperand *> allFrees;
  std::vector<Table> allTables;
  llvm::DenseMap<mlir::Operation *, unsigned> tableIndices;
  bool hasSharedMemory = false;
  bool hasSuspension = false;
};

/// The origins of many values. It reads the set of a crowd only once.
class OriginUnion {
public:
  explicit OriginUnion(const PointsTo &pointsTo) : pointsTo(pointsTo) {}

  /// Says whether that added any.
  bool add(mlir::Value value) {
    const OriginSet &origins = pointsTo.originsOf(value);
    return (!pointsTo.isWidened(value) || crowds.insert(&origins).second) &&
           (all |= origins);
  }
  void set(unsigned origin) { all.set(origin); }
  bool test(unsigned origin) const { return all.test(origin); }
  bool intersects(const OriginSet &other) const {
    return all.intersects(other);
  }

private:
  const PointsTo &pointsTo;
  OriginSet all;
  llvm::SmallPtrSet<const OriginSet *, 2> crowds;
};

} // namespace berth

#endif // BERTH_ANALYSIS_POINTSTO_H
