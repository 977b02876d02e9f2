// What the types of each op must be. Positions are not checked here: a fold
// elsewhere may make one constant in code that never runs.

#include "Dialect/Containers.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;

static LogicalResult verifyElementType(function_ref<InFlightDiagnostic()> error,
                                       TensorType type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  if (ranked && ranked.getEncoding())
    return error() << "the elements of a sequence cannot have an encoding";
  if (!isa<IntegerType, IndexType, FloatType, ComplexType, VectorType>(
          type.getElementType()))
    return error() << "the elements of a sequence must be tensors of numbers, "
                      "not of "
                   << type.getElementType();
  return success();
}

LogicalResult SeqType::verify(function_ref<InFlightDiagnostic()> error,
                              TensorType type) {
  return verifyElementType(error, type);
}

LogicalResult SlotsType::verify(function_ref<InFlightDiagnostic()> error,
                                TensorType type) {
  return verifyElementType(error, type);
}

bool berth::isSureToFit(ShapedType given, ShapedType wanted) {
  if (!wanted.hasRank())
    return true;
  return given.hasRank() && given.getRank() == wanted.getRank() &&
         llvm::all_of(llvm::seq(wanted.getRank()), [&](int64_t i) {
           return wanted.isDynamicDim(i) ||
                  wanted.getDimSize(i) == given.getDimSize(i);
         });
}

static LogicalResult verifyElement(Operation *op, Type element,
                                   Type container) {
  if (getElementTypeOrSelf(element) != scalarTypeOf(container) ||
      failed(verifyCompatibleShape(element, elementTypeOf(container))))
    return op->emitOpError()
           << "has an element of type " << element << ", which no element of "
           << container << " can have";
  auto memref = dyn_cast<MemRefType>(element);
  if (memref && !memref.isStrided())
    return op->emitOpError() << "needs a strided memref, not " << element;
  return success();
}

static LogicalResult verifyResult(Operation *op) {
  Type type = op->getResult(0).getType();
  auto memref = dyn_cast<MemRefType>(type);
  if (memref ? !memref.getLayout().isIdentity() || memref.getMemorySpace()
             : bool(cast<RankedTensorType>(type).getEncoding()))
    return op->emitOpError()
           << "cannot give a layout, a memory space or an encoding, as in "
           << type;
  return success();
}

static LogicalResult verifyAxis(Operation *op, int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    return op->emitOpError()
           << "has axis " << axis << ", which rank " << rank << " lacks";
  return success();
}

static int64_t fromFirst(int64_t axis, Value shaped) {
  return axis < 0 ? axis + cast<ShapedType>(shaped.getType()).getRank() : axis;
}

LogicalResult ConstructOp::verify() {
  return success(llvm::all_of(getOperandTypes(), [&](Type type) {
    return succeeded(verifyElement(*this, type, getType()));
  }));
}

LogicalResult InsertOp::verify() {
  return verifyElement(*this, getElement().getType(), getType());
}

LogicalResult StoreOp::verify() {
  return verifyElement(*this, getElement().getType(), getSeq().getType());
}

LogicalResult AtOp::verify() {
  return success(
      succeeded(verifyResult(*this)) &&
      succeeded(verifyElement(*this, getType(), getSeq().getType())));
}

int64_t ConcatOp::getDimension() { return fromFirst(getAxis(), getResult()); }

SmallVector<int64_t> ConcatOp::getElementShape() {
  SmallVector<int64_t> shape(cast<ShapedType>(getType()).getShape());
  if (getStack())
    shape.erase(shape.begin() + getDimension());
  else
    shape[getDimension()] = ShapedType::kDynamic;
  TensorType element = elementTypeOf(getSeq().getType());
  if (element.hasRank())
    for (auto [size, known] : llvm::zip(shape, element.getShape()))
      if (ShapedType::isDynamic(size))
        size = known;
  return shape;
}

LogicalResult ConcatOp::verify() {
  auto type = cast<ShapedType>(getType());
  if (failed(verifyResult(*this)) ||
      failed(verifyAxis(*this, getAxis(), type.getRank())))
    return failure();
  return verifyElement(
      *this, RankedTensorType::get(getElementShape(), type.getElementType()),
      getSeq().getType());
}

int64_t SplitOp::getDimension() { return fromFirst(getAxis(), getSource()); }

RankedTensorType SplitOp::getPieceType() {
  SmallVector<int64_t> shape(getSource().getType().getShape());
  int64_t &size = shape[getDimension()];
  std::optional<int64_t> piece = getBy() ? getConstantIntValue(getBy()) : 1;
  bool isEven = piece == 1 ||
                (piece > 0 && ShapedType::isStatic(size) && size % *piece == 0);
  size = isEven && (!getBy() || getBy().getType().isIndex())
             ? *piece
             : ShapedType::kDynamic;
  if (getSqueeze())
    shape.erase(&size);
  return RankedTensorType::get(shape, getSource().getType().getElementType());
}

LogicalResult SplitOp::verify() {
  if (failed(verifyAxis(*this, getAxis(), getSource().getType().getRank())))
    return failure();
  if (getBy() && getSqueeze())
    return emitOpError() << "can only squeeze pieces of size 1; leave out 'by'";
  // The size along the axis must not count: a fold may yet make it known.
  SmallVector<int64_t> shape(getPieceType().getShape());
  if (getBy())
    shape[getDimension()] = ShapedType::kDynamic;
  return verifyElement(*this, getPieceType().clone(shape), getType());
}
