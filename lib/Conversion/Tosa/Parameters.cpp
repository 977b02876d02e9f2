// Turns the operands that parameterize a TOSA op into plain constants: shapes,
// zero points, multipliers and shifts.
//
//   %a = tosa.const_shape [3, 4]
//   %b = tosa.add_shape %a, %a     becomes   %b = tosa.const_shape [6, 8]

#include "Conversion/Tosa/Steps.h"
#include "Conversion/Tosa/Tosa.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace berth;

constexpr int64_t unknown = ShapedType::kDynamic;

/// One size of an elementwise op on shapes. It is unknown where the
/// specification leaves it unpredictable.
static int64_t evaluateSize(Operation *op, int64_t a, int64_t b) {
  if (a == unknown || b == unknown)
    return unknown;
  bool divides = a >= 0 && b > 0;
  return TypeSwitch<Operation *, std::optional<int64_t>>(op)
      .Case([&](tosa::AddShapeOp) { return llvm::checkedAdd(a, b); })
      .Case([&](tosa::SubShapeOp) { return llvm::checkedSub(a, b); })
      .Case([&](tosa::MulShapeOp) { return llvm::checkedMul(a, b); })
      .Case([&](tosa::MaxShapeOp) { return std::max(a, b); })
      .Case([&](tosa::MinShapeOp) { return std::min(a, b); })
      .Case([&](tosa::ModShapeOp) { return divides ? a % b : unknown; })
      .Case([&](tosa::DivFloorShapeOp) { return divides ? a / b : unknown; })
      .Case([&](tosa::DivCeilShapeOp) {
        return divides ? llvm::divideCeilSigned(a, b) : unknown;
      })
      .Case([&](tosa::Exp2ShapeOp) {
        return a >= 0 && a < 63 ? int64_t(1) << a : unknown;
      })
      .Case([&](tosa::Log2CeilShapeOp) {
        return a > 0 ? int64_t(llvm::Log2_64_Ceil(a)) : unknown;
      })
      .Case([&](tosa::Log2FloorShapeOp) {
        return a > 0 ? int64_t(llvm::Log2_64(a)) : unknown;
      })
      .Default(std::nullopt)
      .value_or(unknown);
}

std::optional<ShapeValues::Sizes> ShapeValues::evaluate(Operation *op) const {
  if (auto constant = dyn_cast<tosa::ConstShapeOp>(op))
    return Sizes(constant.getValues().getValues<int64_t>());
  if (auto dim = dyn_cast<tosa::DimOp>(op)) {
    TensorType type = dim.getInput1().getType();
    return Sizes{type.hasRank() ? type.getDimSize(dim.getAxis()) : unknown};
  }

  Sizes sizes;
  for (Value operand : op->getOperands())
    llvm::append_range(sizes, known.lookup(operand));
  if (isa<tosa::ConcatShapeOp>(op))
    return sizes;
  size_t count = cast<tosa::shapeType>(op->getResult(0).getType()).getRank();
  if (auto slice = dyn_cast<tosa::SliceShapeOp>(op)) {
    DenseElementsAttr start = denseConstant(slice.getStart());
    size_t first = start ? start.getSplatValue<uint32_t>() : sizes.size();
    if (first + count > sizes.size())
      return std::nullopt;
    return Sizes(ArrayRef(sizes).slice(first, count));
  }
  if (sizes.size() != count * op->getNumOperands())
    return std::nullopt;
  for (size_t i = 0; i < count; ++i)
    sizes[i] = evaluateSize(op, sizes[i], sizes[sizes.size() - count + i]);
  sizes.truncate(count);
  return sizes;
}

// Workaround tosa-shape-operators: stock MLIR neither folds nor lowers the ops
// on shapes, and its verifier refuses a pad by one without a message.
void ShapeValues::visit(Operation *op) {
  if (op->hasTrait<OpTrait::tosa::TosaShapeOperator>()) {
    int64_t count = cast<tosa::shapeType>(op->getResult(0).getType()).getRank();
    std::optional<Sizes> sizes = evaluate(op);
    if (sizes && int64_t(sizes->size()) == count)
      known[op->getResult(0)] = *sizes;
    return;
  }
  for (OpOperand &operand : op->getOpOperands()) {
    auto found = known.find(operand.get());
    if (found == known.end() ||
        operand.get().getDefiningOp<tosa::ConstShapeOp>())
      continue;
    // A reshape can work out one size by itself.
    if (llvm::count(found->second, unknown) > isa<tosa::ReshapeOp>(op))
      continue;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    operand.set(tosa::getTosaConstShape(
        builder, tosa::convertFromMlirShape(found->second)));
  }
}

// Workaround tosa-resource-parameters: stock MLIR's verifier crashes on a zero
// point or a shift that is a dense_resource, and a rescale ignores multipliers
// that are one.
static void inlineParameter(Operation *op) {
  StringRef name = isa<tosa::ConstOp>(op) ? "values" : "value";
  auto resource = op->getAttrOfType<DenseResourceElementsAttr>(name);
  AsmResourceBlob *blob =
      resource ? resource.getRawHandle().getBlob() : nullptr;
  if (!blob || !resource.getType().hasStaticShape() ||
      !resource.getType().getElementType().isIntOrFloat())
    return;
  auto isParameter = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<tosa::RescaleOp>(user) && use.getOperandNumber() > 0)
      return true;
    return isa_and_nonnull<tosa::TosaDialect>(user->getDialect()) &&
           resource.getType().getNumElements() == 1;
  };
  bool isSplat = false;
  if (llvm::any_of(op->getUses(), isParameter) &&
      DenseElementsAttr::isValidRawBuffer(resource.getType(), blob->getData(),
                                          isSplat))
    op->setAttr(name, DenseElementsAttr::getFromRawBuffer(resource.getType(),
                                                          blob->getData()));
}

void berth::foldTosaParameters(ModuleOp module) {
  if (!module.getContext()->getLoadedDialect<tosa::TosaDialect>())
    return;
  // What does not verify is left for the verifier of the module to report.
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  auto isValid = [](Operation *op) {
    return succeeded(verify(op, /*verifyRecursively=*/false));
  };
  WalkResult constants = module.walk([&](Operation *op) {
    if (!isa<tosa::ConstOp, tosa::ConstShapeOp, arith::ConstantOp>(op))
      return WalkResult::advance();
    if (!isValid(op))
      return WalkResult::interrupt();
    inlineParameter(op);
    return WalkResult::advance();
  });
  if (constants.wasInterrupted())
    return;
  ShapeValues shapes;
  module.walk([&](Operation *op) {
    if (isa_and_nonnull<tosa::TosaDialect>(op->getDialect()) &&
        (!op->hasTrait<OpTrait::tosa::TosaShapeOperator>() || isValid(op)))
      shapes.visit(op);
  });
}
