// What one op does to memory. This is the only decoder of MLIR's memory effects
// for memrefs. It does not look into regions or callees.

#ifndef BERTH_ANALYSIS_ACCESS_H
#define BERTH_ANALYSIS_ACCESS_H

#include "Analysis/FlowGraph.h"
#include "Analysis/Views.h"

namespace berth {

/// What an op may do with one memref operand. All is false for a view, a branch
/// or a question about the shape.
struct OperandAccess {
  bool reads = false;
  bool writes = false;
  /// Whether it surely writes every element of the operand, and reads none.
  bool overwrites = false;
  bool frees = false;
  /// Whether it puts the memref itself in memory, which counts as a read.
  bool stores = false;

  bool touchesBytes() const { return reads || writes; }
  bool isNone() const { return !touchesBytes() && !frees; }
};

/// Returns what the owner of `use`, a memref, may do with it. A call, like any
/// op that declares no effects, may read and write. A return reads.
OperandAccess describeAccess(mlir::OpOperand &use, const FlowGraph &graph);

/// Whether the owner of `use` may write its bytes. For lack of a flow graph, a
/// loop that only carries the memref counts as a writer.
bool mayWrite(mlir::OpOperand &use);

/// What an op may do besides accessing its memref operands.
struct UnnamedEffects {
  /// Whether it may read, or write, any memory that is not private: globals,
  /// and buffers that have escaped or are lent to a transfer.
  bool reads = false;
  bool writes = false;
  /// Whether it may be a barrier at which threads meet.
  bool synchronizes = false;

  UnnamedEffects &operator|=(const UnnamedEffects &other) {
    reads |= other.reads;
    writes |= other.writes;
    synchronizes |= other.synchronizes;
    return *this;
  }
  bool operator==(const UnnamedEffects &) const = default;
};

UnnamedEffects unnamedEffectsOf(mlir::Operation *op);

/// Whether `op` declares its effects, and each is a read or a write of a memref
/// operand.
bool onlyAccessesOperands(mlir::Operation *op);

/// Returns the first block of the region for whose run the stack buffer
/// `alloca` lasts.
mlir::Block *scopeOfAlloca(mlir::Operation *alloca);

/// Whether an operand of `op` is a memref with elements of this type, so that
/// the op may load or store such a value.
bool takesMemRefOf(mlir::Operation *op, mlir::Type element);

/// Whether `value` is a memref table: a memref whose elements, its *entries*,
/// are strided memrefs of data.
bool isTable(mlir::Value value);

/// Whether `op` loads an entry of a memref table.
bool loadsEntry(mlir::Operation *op);

} // namespace berth

#endif // BERTH_ANALYSIS_ACCESS_H
