// An *alias class* is the containers of one function that may share a table or
// an element. They have one pool, or are all on the heap.

#ifndef BERTH_CONVERSION_SEQUENCES_ALIASCLASSES_H
#define BERTH_CONVERSION_SEQUENCES_ALIASCLASSES_H

#include "Conversion/Sequences/Elements.h"

namespace berth::sequence {

struct ContainerClass {
  mlir::Type scalarType() const {
    return scalarTypeOf(containers.front().getType());
  }

  llvm::SmallVector<mlir::Value> containers;
  /// The ops of the dialect on them, and the allocations in place of their
  /// elements, in the order of the text.
  llvm::SmallVector<mlir::Operation *> ops;
  /// For each container that branches pass, those that it may be.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<mlir::Value, 2>> incoming;
  /// The first op through which a container comes or goes unseen: a call, a
  /// return, the function itself, or an op with unordered regions.
  mlir::Operation *escapesAt = nullptr;
};

std::vector<ContainerClass> findAliasClasses(const FlowGraph &graph,
                                             const ElementDecisions &elements);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_ALIASCLASSES_H
