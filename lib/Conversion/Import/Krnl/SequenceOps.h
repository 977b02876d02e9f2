// Reads the operands of the `krnl.seq*` ops, which are known only by name.

#ifndef BERTH_CONVERSION_IMPORT_KRNL_SEQUENCEOPS_H
#define BERTH_CONVERSION_IMPORT_KRNL_SEQUENCEOPS_H

#include "Conversion/Import/Krnl/Krnl.h"

namespace berth::krnl {

/// Returns a letter for each operand, ">", and a letter for each result: `e`
/// for an element, `t` for a table and `p` for a position. Empty if `op` is no
/// `krnl.seq*` op.
llvm::StringRef signatureOf(mlir::Operation *op);

/// Reports an op whose operands and results do not match its signature.
mlir::LogicalResult checkSignature(mlir::Operation *op);

/// Replaces the allocation or the free of a table with unranked elements, and
/// returns whether `op` was one. onnx-mlir makes those for an empty sequence,
/// and then only asks for its length.
bool importUnranked(mlir::Operation *op);

/// Returns the table that a `krnl.seq*` op works on or, for `seqalloc`, makes.
mlir::Value tableOf(mlir::Operation *op);
/// Returns the position that such an op names, as an index.
mlir::Value positionOf(mlir::OpBuilder &builder, mlir::Operation *op);
/// Whether a `seqextract` moves its element out.
bool movesOut(mlir::Operation *op);
/// Returns the length of the table that a `seqalloc` makes.
mlir::Value lengthOf(mlir::OpBuilder &builder, mlir::Operation *op);

inline mlir::Type entryTypeOf(mlir::Value table) {
  return mlir::cast<mlir::MemRefType>(table.getType()).getElementType();
}

} // namespace berth::krnl

#endif // BERTH_CONVERSION_IMPORT_KRNL_SEQUENCEOPS_H
