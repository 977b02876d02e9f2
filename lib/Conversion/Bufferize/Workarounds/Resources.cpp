#include "Conversion/Bufferize/Workarounds/Resources.h"

#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace berth;

static bool isTakenUpstream(ShapedType type) {
  Type element = type.getElementType();
  return !isa<VectorType>(type) && type.getNumElements() > 1 &&
         (element.isIndex() ||
          (element.isIntOrFloat() &&
           llvm::is_contained({8U, 16U, 32U, 64U},
                              element.getIntOrFloatBitWidth())));
}

/// Returns the elements in `bytes`, or null if those are too many or too few. A
/// number takes whole bytes, and may be padded to a power of two as in memory.
static DenseElementsAttr readElements(ShapedType type, Type number,
                                      ArrayRef<char> bytes) {
  unsigned bits = number.isIndex() ? IndexType::kInternalStorageBitWidth
                                   : number.getIntOrFloatBitWidth();
  size_t count =
      type.getNumElements() * (number == type.getElementType() ? 1 : 2);
  size_t width = llvm::divideCeil(bits, 8),
         stride = count ? bytes.size() / count : width;
  if (stride * count != bytes.size() ||
      (stride != width && stride != llvm::PowerOf2Ceil(width)))
    return nullptr;
  if (number.isInteger(1) && number == type.getElementType())
    return DenseElementsAttr::get(
        type, ArrayRef(llvm::map_to_vector(
                  bytes, [](char byte) { return byte != 0; })));
  std::vector<char> raw;
  for (size_t i = 0; i < count; ++i) {
    llvm::append_range(raw, bytes.slice(i * stride, width));
    if (bits % 8)
      raw.back() &= llvm::maskTrailingOnes<uint8_t>(bits % 8);
  }
  return DenseElementsAttr::getFromRawBuffer(type, raw);
}

LogicalResult berth::inlineResources(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    // Only constants and globals hold elements.
    if (op->getNumOperands() || op->getNumRegions())
      return success();
    for (NamedAttribute attribute : op->getAttrDictionary()) {
      auto resource = dyn_cast<DenseResourceElementsAttr>(attribute.getValue());
      AsmResourceBlob *blob =
          resource ? resource.getRawHandle().getBlob() : nullptr;
      if (!blob || isTakenUpstream(resource.getType()))
        continue;
      Type number = resource.getElementType();
      if (auto complex = dyn_cast<ComplexType>(number))
        number = complex.getElementType();
      if (!number.isIntOrIndexOrFloat())
        continue;
      DenseElementsAttr elements =
          readElements(resource.getType(), number, blob->getData());
      if (!elements)
        return emitError(op->getLoc())
               << "the resource '" << resource.getRawHandle().getKey()
               << "' has " << blob->getData().size()
               << " bytes, which are not the elements of " << resource.getType()
               << " in whole bytes each";
      op->setAttr(attribute.getName(), elements);
    }
    return success();
  });
  return failure(result.wasInterrupted());
}
