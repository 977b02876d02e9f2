#include "Builders/CAdapter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace berth;

static ModuleOp moduleAround(OpBuilder &site) {
  Operation *parent = site.getInsertionBlock()->getParentOp();
  auto module = dyn_cast<ModuleOp>(parent);
  return module ? module : parent->getParentOfType<ModuleOp>();
}

CAdapter::CAdapter(OpBuilder &site, Location location, StringRef name,
                   AllocatorRole role)
    : ImplicitLocOpBuilder(location, site.getContext()), site(site), name(name),
      role(role), module(moduleAround(site)),
      converter(site.getContext(),
                LowerToLLVMOptions(site.getContext(), DataLayout(module))) {}

LogicalResult CAdapter::declare(Type result, ArrayRef<Type> parameters) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : LLVM::LLVMVoidType::get(getContext()), parameters);
  if (Operation *existing = findSymbol()) {
    function = dyn_cast<LLVM::LLVMFuncOp>(existing);
    if (function && function.getFunctionType() == type)
      return success();
    return mlir::emitError(existing->getLoc())
           << "'" << name << "' is taken, and is not an 'llvm.func' of type "
           << type << "; give the " << marks::allocator.wordFor(role)
           << " function another name";
  }
  setInsertionPointToStart(module.getBody());
  function = LLVM::LLVMFuncOp::create(*this, name, type);
  marks::allocator.set(function, role);
  return success();
}

func::CallOp CAdapter::writeCall(ValueRange operands, Type result,
                                 uint64_t variant,
                                 function_ref<Value(ValueRange)> writeBody) {
  assert(function && "the C function is declared first");
  FunctionType type = getFunctionType(operands.getTypes(),
                                      result ? TypeRange(result) : TypeRange());
  std::string symbol = llvm::formatv(
      "{0}.{1:x-}", name,
      llvm::xxh3_64bits(llvm::formatv("{0} {1}", type, variant).str()));
  if (!module.lookupSymbol(symbol)) {
    setInsertionPointAfter(function);
    auto adapter = func::FuncOp::create(*this, symbol, type);
    adapter.setPrivate();
    marks::allocator.set(adapter, role);
    setInsertionPointToStart(adapter.addEntryBlock());
    Value returned = writeBody(adapter.getArguments());
    func::ReturnOp::create(*this,
                           returned ? ValueRange(returned) : ValueRange());
  }
  auto call =
      func::CallOp::create(site, getLoc(), symbol, type.getResults(), operands);
  marks::allocator.set(call, role);
  return call;
}

void CAdapter::writeCall(ValueRange operands,
                         function_ref<void(ValueRange)> writeBody) {
  writeCall(operands, /*result=*/nullptr, /*variant=*/0,
            [&](ValueRange arguments) {
              writeBody(arguments);
              return Value();
            });
}

Value CAdapter::callC(ValueRange operands) {
  auto call = LLVM::CallOp::create(*this, function, operands);
  return call->getNumResults() ? call->getResult(0) : Value();
}

Value CAdapter::constant(int64_t number) {
  return arith::ConstantIntOp::create(*this, sizeType(), number);
}

Value CAdapter::fromIndex(Value index) {
  return arith::IndexCastOp::create(*this, sizeType(), index);
}

Value CAdapter::multiply(Value a, Value b) {
  return arith::MulIOp::create(*this, a, b);
}

MemRefDescriptor CAdapter::descriptorOf(Value memref) {
  return MemRefDescriptor(UnrealizedConversionCastOp::create(
                              *this, lowerType(memref.getType()), memref)
                              .getResult(0));
}

Value CAdapter::toMemRef(MemRefDescriptor descriptor, MemRefType type) {
  return UnrealizedConversionCastOp::create(*this, type, Value(descriptor))
      .getResult(0);
}

Value CAdapter::castPointer(Value pointer, Type type) {
  if (pointer.getType() == type)
    return pointer;
  return LLVM::AddrSpaceCastOp::create(*this, type, pointer);
}

Value CAdapter::advance(Value pointer, MemRefType type, Value elements) {
  return LLVM::GEPOp::create(*this, pointerType(),
                             lowerType(type.getElementType()), pointer,
                             elements);
}

Value CAdapter::bytesOf(MemRefType type, Value elements) {
  Value null = LLVM::ZeroOp::create(*this, pointerType());
  return LLVM::PtrToIntOp::create(*this, sizeType(),
                                  advance(null, type, elements));
}
