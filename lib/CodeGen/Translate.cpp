#include "CodeGen/Translate.h"

#include "CodeGen/Weights.h"
#include "Dialect/Marks.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"

using namespace mlir;
using namespace berth;

/// Returns an op that has no translation to LLVM IR, or null.
static Operation *findUnloweredOp(ModuleOp module) {
  Operation *found = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    Dialect *dialect = op->getDialect();
    if (dialect && !isa<BuiltinDialect>(dialect) &&
        dialect->getRegisteredInterface<LLVMTranslationDialectInterface>())
      return WalkResult::advance();
    // A cast is only the symptom, if another op is left.
    bool isCast = isa<UnrealizedConversionCastOp>(op);
    if (!isCast || !found)
      found = op;
    return isCast ? WalkResult::advance() : WalkResult::interrupt();
  });
  return found;
}

static LogicalResult checkLowered(ModuleOp module) {
  Operation *culprit = findUnloweredOp(module);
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
  return error << "'" << culprit->getName()
               << "' cannot be lowered to LLVM; lower it first, or take the "
                  "MLIR that "
                  "'berth compile' writes through a lowering of your own";
}

/// Leaves only LLVM's attributes on arguments and results, since translation
/// warns of each other one.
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
static std::unique_ptr<llvm::Module>
translateWithLayout(ModuleOp module, llvm::LLVMContext &context) {
  StringRef layout = LLVM::LLVMDialect::getDataLayoutAttrName();
  bool statesNoLayout = !module->hasAttr(layout) && !module.getDataLayoutSpec();
  if (statesNoLayout)
    module->setAttr(layout, StringAttr::get(module.getContext(), "i128:128"));
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context, "berth");
  if (statesNoLayout)
    module->removeAttr(layout);
  if (statesNoLayout && translated)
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
    if (auto role = marks::allocator.get(function);
        role && function.isExternal())
      translation.policyFunctions[function.getName().str()] =
          marks::allocator.wordFor(*role);
  module.walk(dropForeignAttributes);
  translation.context = std::make_unique<llvm::LLVMContext>();
  translation.module = translateWithLayout(module, *translation.context);
  if (!translation.module)
    return failure();
  return translation;
}

void berth::printLLVM(Translation &translation, llvm::raw_ostream &out) {
  defineWeights(translation);
  translation.module->print(out, nullptr);
}
