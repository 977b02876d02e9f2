// A family is the rows of one function that may share a table or a box. They
// have one pool, or are all on the heap.

#ifndef BERTH_CONVERSION_SEQUENCES_FAMILIES_H
#define BERTH_CONVERSION_SEQUENCES_FAMILIES_H

#include "Conversion/Sequences/Elements.h"

namespace berth::sequence {

struct Pool {
  struct Class {
    int64_t cellBytes = 0;
    int64_t cells = 0;
  };

  /// It is allocated just before this op.
  mlir::Operation *before = nullptr;
  /// Tables come first.
  llvm::SmallVector<Class> classes;
  /// For each op that makes boxes, their class.
  llvm::DenseMap<mlir::Operation *, unsigned> classOf;
  /// The most that any row's length, and each size of any element, can be.
  int64_t length = 0;
  llvm::SmallVector<int64_t> sizes;
};

struct Family {
  llvm::SmallVector<mlir::Value> rows;
  /// The dialect's ops on them and the births of their boxes, in order.
  llvm::SmallVector<mlir::Operation *> ops;
  /// For each row that an edge gives, the rows that it may be.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 2>> incoming;

  std::optional<Pool> pool;
  /// Without a pool: why, what may help, and the op that is the cause.
  std::string reason, wayOut;
  mlir::Operation *cause = nullptr;
};

/// Those that are known at once to have no pool are given a reason.
std::vector<Family> findFamilies(const FlowGraph &graph,
                                 const Elements &elements);

/// Gives each of the others a pool or a reason.
void planPools(llvm::MutableArrayRef<Family> families, const FlowGraph &graph,
               const Elements &elements, llvm::ArrayRef<Bound> stated,
               const Policy &policy);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_FAMILIES_H
