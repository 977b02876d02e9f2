// Lets onnx-mlir's output be read without onnx-mlir.

#include "Import/Import.h"
#include "Import/Krnl.h"

using namespace mlir;
using namespace berth;

namespace {
/// The `affine` ops within it verify only if it is known to be their scope.
struct RegionOp : Op<RegionOp, OpTrait::OneRegion, OpTrait::ZeroResults,
                     OpTrait::ZeroOperands, OpTrait::AffineScope,
                     OpTrait::NoTerminator, OpTrait::SingleBlock> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RegionOp)
  using Op::Op;

  static StringRef getOperationName() { return "krnl.region"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct KrnlStandIn : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KrnlStandIn)

  explicit KrnlStandIn(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<KrnlStandIn>()) {
    addOperations<RegionOp>();
    allowUnknownOperations();
    allowUnknownTypes();
  }

  static constexpr StringLiteral getDialectNamespace() { return "krnl"; }
};
} // namespace

void berth::registerStandIns(DialectRegistry &registry) {
  if (!registry.getDialectAllocator(KrnlStandIn::getDialectNamespace()))
    registry.insert<KrnlStandIn>();
}

bool krnl::hasRealDialect(Operation *op) {
  return op->getDialect() && !isa<KrnlStandIn>(op->getDialect());
}
