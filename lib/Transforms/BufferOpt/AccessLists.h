// The access list of each buffer of one function: the ops that read and write
// it, in the order of points.
//
// The lists are built once from the analyses. Those are a snapshot, but a
// `BufferEditor` keeps the lists true, so that a rewrite can make any number of
// changes for the price of one analysis.
//
// Invariant: two accesses can have a byte in common only if they are in one
// list, or if the one buffer has been passed on to the other.

#ifndef BERTH_TRANSFORMS_BUFFEROPT_ACCESSLISTS_H
#define BERTH_TRANSFORMS_BUFFEROPT_ACCESSLISTS_H

#include "Analysis/AliasAnalysis.h"
#include "Analysis/Ownership.h"

#include <deque>
#include <map>
#include <set>

namespace berth::bufferopt {

/// All that one op does to one buffer.
struct BufferAccess {
  mlir::Operation *op = nullptr;
  bool reads = false;
  bool writes = false;
  /// Whether it writes every element of the buffer, and reads none.
  bool overwrites = false;
};

/// Memory that has an access list of its own.
struct TrackedBuffer {
  enum class Kind {
    /// A buffer of the function that is reached only through its owner.
    Local,
    /// An argument that overlaps no other memory.
    NoAliasArgument,
    /// All constant globals. Their list stays empty.
    Constant,
    /// Everything else, as one buffer: any two parts of it may overlap.
    Shared,
  };

  bool isLocal() const { return kind == Kind::Local; }
  /// Returns the op that makes a local buffer if it is an `Op`, or else null.
  template <typename Op>
  Op madeBy() const {
    return isLocal() ? owner.getDefiningOp<Op>() : Op();
  }
  /// Whether this is a local allocation, on the stack or not.
  bool isAllocated() const {
    return madeBy<mlir::memref::AllocOp>() || madeBy<mlir::memref::AllocaOp>();
  }
  /// Returns the block in which the owner is defined.
  mlir::Block *home() const { return mlir::Value(owner).getParentBlock(); }
  const BufferAccess &first() const {
    assert(!accesses.empty() && "the buffer is never accessed");
    return accesses.begin()->second;
  }
  const BufferAccess &last() const {
    assert(!accesses.empty() && "the buffer is never accessed");
    return accesses.rbegin()->second;
  }
  bool isWrittenIn(PointRange points) const;
  /// Adds `access` to what happens to the buffer at `point`.
  void addAccess(Point point, BufferAccess access);
  void eraseAccesses(PointRange points);
  void print(llvm::raw_ostream &os) const;

  Kind kind = Kind::Shared;
  /// The owner, as `Ownership` has it. Null for constant and shared memory.
  mlir::Value owner;
  std::map<Point, BufferAccess> accesses;
  /// The points of the accesses that write.
  std::set<Point> writes;
  /// The program's frees of a local buffer, which are not in `accesses`.
  llvm::SmallVector<mlir::Operation *, 1> frees;
  /// Its origins, with those of the buffers that it has replaced.
  OriginSet origins;
  /// Whether another value takes ownership. That counts as a read and a write.
  bool isPassedOn = false;
  bool isReturned = false;
  /// Whether the caller fills or reads it in the arena, at one fixed offset.
  bool isIo = false;
  /// The buffer whose list has taken over this one's, if any.
  TrackedBuffer *replacedBy = nullptr;
};

class AccessLists {
public:
  AccessLists(const FunctionModel &model, const BufferAliasAnalysis &aliases);

  /// Returns the buffers that `memref` may be a part of.
  llvm::SmallVector<TrackedBuffer *, 2> buffersOf(mlir::Value memref) const;
  /// Returns the buffer that `memref` is a part of; null if it may be several.
  TrackedBuffer *bufferOf(mlir::Value memref) const;
  auto locals() {
    return llvm::make_filter_range(all, [](const TrackedBuffer &buffer) {
      return buffer.isLocal() && !buffer.replacedBy;
    });
  }
  /// Returns the buffers whose lists have `op`.
  llvm::SmallVector<TrackedBuffer *, 4> buffersAt(mlir::Operation *op) const;
  const std::deque<TrackedBuffer> &buffers() const { return all; }

  /// Whether `memref` may be reached in ways that no list could keep apart.
  bool isExposed(mlir::Value memref) const {
    return exposed.intersects(pointsTo.originsOf(memref));
  }
  /// Whether `memref` is dense and has all the elements of an owner.
  bool isWhole(mlir::Value memref) const;
  /// Whether each edge into `owner` brings all of an allocation.
  bool receivesWhole(mlir::Value owner) const;
  /// Whether `memref` is part of an argument or a global.
  bool lastsWholeCall(mlir::Value memref) const;
  /// Whether control can go on from `earlier` to `later` without a back edge.
  bool leadsTo(mlir::Operation *earlier, mlir::Operation *later) const;
  /// Whether the bytes of `buffer` are surely needed at `point`, one of `op`.
  bool isNeededAt(const TrackedBuffer &buffer, mlir::Operation *op,
                  Point point) const;
  /// Whether all accesses of `buffer` lie in `block`, and none sees what an
  /// earlier run of the block has left.
  bool isConfinedTo(const TrackedBuffer &buffer, mlir::Block *block) const;

  const FunctionModel &model;
  const FlowGraph &graph;
  const PointsTo &pointsTo;
  const Ownership ownership;

  /// The points of the ops that may be barriers at which threads meet. No
  /// access is moved across one.
  std::set<Point> barriers;

private:
  void findExposed();
  bool isSoleOwner(mlir::Value owner) const;
  void track(mlir::Value owner, const BufferAliasAnalysis &aliases);
  void addOp(mlir::Operation *op);
  void addUse(mlir::OpOperand &use);
  void addAccess(mlir::Value memref, BufferAccess access);

  std::deque<TrackedBuffer> all;
  TrackedBuffer *shared = nullptr, *constant = nullptr;
  llvm::DenseMap<mlir::Value, TrackedBuffer *> byOwner;
  /// The origins whose accesses all go in the shared list.
  OriginUnion exposed{pointsTo};
};

/// Whether `use` is the source of a view that reads no memory, so that the view
/// has no access and may move freely.
bool isViewSource(mlir::OpOperand &use);

/// Whether `op` runs at most one of its regions, once.
bool isConditional(mlir::Operation *op);

} // namespace berth::bufferopt

#endif // BERTH_TRANSFORMS_BUFFEROPT_ACCESSLISTS_H
