// How to allocate, free, copy and align, in each memory space.
//
// Berth's passes plan with `memref.alloc`, `memref.dealloc` and `memref.copy`.
// The last pass replaces each of them as the policy says, whichever pass made
// it.

#ifndef BERTH_POLICY_H
#define BERTH_POLICY_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"

#include <concepts>
#include <functional>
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

/// A function that writes the IR to allocate, to free or to copy.
template <typename Signature>
struct PolicyCallback : std::function<Signature> {
  PolicyCallback() = default;
  template <typename Callable>
    requires(!std::same_as<Callable, PolicyCallback> &&
             std::convertible_to<Callable, std::function<Signature>>)
  PolicyCallback(Callable write, std::string cFunction = {})
      : std::function<Signature>(std::move(write)),
        cFunction(std::move(cFunction)) {}

  /// The name that was given to `allocateByCalling`, `freeByCalling` or
  /// `copyByCalling`. A pass's textual form shows only callbacks that have one.
  std::string cFunction;
};

/// The policy for one memory space. Each member may be left unset.
struct SpacePolicy {
  using Allocate = PolicyCallback<mlir::FailureOr<mlir::Value>(
      mlir::OpBuilder &, mlir::Location, mlir::MemRefType,
      mlir::ValueRange dynamicSizes, unsigned alignment)>;
  /// Frees the allocation that `memref` is a view of.
  using Free = PolicyCallback<mlir::LogicalResult(
      mlir::OpBuilder &, mlir::Location, mlir::Value memref)>;
  using Copy = PolicyCallback<mlir::LogicalResult(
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

/// The policy for all memory spaces.
struct Policy {
  static constexpr int64_t maxAlignment = int64_t(1) << 31;
  static bool isValidAlignment(int64_t bytes);

  /// Returns the key of `space` in `spaces`: its number, or else its text.
  static std::string nameOf(mlir::Attribute space);

  /// Takes over the alignment and the callbacks of `options`.
  static Policy from(const mlir::bufferization::BufferizationOptions &options);
  /// Makes upstream's bufferization allocate and copy as this policy says.
  void applyTo(mlir::bufferization::BufferizationOptions &options) const;

  /// Returns the least alignment of a buffer in `space`: 64 unless it is set.
  int64_t alignmentIn(mlir::Attribute space) const;
  Workspace workspaceIn(mlir::Attribute space) const;
  /// Return the callbacks for `space`. Each is empty where upstream's op is to
  /// be used.
  const SpacePolicy::Allocate &allocateIn(mlir::Attribute space) const;
  const SpacePolicy::Free &freeIn(mlir::Attribute space) const;
  /// Returns the callback of the target's space, or else that of the source's.
  const SpacePolicy::Copy &copyBetween(mlir::Attribute from,
                                       mlir::Attribute to) const;

  /// The settings that hold wherever `spaces` leaves one unset.
  SpacePolicy everywhere;
  std::map<std::string, SpacePolicy> spaces;
};

} // namespace berth

#endif // BERTH_POLICY_H
