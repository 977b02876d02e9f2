#include "CodeGen/Translate.h"

#include "CodeGen/Narrow.h"
#include "Dialect/Marks.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "llvm/IR/Constants.h"

using namespace mlir;
using namespace berth;

/// A smaller constant stays in the code, where LLVM may fold it.
constexpr int64_t leastWeightElements = 256;

static LogicalResult checkLowered(ModuleOp module) {
  Operation *culprit = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    bool isCast = isa<UnrealizedConversionCastOp>(op);
    bool translates =
        op->getDialect() && !isa<BuiltinDialect>(op->getDialect()) &&
        op->getDialect()
            ->getRegisteredInterface<LLVMTranslationDialectInterface>();
    if (translates || (isCast && culprit))
      return WalkResult::advance();
    // A cast is only the symptom, if another op is left.
    culprit = op;
    return isCast ? WalkResult::advance() : WalkResult::interrupt();
  });
  if (!culprit)
    return success();
  InFlightDiagnostic error = emitError(culprit->getLoc());
  LLVMTypeConverter converter(module.getContext());
  SmallVector<Type> types(culprit->getOperandTypes());
  llvm::append_range(types, culprit->getResultTypes());
  if (auto function = dyn_cast<FunctionOpInterface>(culprit)) {
    llvm::append_range(types, function.getArgumentTypes());
    llvm::append_range(types, function.getResultTypes());
  }
  for (Type type : types)
    if (Type element = getElementTypeOrSelf(type);
        element.isIntOrFloat() && !converter.convertType(element))
      return error << "LLVM has no type for " << element
                   << "; convert it to another first, or take the MLIR that "
                      "'berth compile' writes through a lowering of your own";
  return error
         << "'" << culprit->getName()
         << "' cannot be lowered to LLVM; lower it first, or take the MLIR "
            "that "
            "'berth compile' writes through a lowering of your own";
}

/// 0 if MLIR does not store such elements as LLVM does.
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

static LogicalResult takeWeight(LLVM::GlobalOp global,
                                std::vector<Weight> &weights) {
  auto value = dyn_cast_if_present<ElementsAttr>(global.getValueOrNull());
  if (!value)
    return success();
  auto resource = dyn_cast<DenseResourceElementsAttr>(value);
  int64_t element = storedBytes(value.getElementType(), bool(resource));
  if (value.getElementType().isIndex() &&
      isNarrow(global->getParentOfType<ModuleOp>()))
    element = 0;
  Weight weight{global.getSymName().str(), global.getLoc(), std::nullopt,
                global.getLinkage() != LLVM::Linkage::External};

  if (resource) {
    if (AsmResourceBlob *blob = resource.getRawHandle().getBlob())
      weight.bytes = blob->getData();
    int64_t wanted = element * value.getNumElements();
    if (weight.bytes && element && int64_t(weight.bytes->size()) != wanted)
      return emitError(global.getLoc())
             << "the resource '" << resource.getRawHandle().getKey() << "' has "
             << weight.bytes->size() << " bytes, but " << value.getType()
             << " takes " << wanted;
    if (weight.bytes && !element)
      return emitError(global.getLoc())
             << "a resource of " << value.getElementType()
             << " cannot be lowered to LLVM; write it as a dense attribute";
  } else {
    auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
    if (!dense || dense.isSplat() ||
        dense.getNumElements() < leastWeightElements)
      return success();
    if (element) {
      weight.bytes = dense.getRawData();
    } else if (Type type = dense.getElementType();
               type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64) {
      element =
          llvm::PowerOf2Ceil(llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
      weight.bytes = padNumbers(dense, element);
    } else {
      return success();
    }
  }

  weights.push_back(std::move(weight));
  global.removeValueAttr();
  global.setLinkage(LLVM::Linkage::External);
  global.setDsoLocal(false);
  global.setAlignment(
      std::max<uint64_t>(global.getAlignment().value_or(1), element));
  return success();
}

/// Translation warns of each that it does not know.
static void dropForeignAttributes(LLVM::LLVMFuncOp function) {
  auto own = [](ArrayRef<NamedAttribute> all) {
    return llvm::filter_to_vector(all, [](NamedAttribute attribute) {
      return attribute.getName().strref().starts_with("llvm.");
    });
  };
  for (unsigned i = 0; i < function.getNumArguments(); ++i)
    function.setArgAttrs(
        i, own(function_interface_impl::getArgAttrs(function, i)));
  for (unsigned i = 0; i < function.getNumResults(); ++i)
    function.setResultAttrs(
        i, own(function_interface_impl::getResultAttrs(function, i)));
}

/// Workaround default-layout: translation folds the sizes of allocations by the
/// module's layout. Without one, an `i96` has 12 bytes there, and 16 on the
/// 64-bit machine that runs it.
static std::unique_ptr<llvm::Module> toLLVM(ModuleOp module,
                                            llvm::LLVMContext &context) {
  StringRef layout = LLVM::LLVMDialect::getDataLayoutAttrName();
  bool isForAny = !module->hasAttr(layout) && !module.getDataLayoutSpec();
  if (isForAny)
    module->setAttr(layout, StringAttr::get(module.getContext(), "i128:128"));
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context, "berth");
  if (isForAny)
    module->removeAttr(layout);
  if (isForAny && translated)
    translated->setDataLayout("");
  return translated;
}

FailureOr<Translation> berth::translate(ModuleOp module) {
  if (failed(checkLowered(module)))
    return failure();

  Translation translation;
  for (LLVM::GlobalOp global : module.getOps<LLVM::GlobalOp>())
    if (failed(takeWeight(global, translation.weights)))
      return failure();
  for (LLVM::LLVMFuncOp function : module.getOps<LLVM::LLVMFuncOp>())
    if (auto role = function->getAttrOfType<StringAttr>(marks::allocator);
        role && function.isExternal())
      translation.policyFunctions[function.getName().str()] = role.str();
  module.walk(dropForeignAttributes);
  translation.context = std::make_unique<llvm::LLVMContext>();
  translation.module = toLLVM(module, *translation.context);
  if (!translation.module)
    return failure();
  return translation;
}

void berth::defineWeights(Translation &translation) {
  // As strings of bytes: LLVM takes minutes to read as many numbers.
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

void berth::printLLVM(Translation &translation, llvm::raw_ostream &out) {
  defineWeights(translation);
  translation.module->print(out, nullptr);
}
