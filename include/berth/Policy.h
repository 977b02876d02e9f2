// How to allocate, free, copy and align, in each memory space.
//
// Berth's passes plan with `memref.alloc`, `memref.dealloc` and `memref.copy`.
// The last pass replaces each of them as the policy says, whichever pass made
// it.

#ifndef BERTH_POLICY_H
#define BERTH_POLICY_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

#include <map>

namespace mlir::bufferization {
struct BufferizationOptions;
} // namespace mlir::bufferization

namespace berth {

/// Who provides the arena of a public function.
enum class Workspace {
  /// The function, by one allocation for each call.
  Heap,
  /// The caller, as a further argument.
  Argument,
  /// A global. The function is then not reentrant.
  Static,
};

/// Each member may be left unset.
struct SpacePolicy {
  using Allocate = std::function<mlir::FailureOr<mlir::Value>(
      mlir::OpBuilder &, mlir::Location, mlir::MemRefType,
      mlir::ValueRange dynamicSizes, unsigned alignment)>;
  /// It frees the allocation that `memref` is a view of.
  using Free = std::function<mlir::LogicalResult(
      mlir::OpBuilder &, mlir::Location, mlir::Value memref)>;
  using Copy = std::function<mlir::LogicalResult(
      mlir::OpBuilder &, mlir::Location, mlir::Value from, mlir::Value to)>;

  /// The least alignment of each buffer. If it is unset, that is 64 for those
  /// that Berth makes or places.
  std::optional<int64_t> alignment;
  std::optional<Workspace> workspace;
  Allocate allocate;
  Free free;
  Copy copy;
};

/// Calls `void *name(size_t alignment, size_t bytes)`, as `aligned_alloc` is.
SpacePolicy::Allocate allocateByCalling(std::string name);
/// Calls `void name(void *block)`.
SpacePolicy::Free freeByCalling(std::string name);
/// Calls `void name(void *to, const void *from, size_t bytes)` for each run of
/// contiguous elements.
SpacePolicy::Copy copyByCalling(std::string name);

struct Policy {
  static constexpr int64_t maxAlignment = int64_t(1) << 31;
  static bool isValidAlignment(int64_t bytes);

  /// The key of `space` in `spaces`: its number, or else its text.
  static std::string nameOf(mlir::Attribute space);

  /// Takes over the alignment and the callbacks of `options`.
  static Policy from(const mlir::bufferization::BufferizationOptions &options);
  /// Makes upstream's bufferization allocate and copy as this policy says.
  void applyTo(mlir::bufferization::BufferizationOptions &options) const;

  /// 64 unless it is set.
  int64_t alignmentIn(mlir::Attribute space) const;
  Workspace workspaceIn(mlir::Attribute space) const;
  /// These are empty where upstream's op is to be used.
  const SpacePolicy::Allocate &allocateIn(mlir::Attribute space) const;
  const SpacePolicy::Free &freeIn(mlir::Attribute space) const;
  /// The target's space decides; where it leaves this unset, the source's.
  const SpacePolicy::Copy &copyBetween(mlir::Attribute from,
                                       mlir::Attribute to) const;

  /// It holds wherever `spaces` leaves something unset.
  SpacePolicy everywhere;
  std::map<std::string, SpacePolicy> spaces;
};

} // namespace berth

#endif // BERTH_POLICY_H
