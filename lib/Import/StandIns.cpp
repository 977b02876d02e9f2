// Lets onnx-mlir's output be read without onnx-mlir.

#include "Import/Import.h"
#include "Import/Krnl.h"
#include "mlir/IR/DialectImplementation.h"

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

/// An opaque type cannot be the element of a memref.
struct StringType : Type::TypeBase<StringType, Type, TypeStorage,
                                   MemRefElementTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StringType)
  using Base::Base;

  static constexpr StringLiteral name = "krnl.string";
};

struct KrnlStandIn : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KrnlStandIn)

  explicit KrnlStandIn(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<KrnlStandIn>()) {
    addOperations<RegionOp>();
    addTypes<StringType>();
    allowUnknownOperations();
    allowUnknownTypes();
  }

  Type parseType(DialectAsmParser &parser) const override {
    return parser.getFullSymbolSpec() == "string"
               ? StringType::get(getContext())
               : Dialect::parseType(parser);
  }
  void printType(Type, DialectAsmPrinter &printer) const override {
    printer << "string";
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
