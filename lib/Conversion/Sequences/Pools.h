// Decides which alias classes get a pool, and how many blocks of each size that
// needs.
//
// Each container that is live has at most one table. An element is in a table,
// or is held by an op; nor can an op have made more elements than the times
// that it has run.

#ifndef BERTH_CONVERSION_SEQUENCES_POOLS_H
#define BERTH_CONVERSION_SEQUENCES_POOLS_H

#include "Conversion/Sequences/AliasClasses.h"
#include "berth/Options.h"

#include <variant>

namespace berth::sequence {

struct SequencePool {
  struct SizeClass {
    int64_t blockBytes = 0;
    int64_t blocks = 0;
  };

  /// The op before which the pool is allocated.
  mlir::Operation *insertionPoint = nullptr;
  /// The first is that of the tables.
  llvm::SmallVector<SizeClass> sizeClasses;
  /// The size class of the elements that each op makes.
  llvm::DenseMap<mlir::Operation *, unsigned> sizeClassOf;
  int64_t maxLength = 0;
  /// A bound for each dimension of any element, or `ShapedType::kDynamic`.
  llvm::SmallVector<int64_t> maxShape;
};

/// Why an alias class has no pool.
struct SequenceHeapReason {
  llvm::StringRef reason;
  /// What the user can do about it. Without a hint, there is no remark.
  llvm::StringRef hint = {};
  mlir::Operation *cause = nullptr;
};

using SequenceStorage = std::variant<SequenceHeapReason, SequencePool>;

/// The storage of each of `classes`. `stated` has the user's bounds.
std::vector<SequenceStorage> decidePools(llvm::ArrayRef<ContainerClass> classes,
                                         const FlowGraph &graph,
                                         const ElementDecisions &elements,
                                         llvm::ArrayRef<Bound> stated,
                                         const Policy &policy);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_POOLS_H
