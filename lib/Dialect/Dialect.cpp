// Registers the dialect, and holds what TableGen writes for it.

#include "Dialect/Containers.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

#include "berth/Dialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "berth/Types.cpp.inc"

#define GET_OP_CLASSES
#include "berth/Ops.cpp.inc"

namespace {
struct Inlining : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void BerthDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "berth/Types.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "berth/Ops.cpp.inc"
      >();
  addInterfaces<Inlining>();
  attachBufferizationModels(*getContext());
}

Operation *BerthDialect::materializeConstant(OpBuilder &builder,
                                             Attribute value, Type type,
                                             Location location) {
  return arith::ConstantOp::materialize(builder, value, type, location);
}
