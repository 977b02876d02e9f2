// The functions behind the header, in LLVM IR. Each builds MLIR's descriptors
// from plain pointers and sizes, and calls the planned function:
//
//   void f_run(const float *input0) { f(input0, input0, 0, 8, 1); }

#include "CodeGen/CInterface/CInterface.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace berth;

namespace {
/// Writes one function of C that calls one of the program.
class CFunctionWriter {
public:
  CFunctionWriter(Module &module, const Twine &name, bool returnsSize,
                  ArrayRef<CParameter> parameters)
      : builder(module.getContext()),
        size(module.getDataLayout().getIntPtrType(module.getContext())) {
    SmallVector<Type *> types;
    for (const CParameter &parameter : parameters)
      types.push_back(typeOf(parameter));
    Function *function = Function::Create(
        FunctionType::get(returnsSize ? size : builder.getVoidTy(), types,
                          /*isVarArg=*/false),
        Function::ExternalLinkage, name, module);
    builder.SetInsertPoint(
        BasicBlock::Create(module.getContext(), "", function));
    for (auto [parameter, argument] : zip(parameters, function->args())) {
      argument.setName(parameter.name);
      argumentByName[parameter.name] = &argument;
      if (parameter.setsSizes)
        sizeArguments.push_back(&argument);
    }
  }

  Value *sizeOf(const CWorkspace &workspace) {
    if (workspace.bytes)
      return ConstantInt::get(size, *workspace.bytes);
    return call(workspace.sizeFunction, sizeArguments);
  }

  void run(const CInterface &interface) {
    std::map<unsigned, SmallVector<Value *>> arguments;
    for (const CValue &value : interface.values)
      if (value.argument)
        arguments[*value.argument] =
            value.shape
                ? descriptorOf(argumentByName[value.name], sizesOf(value))
                : SmallVector<Value *>{argumentByName[value.name]};
    for (const CWorkspace &workspace : interface.workspaces)
      if (workspace.argument)
        arguments[*workspace.argument] =
            descriptorOf(argumentByName[workspace.name], sizeOf(workspace));
    SmallVector<Value *> flat;
    for (const auto &[index, words] : arguments)
      flat.append(words);
    Value *results = call(interface.symbol, flat);

    auto returned = make_filter_range(
        interface.values, [](const CValue &value) { return value.result; });
    for (const CValue &value : returned)
      storeResult(value,
                  hasSingleElement(returned)
                      ? results
                      : builder.CreateExtractValue(results, *value.result));
    builder.CreateRetVoid();
  }

  IRBuilder<> builder;

private:
  Type *typeOf(const CParameter &parameter) {
    if (parameter.kind == CParameter::Kind::Pointer)
      return builder.getPtrTy();
    mlir::Type scalar = parameter.scalar;
    if (parameter.kind == CParameter::Kind::Size || scalar.isIndex())
      return size;
    if (scalar.isF32() || scalar.isF64())
      return scalar.isF32() ? builder.getFloatTy() : builder.getDoubleTy();
    return builder.getIntNTy(std::max(8U, scalar.getIntOrFloatBitWidth()));
  }

  /// Calls a function of the program, with the arguments cast to its types.
  Value *call(StringRef name, ArrayRef<Value *> arguments) {
    Function *callee = builder.GetInsertBlock()->getModule()->getFunction(name);
    SmallVector<Value *> converted;
    for (auto [argument, type] :
         zip(arguments, callee->getFunctionType()->params()))
      converted.push_back(
          type->isIntegerTy(1) ? builder.CreateIsNotNull(argument)
          : type->isPointerTy()
              ? builder.CreatePointerBitCastOrAddrSpaceCast(argument, type)
              : builder.CreateBitCast(argument, type));
    return builder.CreateCall(callee, converted);
  }

  SmallVector<Value *> sizesOf(const CValue &value) {
    SmallVector<Value *> sizes;
    for (auto [index, count] : enumerate(*value.shape))
      sizes.push_back(
          mlir::ShapedType::isDynamic(count)
              ? argumentByName[value.name + "_dim" + std::to_string(index)]
              : ConstantInt::get(size, count));
    return sizes;
  }

  /// Returns the fields of a dense memref: two pointers, an offset, the sizes
  /// and the strides.
  SmallVector<Value *> descriptorOf(Value *data, ArrayRef<Value *> sizes) {
    SmallVector<Value *> words{data, data, ConstantInt::get(size, 0)};
    append_range(words, sizes);
    size_t strides = words.size();
    Value *stride = ConstantInt::get(size, 1);
    for (Value *count : reverse(sizes)) {
      words.insert(words.begin() + strides, stride);
      stride = builder.CreateMul(stride, count);
    }
    return words;
  }

  void storeResult(const CValue &value, Value *result) {
    if (!value.shape) {
      if (result->getType()->isIntegerTy(1))
        result = builder.CreateZExt(result, builder.getInt8Ty());
      builder.CreateStore(result, argumentByName[value.name]);
      return;
    }
    builder.CreateStore(builder.CreateExtractValue(result, 1),
                        argumentByName[value.name]);
    for (auto [index, place] : enumerate(sizesOf(value)))
      if (isa<Argument>(place))
        builder.CreateStore(
            builder.CreateExtractValue(result, {3, unsigned(index)}), place);
  }

  IntegerType *size;
  StringMap<Value *> argumentByName;
  SmallVector<Value *> sizeArguments;
};
} // namespace

Error berth::defineForC(const CInterface &interface, Module &module) {
  if (!module.getFunction(interface.symbol))
    return createStringError("it is not in the outermost module");
  // A local symbol of the same name is renamed.
  auto freeName = [&](const std::string &name) -> Error {
    GlobalValue *taken = module.getNamedValue(name);
    if (taken && !taken->hasLocalLinkage())
      return createStringError("the program has a symbol '" + name + "'");
    if (taken)
      taken->setName(name + ".own");
    return Error::success();
  };
  for (const CWorkspace &workspace : interface.workspaces) {
    std::string name = interface.prefix + "_" + workspace.name;
    if (GlobalVariable *global = module.getNamedGlobal(workspace.global)) {
      if (Error error = freeName(name))
        return error;
      global->setName(name);
      global->setLinkage(GlobalValue::ExternalLinkage);
    }
    if (workspace.bytes || !workspace.argument)
      continue;
    if (Error error = freeName(name + "_bytes"))
      return error;
    CFunctionWriter sizer(module, name + "_bytes", /*returnsSize=*/true,
                          interface.sizeParameters());
    sizer.builder.CreateRet(sizer.sizeOf(workspace));
  }
  if (Error error = freeName(interface.prefix + "_run"))
    return error;
  CFunctionWriter(module, interface.prefix + "_run", /*returnsSize=*/false,
                  interface.parameters())
      .run(interface);
  return Error::success();
}
