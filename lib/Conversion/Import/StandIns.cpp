// Lets the output of onnx-mlir and of Enzyme be read without them.

#include "Conversion/Import/Enzyme/Enzyme.h"
#include "Conversion/Import/Import.h"
#include "Conversion/Import/Krnl/Krnl.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace berth;

namespace {
/// `krnl.region`. The `affine` ops within it verify only if it is known to be
/// their scope.
struct KrnlRegionOp : Op<KrnlRegionOp, OpTrait::OneRegion, OpTrait::ZeroResults,
                         OpTrait::ZeroOperands, OpTrait::AffineScope,
                         OpTrait::NoTerminator, OpTrait::SingleBlock> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KrnlRegionOp)
  using Op::Op;

  static StringRef getOperationName() { return "krnl.region"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

/// `!krnl.string`. An opaque type could not be the element of a memref.
struct KrnlStringType : Type::TypeBase<KrnlStringType, Type, TypeStorage,
                                       MemRefElementTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KrnlStringType)
  using Base::Base;

  static constexpr StringLiteral name = "krnl.string";
};

struct KrnlStandIn : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KrnlStandIn)

  explicit KrnlStandIn(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<KrnlStandIn>()) {
    addOperations<KrnlRegionOp>();
    addTypes<KrnlStringType>();
    allowUnknownOperations();
    allowUnknownTypes();
  }

  Type parseType(DialectAsmParser &parser) const override {
    return parser.getFullSymbolSpec() == "string"
               ? KrnlStringType::get(getContext())
               : Dialect::parseType(parser);
  }
  void printType(Type, DialectAsmPrinter &printer) const override {
    printer << "string";
  }

  static constexpr StringLiteral getDialectNamespace() { return "krnl"; }
};

struct HeldTypeStorage : TypeStorage {
  using KeyTy = Type;

  explicit HeldTypeStorage(Type held) : held(held) {}

  bool operator==(Type other) const { return held == other; }
  Type getAsKey() const { return held; }
  static HeldTypeStorage *construct(TypeStorageAllocator &allocator,
                                    Type held) {
    return new (allocator.allocate<HeldTypeStorage>()) HeldTypeStorage(held);
  }

  Type held;
};

struct CacheType : Type::TypeBase<CacheType, Type, HeldTypeStorage,
                                  MemRefElementTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CacheType)
  using Base::Base;

  static constexpr StringLiteral name = "enzyme.Cache";
};

struct GradientType : Type::TypeBase<GradientType, Type, HeldTypeStorage,
                                     MemRefElementTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(GradientType)
  using Base::Base;

  static constexpr StringLiteral name = "enzyme.Gradient";
};

struct EnzymeStandIn : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EnzymeStandIn)

  explicit EnzymeStandIn(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<EnzymeStandIn>()) {
    addTypes<CacheType, GradientType>();
    allowUnknownOperations();
    allowUnknownTypes();
  }

  Type parseType(DialectAsmParser &parser) const override {
    bool isCache = succeeded(parser.parseOptionalKeyword("Cache"));
    if (!isCache && failed(parser.parseOptionalKeyword("Gradient")))
      return Dialect::parseType(parser);
    Type held;
    if (parser.parseLess() || parser.parseType(held) || parser.parseGreater())
      return {};
    return isCache ? Type(CacheType::get(getContext(), held))
                   : GradientType::get(getContext(), held);
  }
  void printType(Type type, DialectAsmPrinter &printer) const override {
    printer << (isa<CacheType>(type) ? "Cache<" : "Gradient<")
            << enzyme::heldBy(type) << ">";
  }

  static constexpr StringLiteral getDialectNamespace() { return "enzyme"; }
};
} // namespace

void berth::registerStandIns(DialectRegistry &registry) {
  if (!registry.getDialectAllocator(KrnlStandIn::getDialectNamespace()))
    registry.insert<KrnlStandIn>();
  if (!registry.getDialectAllocator(EnzymeStandIn::getDialectNamespace()))
    registry.insert<EnzymeStandIn>();
}

bool krnl::hasRealDialect(Operation *op) {
  return op->getDialect() && !isa<KrnlStandIn>(op->getDialect());
}
