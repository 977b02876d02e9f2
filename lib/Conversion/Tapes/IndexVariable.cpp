#include "Conversion/Tapes/IndexVariable.h"

#include "Builders/PromoteVariable.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

IndexVariable::IndexVariable(ContainerWriter &writer)
    : memory(memref::AllocaOp::create(
          writer, MemRefType::get({}, writer.getIndexType()))) {
  store(writer, writer.index(0));
}

Value IndexVariable::load(ContainerWriter &writer) const {
  return memref::LoadOp::create(writer, memory, ValueRange());
}

void IndexVariable::store(ContainerWriter &writer, Value value) const {
  memref::StoreOp::create(writer, value, memory, ValueRange());
}

void IndexVariable::promote() const {
  ContainerWriter writer(memory.getDefiningOp());
  auto storedBy = [](Operation *op) {
    return isa<memref::StoreOp>(op) ? op->getOperand(0) : Value();
  };
  // If this fails, the variable stays in memory, which is right too.
  (void)promoteVariable(memory.getDefiningOp(), writer.index(0), storedBy);
}
