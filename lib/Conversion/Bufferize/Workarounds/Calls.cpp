#include "Conversion/Bufferize/Workarounds/Calls.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

static Type onMemRefs(Type type);

static SmallVector<Type> onMemRefs(TypeRange types) {
  return llvm::map_to_vector(types, [](Type type) { return onMemRefs(type); });
}

static Type onMemRefs(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return denseTypeOf(tensor);
  if (auto function = dyn_cast<FunctionType>(type))
    return function.clone(onMemRefs(function.getInputs()),
                          onMemRefs(function.getResults()));
  return type;
}

static Type withFunctionsOnMemRefs(Type type) {
  return isa<FunctionType>(type) ? onMemRefs(type) : type;
}

static Value toBuffer(ImplicitLocOpBuilder &builder, Value value) {
  if (!isa<RankedTensorType>(value.getType()))
    return value;
  return bufferization::ToBufferOp::create(builder, onMemRefs(value.getType()),
                                           value, /*read_only=*/true);
}

static Value toTensor(ImplicitLocOpBuilder &builder, Value value, Type type,
                      bool isWritable) {
  if (!isa<RankedTensorType>(type))
    return value;
  return bufferization::ToTensorOp::create(builder, type, value,
                                           /*restrict=*/true, isWritable);
}

static func::FuncOp adapt(func::FuncOp callee, SymbolTable &symbols) {
  auto adapter = func::FuncOp::create(
      callee.getLoc(), (callee.getName() + ".on_memrefs").str(),
      cast<FunctionType>(onMemRefs(callee.getFunctionType())));
  adapter.setPrivate();
  symbols.insert(adapter, callee->getIterator());
  auto builder = ImplicitLocOpBuilder::atBlockBegin(callee.getLoc(),
                                                    adapter.addEntryBlock());
  SmallVector<Value> values;
  for (auto [argument, type] :
       llvm::zip(adapter.getArguments(), callee.getArgumentTypes()))
    values.push_back(toTensor(builder, argument, type, /*isWritable=*/false));
  values = func::CallOp::create(builder, callee, values).getResults();
  for (Value &value : values)
    if (isa<RankedTensorType>(value.getType()))
      value = toBuffer(builder, copyOfTensor(builder, value));
  func::ReturnOp::create(builder, values);
  return adapter;
}

static void convert(CallOpInterface call) {
  ImplicitLocOpBuilder builder(call.getLoc(), call);
  for (OpOperand &use : call.getArgOperandsMutable())
    use.set(toBuffer(builder, use.get()));
  builder.setInsertionPointAfter(call);
  for (Value result : call->getResults()) {
    Type type = result.getType();
    result.setType(onMemRefs(type));
    Value tensor = toTensor(builder, result, type, /*isWritable=*/true);
    if (tensor != result)
      result.replaceAllUsesExcept(tensor, tensor.getDefiningOp());
  }
}

void berth::bufferizeFunctionValues(ModuleOp module) {
  SmallVector<func::ConstantOp> constants;
  module.walk([&](Operation *op) {
    auto retype = [](ValueRange values) {
      for (Value value : values)
        if (isa<FunctionType>(value.getType()))
          value.setType(onMemRefs(value.getType()));
    };
    if (auto constant = dyn_cast<func::ConstantOp>(op);
        constant && onMemRefs(constant.getType()) != constant.getType())
      constants.push_back(constant);
    if (auto call = dyn_cast<func::CallIndirectOp>(op))
      convert(call);
    if (auto function = dyn_cast<func::FuncOp>(op))
      function.setType(function.getFunctionType().clone(
          llvm::map_to_vector(function.getArgumentTypes(),
                              withFunctionsOnMemRefs),
          llvm::map_to_vector(function.getResultTypes(),
                              withFunctionsOnMemRefs)));
    retype(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        retype(block.getArguments());
  });

  SymbolTableCollection symbols;
  DenseMap<Operation *, func::FuncOp> adapters;
  for (func::ConstantOp constant : constants) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        constant, constant.getValueAttr());
    func::FuncOp &adapter = adapters[callee];
    if (!adapter)
      adapter = adapt(callee, symbols.getSymbolTable(callee->getParentOp()));
    constant.setValue(adapter.getName());
  }
}

static bool hasDenseSignature(func::FuncOp function) {
  auto isOdd = [](Type type) {
    return isa<bufferization::TensorLikeType>(type) &&
           !isa<RankedTensorType>(type);
  };
  return llvm::none_of(function.getArgumentTypes(), isOdd) &&
         llvm::none_of(function.getResultTypes(), isOdd) &&
         llvm::none_of(llvm::seq(function.getNumArguments()), [&](unsigned i) {
           return function.getArgAttr(
               i, bufferization::BufferizationDialect::kBufferLayoutAttrName);
         });
}

void berth::bufferizeCalls(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto function : module.getOps<func::FuncOp>())
    function.walk([&](func::CallOp call) {
      if (auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
          callee &&
          call->getParentWithTrait<OpTrait::SymbolTable>() == module &&
          hasDenseSignature(callee))
        convert(call);
    });
}
