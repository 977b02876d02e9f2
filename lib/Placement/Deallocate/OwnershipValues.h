// Values that travel beside a memref, to say at run time what its address
// cannot. Here %b may be a heap buffer of Berth's, or one that was loaded:
//
//   %b = scf.if %c {                %b, %owned = scf.if %c {
//     %a = memref.alloc()             %a = memref.alloc()
//     scf.yield %a                    scf.yield %a, %true
//   } else {                  =>    } else {
//     %l = memref.load %t[]           %l = memref.load %t[]
//     scf.yield %l                    scf.yield %l, %false
//   }                               }

#ifndef BERTH_PLACEMENT_DEALLOCATE_OWNERSHIPVALUES_H
#define BERTH_PLACEMENT_DEALLOCATE_OWNERSHIPVALUES_H

#include "Analysis/PointsTo.h"
#include "Placement/Deallocate/ForwardedPosition.h"
#include "llvm/ADT/MapVector.h"

namespace berth {

enum class OwnershipValue {
  /// An `i1`: whether the memref refers to a heap buffer that Berth frees.
  Indicator,
  /// An `index`: the address of that buffer, before any view offset it.
  BasePointer,
};

/// Returns the memrefs for which no value of this `kind` can be computed.
llvm::DenseSet<mlir::Value> findMemRefsWithout(OwnershipValue kind,
                                               const PointsTo &pointsTo,
                                               const OriginSet &heap);

struct OwnershipRule;

/// Writes ownership values, in three phases: `request`, `connect`, `finish`.
/// From `connect` until `finish`, ops have operands for results that they do
/// not have yet.
class OwnershipValueWriter {
public:
  OwnershipValueWriter(const PointsTo &pointsTo, OriginSet heap)
      : pointsTo(pointsTo), heap(std::move(heap)) {}

  /// Returns a placeholder for an ownership value of `memref`. After `connect`,
  /// only those that were requested before it may be requested again.
  mlir::Value request(mlir::Value memref, OwnershipValue kind);
  /// Writes what computes the requested values, and passes them along edges.
  void connect();
  /// Replaces the ops that need more results, and then the placeholders.
  void finish();

private:
  /// Writes an ownership value of `memref` right after its definition.
  mlir::Value writeByRule(mlir::Value memref, OwnershipValue kind,
                          const OwnershipRule &rule);
  mlir::Value writeForCall(mlir::OpBuilder &builder, mlir::Value result,
                           OwnershipValue kind);
  /// Adds a position that carries the ownership values of those at `position`.
  void forwardBeside(const ForwardedPosition &position, OwnershipValue kind);

  const PointsTo &pointsTo;
  OriginSet heap;
  using RequestKey = std::pair<mlir::Value, OwnershipValue>;
  llvm::MapVector<RequestKey, mlir::Value> placeholders;
  /// What each placeholder stands for, which may be another.
  llvm::DenseMap<mlir::Value, mlir::Value> replacements;
  /// The type of each result to add to an op, and its placeholder or null.
  llvm::MapVector<mlir::Operation *,
                  llvm::SmallVector<std::pair<mlir::Type, mlir::Value>>>
      newResults;
};

} // namespace berth

#endif // BERTH_PLACEMENT_DEALLOCATE_OWNERSHIPVALUES_H
