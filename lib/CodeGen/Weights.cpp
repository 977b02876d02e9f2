#include "CodeGen/Weights.h"

#include "CodeGen/Narrow.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace mlir;
using namespace berth;

/// The elements of the smallest weight. A smaller constant stays in the code,
/// where LLVM may fold it.
constexpr int64_t leastWeightElements = 256;

/// Returns the size of an element, or 0 if MLIR does not store it as LLVM does.
static int64_t storedBytes(Type element, bool inResource) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * storedBytes(complex.getElementType(), inResource);
  if (element.isIndex())
    return 8;
  unsigned bits = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
  if (bits == 1 && inResource)
    return 1;
  return bits >= 8 && llvm::isPowerOf2_32(bits) ? bits / 8 : 0;
}

/// Returns the numbers of `dense` as they lie in memory, in `stride` bytes
/// each. The bytes belong to the context.
static ArrayRef<char> padNumbers(DenseIntOrFPElementsAttr dense,
                                 int64_t stride) {
  unsigned bits = dense.getElementType().getIntOrFloatBitWidth();
  std::string bytes;
  for (const APInt &number :
       dense.bitcast(IntegerType::get(dense.getContext(), bits))
           .getValues<APInt>()) {
    APInt padded = number.zext(8 * stride);
    for (int64_t i = 0; i < stride; ++i)
      bytes.push_back(char(padded.extractBitsAsZExtValue(8, 8 * i)));
  }
  StringRef kept = StringAttr::get(dense.getContext(), bytes);
  return {kept.data(), kept.size()};
}

/// Returns the bytes of a resource, or none if the input elides them.
static FailureOr<std::optional<ArrayRef<char>>>
bytesOfResource(DenseResourceElementsAttr resource, int64_t elementBytes,
                Location location) {
  AsmResourceBlob *blob = resource.getRawHandle().getBlob();
  if (!blob)
    return std::optional<ArrayRef<char>>();
  if (!elementBytes)
    return emitError(location)
           << "a resource of " << resource.getElementType()
           << " cannot be lowered to LLVM; write it as a dense attribute";
  int64_t wanted = elementBytes * resource.getNumElements();
  if (int64_t(blob->getData().size()) != wanted)
    return emitError(location)
           << "the resource '" << resource.getRawHandle().getKey() << "' has "
           << blob->getData().size() << " bytes, but " << resource.getType()
           << " takes " << wanted;
  return std::optional(blob->getData());
}

LogicalResult berth::takeWeight(LLVM::GlobalOp global,
                                std::vector<Weight> &weights) {
  auto value = dyn_cast_if_present<ElementsAttr>(global.getValueOrNull());
  if (!value)
    return success();
  Type element = value.getElementType();
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  if (!resource && (!dense || dense.isSplat() ||
                    dense.getNumElements() < leastWeightElements))
    return success();
  int64_t elementBytes = storedBytes(element, bool(resource));
  if (element.isIndex() &&
      has32BitPointers(global->getParentOfType<ModuleOp>()))
    elementBytes = 0;

  Weight weight{global.getSymName().str(), global.getLoc(), std::nullopt,
                global.getLinkage() != LLVM::Linkage::External};
  if (resource) {
    auto bytes = bytesOfResource(resource, elementBytes, global.getLoc());
    if (failed(bytes))
      return failure();
    weight.bytes = *bytes;
  } else if (elementBytes) {
    weight.bytes = dense.getRawData();
  } else if (element.isIntOrFloat() && element.getIntOrFloatBitWidth() <= 64) {
    elementBytes = llvm::PowerOf2Ceil(
        llvm::divideCeil(element.getIntOrFloatBitWidth(), 8));
    weight.bytes = padNumbers(dense, elementBytes);
  } else {
    return success();
  }

  weights.push_back(std::move(weight));
  global.removeValueAttr();
  global.setLinkage(LLVM::Linkage::External);
  global.setDsoLocal(false);
  global.setAlignment(
      std::max<uint64_t>(global.getAlignment().value_or(1), elementBytes));
  return success();
}

void berth::orderWeightBytes(Translation &translation) {
  llvm::Module &module = *translation.module;
  const llvm::Triple &triple = module.getTargetTriple();
  if (module.getDataLayout().isLittleEndian() &&
      (triple.getArch() == llvm::Triple::UnknownArch ||
       triple.isLittleEndian()))
    return;
  for (Weight &weight : translation.weights) {
    llvm::GlobalVariable *global = module.getNamedGlobal(weight.name);
    if (!global || !weight.bytes || weight.bytes->empty())
      continue;
    llvm::Type *number = global->getValueType();
    while (number->getNumContainedTypes())
      number = number->getContainedType(0);
    size_t width = module.getDataLayout().getTypeStoreSize(number);
    std::string bytes(weight.bytes->begin(), weight.bytes->end());
    for (size_t at = 0; at + width <= bytes.size(); at += width)
      std::reverse(&bytes[at], &bytes[at + width]);
    // The context keeps the bytes, unless all are 0.
    if (auto *kept = dyn_cast<llvm::ConstantDataArray>(
            llvm::ConstantDataArray::getString(module.getContext(), bytes,
                                               /*AddNull=*/false)))
      weight.bytes =
          llvm::arrayRefFromStringRef<char>(kept->getRawDataValues());
  }
}

void berth::defineWeights(Translation &translation) {
  // Each is a string of bytes, since LLVM takes minutes to read as many
  // numbers.
  for (const Weight &weight : translation.weights) {
    llvm::GlobalVariable *global =
        translation.module->getNamedGlobal(weight.name);
    if (!global || !weight.bytes)
      continue;
    global->replaceInitializer(llvm::ConstantDataArray::getString(
        *translation.context,
        StringRef(weight.bytes->data(), weight.bytes->size()),
        /*AddNull=*/false));
    if (weight.wasPrivate)
      global->setLinkage(llvm::GlobalValue::PrivateLinkage);
  }
}
