// The points-to analysis of one function: the origins that each memref value
// may refer to, and the buffers that escape. It ignores the order of ops, so
// each answer holds at every point.
//
// It is built in three steps: flows between values, carried to a fixed point
// (PointsTo.cpp); flows through memref tables (MemRefTables.cpp); and escapes
// (Escapes.cpp).

#ifndef BERTH_ANALYSIS_POINTSTO_H
#define BERTH_ANALYSIS_POINTSTO_H

#include "Analysis/Addresses.h"
#include "Analysis/CallSummary.h"
#include "Analysis/FlowGraph.h"
#include "Analysis/MemRefTables.h"
#include "Analysis/Origin.h"
#include "Analysis/OriginSet.h"
#include "Analysis/SharedMemory.h"

namespace berth {

/// One way in which a value comes to refer to the buffer of another.
struct Flow {
  mlir::Value from;
  /// The edge that carries the buffer, or null if an op does.
  const Edge *edge = nullptr;
};

/// What the analysis of one function asks of its module.
struct ModuleQueries {
  mlir::SymbolTableCollection &symbols;
  SharedMemory &sharedMemory;
  CalleesOf calleesOf;
  llvm::function_ref<CallSummary(mlir::CallOpInterface)> summaryOf;
};

class PointsTo {
public:
  PointsTo(const FlowGraph &graph, const ModuleQueries &module);

  const FlowGraph &flowGraph() const { return graph; }
  llvm::ArrayRef<Origin> origins() const { return allOrigins; }
  /// Returns every memref value of the function.
  llvm::ArrayRef<mlir::Value> values() const { return allValues; }
  /// Whether `value` is one of those, and not a value that was made later.
  bool contains(mlir::Value value) const { return numbers.contains(value); }

  /// Returns the points-to set of `value`, as indices into `origins()`.
  const OriginSet &originsOf(mlir::Value value) const {
    const ValueInfo &info = infoOf(value);
    return info.isWidened ? widenedSets[info.widenedSet] : info.origins;
  }
  /// Whether `value` has a *widened* set. A set of its own for each value with
  /// very many origins would take quadratic room, so such values that flow into
  /// each other share one set object, with the origins of them all.
  bool isWidened(mlir::Value value) const { return infoOf(value).isWidened; }
  /// Returns the union of the widened sets.
  const OriginSet &widenedOrigins() const { return allWidened; }
  /// Returns the inputs and results under `--io arena`, whose offsets the
  /// caller must know beforehand.
  const OriginSet &ioOrigins() const { return io; }

  llvm::ArrayRef<Flow> flowsInto(mlir::Value value) const {
    return infoOf(value).incoming;
  }
  llvm::ArrayRef<mlir::Value> flowsOutOf(mlir::Value value) const {
    return infoOf(value).outgoing;
  }
  /// Whether a buffer may enter the function, or leave a table, as `value`.
  bool isSource(mlir::Value value) const { return infoOf(value).isSource; }
  /// Whether a buffer that the function owns may do so.
  bool isOwnedSource(mlir::Value value) const {
    return infoOf(value).isOwnedSource;
  }
  /// Returns the origins that enter the function as `value` itself.
  llvm::ArrayRef<unsigned> originsAt(mlir::Value value) const {
    return infoOf(value).entering;
  }
  /// Whether the aligned pointer of `value` may differ from its buffer's, as it
  /// does after `memref.view`.
  bool hasOffsetBase(mlir::Value value) const {
    return infoOf(value).hasOffsetBase;
  }
  /// Whether the op that defines `value` may be what offsets that pointer.
  bool offsetsBase(mlir::Value value) const {
    return infoOf(value).offsetsBase;
  }

  llvm::ArrayRef<MemRefTable> tables() const { return allTables; }
  /// Returns the one of `tables()` that `op` loads from or stores to, or null.
  const MemRefTable *tableAt(mlir::Operation *op) const;
  /// Returns the ops until which transfers and tasks work on `value`.
  llvm::ArrayRef<mlir::Operation *> waitsOn(mlir::Value value) const {
    return infoOf(value).waits;
  }

  /// Returns the operands that the function frees by itself.
  llvm::ArrayRef<mlir::OpOperand *> frees() const { return allFrees; }
  /// Returns the origins that `frees()` may free.
  OriginSet freedOrigins() const;
  /// Whether it can be told, of each buffer that `frees()` free, whose it is.
  bool areFreesInSight() const;

  /// Returns the summary of a call in this function, over all its callees.
  const CallSummary &summaryOf(mlir::CallOpInterface call) const {
    return calls.at(call);
  }
  /// Whether any of the function's memrefs lies in the memory of a workgroup.
  bool usesSharedMemory() const { return hasSharedMemory; }
  /// Whether the function returns at a suspension, and is resumed later.
  bool isCoroutine() const { return hasSuspension; }

  /// Prints each origin with its escapes, then the set of each other value.
  void print(llvm::raw_ostream &os) const;

private:
  class TableFinder;
  class EscapeFinder;

  struct ValueInfo {
    OriginSet origins;
    llvm::SmallVector<Flow, 1> incoming;
    llvm::SmallVector<mlir::Value, 1> outgoing;
    llvm::SmallVector<unsigned, 1> entering;
    llvm::SmallVector<mlir::Operation *, 0> waits;
    bool isSource = false;
    bool isOwnedSource = false;
    bool offsetsBase = false;
    bool hasOffsetBase = false;
    bool isWidened = false;
    /// An index into `widenedSets`.
    unsigned widenedSet = 0;
  };

  ValueInfo &infoOf(mlir::Value value) { return infos[numbers.at(value)]; }
  const ValueInfo &infoOf(mlir::Value value) const {
    return infos[numbers.at(value)];
  }

  void numberValues();
  void addSource(mlir::Value value, Origin::Kind kind);
  void addGlobal(mlir::Value value, mlir::memref::GlobalOp global);
  void addFlow(mlir::Value from, mlir::Value to, const Edge *edge = nullptr);
  void addFlowsOf(mlir::Operation *op, mlir::SymbolTableCollection &symbols);
  void addCallFlows(mlir::CallOpInterface call, const CallSummary &summary);
  void addUnknownFlows(mlir::Operation *op);
  void propagate();
  void gatherWidenedSets();
  void findTables();
  void findEscapes(const ModuleQueries &module);

  const FlowGraph &graph;
  std::vector<Origin> allOrigins;
  std::vector<mlir::Value> allValues;
  /// In the order of `allValues`, so that a pass over the function stays in the
  /// cache.
  std::vector<ValueInfo> infos;
  llvm::DenseMap<mlir::Value, unsigned> numbers;
  std::vector<OriginSet> widenedSets;
  OriginSet allWidened;
  OriginSet io;
  llvm::DenseMap<mlir::Operation *, unsigned> globalOrigins;
  llvm::DenseMap<mlir::Operation *, CallSummary> calls;
  llvm::SmallVector<mlir::OpOperand *> allFrees;
  std::vector<MemRefTable> allTables;
  llvm::DenseMap<mlir::Operation *, unsigned> tableIndices;
  bool hasSharedMemory = false;
  bool hasSuspension = false;
};

/// The union of the points-to sets of many values. It reads each widened set
/// only once.
class OriginUnion {
public:
  explicit OriginUnion(const PointsTo &pointsTo) : pointsTo(pointsTo) {}

  /// Adds the origins of `value`. Returns whether any was new.
  bool add(mlir::Value value) {
    const OriginSet &origins = pointsTo.originsOf(value);
    if (pointsTo.isWidened(value) && !widenedSets.insert(&origins).second)
      return false;
    return all |= origins;
  }
  void set(unsigned origin) { all.set(origin); }
  bool test(unsigned origin) const { return all.test(origin); }
  bool intersects(const OriginSet &other) const {
    return all.intersects(other);
  }
  const OriginSet &origins() const { return all; }

private:
  const PointsTo &pointsTo;
  OriginSet all;
  llvm::SmallPtrSet<const OriginSet *, 2> widenedSets;
};

} // namespace berth

#endif // BERTH_ANALYSIS_POINTSTO_H
