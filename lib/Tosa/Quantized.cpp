// Replaces quantized types by the integers that store them. TOSA takes scales
// and zero points as operands, and no other op that is left reads them.
//
//   tensor<8x!quant.uniform<u8:f32, 0.05:3>>   becomes   tensor<8xui8>

#include "Tosa/Steps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

/// Whether `op` is a cast that keeps the bits of integers. Converters from
/// other formats leave unrealized ones between a quantized tensor and its
/// storage.
static bool isStorageCast(Operation *op) {
  if (!isa<UnrealizedConversionCastOp>(op) || op->getNumOperands() != 1 ||
      op->getNumResults() != 1)
    return isa<quant::StorageCastOp>(op);
  auto from = dyn_cast<TensorType>(op->getOperand(0).getType());
  auto to = dyn_cast<TensorType>(op->getResult(0).getType());
  return from && to &&
         from.clone(signless(from.getElementType())) ==
             to.clone(signless(to.getElementType()));
}

static void replaceStorageCast(Operation *op) {
  Writer writer(op->getLoc(), op);
  Value bits = op->getOperand(0);
  Type type = op->getResult(0).getType();
  if (bits.getType() != type && isa<TensorType>(type))
    bits = tensor::BitcastOp::create(writer, type, bits);
  op->getResult(0).replaceAllUsesWith(writer.retype(bits, type));
  op->erase();
}

// Workaround tosa-quantized-types: stock MLIR lowers no op on a quantized type,
// and has no memory layout for one.
LogicalResult berth::useStorageTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](quant::QuantizedType type) -> Type {
    auto storage = dyn_cast_or_null<IntegerType>(type.getStorageType());
    if (!storage)
      return type;
    return IntegerType::get(type.getContext(), storage.getWidth(),
                            type.isSigned() ? IntegerType::Signless
                                            : IntegerType::Unsigned);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);

  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    if (isa<quant::QuantizeCastOp, quant::DequantizeCastOp>(op))
      return emitError(op->getLoc())
             << "'" << op->getName()
             << "' computes with the scale of a !quant.uniform type, of which "
                "Berth takes only the storage; run 'lower-quant-ops' first";
    if (isStorageCast(op))
      replaceStorageCast(op);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
