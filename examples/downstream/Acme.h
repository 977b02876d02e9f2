// Acme's dialect, with one op. It includes nothing of Berth's: two upstream
// interfaces say all that the planner needs. A real dialect would use TableGen.

#ifndef ACME_H
#define ACME_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace acme {

using namespace mlir;
using namespace mlir::bufferization;

/// `"acme.reverse"(%from, %to)` writes a vector's elements in reverse order. On
/// tensors it returns the new `to`; on memrefs it returns nothing.
class ReverseOp
    : public Op<ReverseOp, OpTrait::ZeroRegions, OpTrait::NOperands<2>::Impl,
                OpTrait::VariadicResults, MemoryEffectOpInterface::Trait,
                BufferizableOpInterface::Trait> {
public:
  using Op::Op;
  static StringRef getOperationName() { return "acme.reverse"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  OpOperand &from() { return (*this)->getOpOperand(0); }
  OpOperand &to() { return (*this)->getOpOperand(1); }

  LogicalResult verify() {
    auto type = dyn_cast<ShapedType>(to().get().getType());
    auto source = dyn_cast<ShapedType>(from().get().getType());
    if (!type || !source || !type.hasStaticShape() || type.getRank() != 1 ||
        !source.hasRank() || source.getShape() != type.getShape() ||
        source.getElementType() != type.getElementType())
      return emitOpError("takes two operands of one static length and element");
    bool returns = isa<TensorType>(type);
    if (returns ? source != type ||
                      getOperation()->getResultTypes() != TypeRange(type)
                : !isa<MemRefType>(source) || !isa<MemRefType>(type) ||
                      getOperation()->getNumResults())
      return emitOpError("takes tensors and returns one, or takes memrefs");
    return success();
  }

  // MemoryEffectOpInterface gives the lifetimes. A write of the full region
  // says that the old bytes of `to` are dead.
  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    if (getOperation()->getNumResults())
      return;
    effects.emplace_back(MemoryEffects::Read::get(), &from());
    effects.emplace_back(MemoryEffects::Write::get(), &to(), /*stage=*/0,
                         /*effectOnFullRegion=*/true);
  }

  // BufferizableOpInterface takes it from tensors to memrefs.
  bool bufferizesToMemoryRead(OpOperand &operand, const AnalysisState &) {
    return &operand == &from();
  }
  bool bufferizesToMemoryWrite(OpOperand &operand, const AnalysisState &) {
    return &operand == &to();
  }
  AliasingValueList getAliasingValues(OpOperand &operand,
                                      const AnalysisState &) {
    if (&operand == &from())
      return {};
    return {{getOperation()->getResult(0), BufferRelation::Equivalent}};
  }
  LogicalResult bufferize(RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) {
    FailureOr<Value> source = getBuffer(rewriter, from().get(), options, state);
    FailureOr<Value> target = getBuffer(rewriter, to().get(), options, state);
    if (failed(source) || failed(target))
      return failure();
    rewriter.create(OperationState(getLoc(), getOperationName(),
                                   {*source, *target}, TypeRange()));
    replaceOpWithBufferizedValues(rewriter, *this, *target);
    return success();
  }
};

class AcmeDialect : public Dialect {
public:
  explicit AcmeDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<AcmeDialect>()) {
    addOperations<ReverseOp>();
  }
  static StringRef getDialectNamespace() { return "acme"; }
};

} // namespace acme

#endif // ACME_H
