// All that is decided about one function before any of it is rewritten.

#ifndef BERTH_PLACEMENT_DECISION_H
#define BERTH_PLACEMENT_DECISION_H

#include "Analysis/Lifetimes.h"
#include "Analysis/Program.h"
#include "Placement/Extents.h"
#include "Placement/Place.h"
#include "llvm/ADT/MapVector.h"

namespace berth {

/// What becomes of the buffers of one origin.
struct Fate {
  enum class Kind {
    /// The function does not own them.
    Borrowed,
    Arena,
    /// On the heap, and freed by us.
    Heap,
    /// On the heap, with whatever frees the program has for them.
    Unmanaged,
  };

  Kind kind = Kind::Borrowed;
  std::string reason;
  /// The op that the reason speaks of, if not the allocation.
  mlir::Operation *cause = nullptr;
  /// What would get it off the heap, if it is there against our will.
  std::string wayOut = {};
  /// Of an unmanaged buffer: whether `cause` is a task that is its last user,
  /// and is to free it.
  bool isHandedOver = false;

  bool isManaged() const { return kind == Kind::Arena || kind == Kind::Heap; }
};

OriginSet originsOnHeap(llvm::ArrayRef<Fate> fates);

/// A place in the code at which holders die.
struct Site {
  enum class Kind { BlockStart, After, Before, Edge };

  Kind kind = Kind::After;
  mlir::Block *block = nullptr;
  mlir::Operation *op = nullptr;
  /// Which successor of `op`, for an edge.
  unsigned successor = 0;
};

/// Frees the buffer of `holder`, unless at run time it is that of a rival.
struct Release {
  mlir::Value holder;
  llvm::SmallSetVector<mlir::Value, 1> rivals;
  llvm::SmallVector<mlir::memref::GlobalOp, 0> rivalGlobals;
  /// Each entry of these is a rival.
  llvm::SmallMapVector<mlir::Value, const Table *, 1> rivalTables;
  /// Whether a flag has to say that the buffer is ours to free at all.
  bool flagged = false;
  /// Whether views have moved addresses, so that those of the blocks themselves
  /// have to be carried along.
  bool shifted = false;
};

struct SiteReleases {
  Site site;
  llvm::SmallVector<Release, 1> releases;
};

/// A result whose bytes other buffers, its guests, may have while it is not
/// live.
struct Host {
  unsigned result = 0;
  /// The buffer that the caller provides; null if the function allocates it.
  mlir::BlockArgument argument;
  /// In that case, the origins that may be returned as it. They take turns.
  OriginSet origins;
  mlir::Attribute memorySpace;
  int64_t bytes = 0;
  int64_t alignment = 1;
  PointSet lifetime;
};

struct Decision {
  /// One for each origin.
  std::vector<Fate> fates;
  /// The program's own deallocations that ours replace.
  llvm::SetVector<mlir::Operation *> replacedFrees;
  /// The holders that need a flag.
  llvm::DenseSet<mlir::Value> flagged;
  std::vector<SiteReleases> releases;
  FunctionPlan plan;
  /// The value that makes each of `plan.buffers`.
  std::vector<mlir::Value> buffers;
  /// Formulas for the offsets of those, and for the sizes of `plan.arenas`,
  /// where the arena is symbolic.
  std::vector<mlir::Value> offsets, arenaSizes;
  /// Those that have guests.
  std::vector<Host> hosts;
};

/// What is known of one function.
struct Facts {
  Facts(const FunctionModel &model, const CompileOptions &options,
        llvm::ArrayRef<Bound> bounds, const LimitsOfCalls &calls,
        mlir::SymbolTableCollection &symbols);

  /// The allocation of an origin that we manage and whose extent is known.
  mlir::memref::AllocOp placeable(unsigned origin,
                                  const Decision &decision) const;
  /// What an allocation needs once it is in an arena.
  int64_t alignmentOf(mlir::memref::AllocOp alloc) const;
  Provider providerIn(mlir::Attribute space) const;

  const FunctionModel &model;
  const CompileOptions &options;
  mlir::SymbolTableCollection &symbols;
  const FlowGraph &graph;
  const PointsTo &pointsTo;
  Ownership ownership;
  Lifetimes lifetimes;
  mlir::DataLayout layout;
  Extents extents;
  bool usesArena;
  /// Whether its callers give it its memory: we know them all, and it is not
  /// among them.
  bool isInner;
};

/// Fills in `fates`, `replacedFrees`, `flagged` and `releases`.
void decideFates(const Facts &facts, Decision &decision);

/// Gives each buffer that only escapes to a task, and that nothing else uses
/// from then on, to that task.
void handOverToTasks(const Facts &facts, Decision &decision);

/// Where a holder that is live in `stretch` dies, if it does. None if nothing
/// can be written after its last use.
std::optional<llvm::SmallVector<Site, 1>>
deathsOf(mlir::Value holder, const LiveSegment &stretch, const Facts &facts);

/// Finds where the heap buffers are freed. Where one cannot be, its fate
/// becomes `Unmanaged` and the answer is none.
std::optional<std::vector<SiteReleases>> findReleases(const Facts &facts,
                                                      Decision &decision);

/// The results that could take guests, largest first.
std::vector<Host> findHosts(const Facts &facts, const Decision &decision);

/// Whether the types and the alignment let `buffer` lie in `host`.
bool admits(const Host &host, mlir::Value buffer, const Facts &facts);

/// Fills in the rest, with an offset for each buffer in an arena.
mlir::LogicalResult layOut(Facts &facts, Decision &decision);

mlir::LogicalResult rewrite(Facts &facts, const Decision &decision);

/// Sets `builder` to write at `site`, which may need a new block.
void moveTo(mlir::OpBuilder &builder, const Site &site);

/// Provides an arena as its plan says. `size` is null unless it is symbolic.
mlir::FailureOr<mlir::Value>
writeArena(Facts &facts, const PlannedArena &planned, mlir::Value size);

/// Provides the memory of a host: its argument, or bytes allocated on entry.
mlir::Value writeHost(Facts &facts, const Host &host);

/// The aligned pointer of `memref`, marked as one that is only compared.
mlir::Value writeAddress(mlir::OpBuilder &builder, mlir::Value memref);

/// Writes a loop over the entries of `table`, which carries values along.
using EntryVisitor = llvm::function_ref<llvm::SmallVector<mlir::Value>(
    mlir::OpBuilder &, mlir::ValueRange indices, mlir::ValueRange carried)>;
llvm::SmallVector<mlir::Value> forEachEntry(mlir::OpBuilder &builder,
                                            mlir::Value table,
                                            mlir::ValueRange initial,
                                            EntryVisitor visit);

/// Gives each call of the function one more operand.
void addToCalls(
    const FunctionModel &model,
    llvm::function_ref<mlir::Value(mlir::OpBuilder &, mlir::Operation *call)>
        make);

} // namespace berth

#endif // BERTH_PLACEMENT_DECISION_H
