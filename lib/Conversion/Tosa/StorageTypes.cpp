// Replaces quantized types by the integers that store them. TOSA takes scales
// and zero points as operands, and no other op that is left reads them.
//
//   tensor<8x!quant.uniform<u8:f32, 0.05:3>>   becomes   tensor<8xui8>

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

/// A calibrated type has no storage type: its values are still floats.
static Type storageOf(quant::QuantizedType type) {
  auto storage = dyn_cast_or_null<IntegerType>(type.getStorageType());
  if (!storage)
    return type.getExpressedType();
  return IntegerType::get(type.getContext(), storage.getWidth(),
                          type.isSigned() ? IntegerType::Signless
                                          : IntegerType::Unsigned);
}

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
  TosaWriter writer(op->getLoc(), op);
  Value bits = op->getOperand(0);
  Type type = op->getResult(0).getType();
  if (bits.getType() != type && isa<TensorType>(type))
    bits = tensor::BitcastOp::create(writer, type, bits);
  op->getResult(0).replaceAllUsesWith(writer.retype(bits, type));
  op->erase();
}

// Workaround tosa-quantized-types: stock MLIR lowers no op on a quantized type,
// and has no memory layout for one.
void berth::useStorageTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](quant::QuantizedType type) { return storageOf(type); });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module.walk([](Operation *op) {
    if (isStorageCast(op))
      replaceStorageCast(op);
  });
}
