// What sequences and slots have in common. Either is a *container*.

#ifndef BERTH_DIALECT_CONTAINERS_H
#define BERTH_DIALECT_CONTAINERS_H

#include "berth/Dialect.h"

namespace berth {

inline bool isContainerType(mlir::Type type) {
  return mlir::isa<SeqType, SlotsType>(type);
}

inline bool isContainer(mlir::Value value) {
  return isContainerType(value.getType());
}

inline bool isSequenceOp(mlir::Operation *op) {
  return op->getName().getStringRef().starts_with("berth.seq.");
}

inline mlir::TensorType elementTypeOf(mlir::Type container) {
  if (auto seq = mlir::dyn_cast<SeqType>(container))
    return seq.getElementType();
  return mlir::cast<SlotsType>(container).getElementType();
}

inline mlir::Type scalarTypeOf(mlir::Type container) {
  return elementTypeOf(container).getElementType();
}

/// Whether an element of type `given` is sure to have type `wanted` too.
bool isSureToFit(mlir::ShapedType given, mlir::ShapedType wanted);

/// Lets one-shot bufferization give the ops memrefs for their tensors.
void attachBufferizationModels(mlir::MLIRContext &context);

} // namespace berth

#endif // BERTH_DIALECT_CONTAINERS_H
