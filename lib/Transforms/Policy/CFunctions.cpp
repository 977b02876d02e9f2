// Allocates, frees, copies and transfers by calling C functions that take plain
// pointers.
//
// No upstream op turns a pointer into a memref, short of the LLVM dialect. Each
// such step goes in a small adapter, one for each function and memref type, so
// the program itself stays free of LLVM ops.

#include "Transforms/Policy/CFunctions.h"

#include "Dialect/Marks.h"
#include "Transforms/Policy/Dma.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace berth;

namespace {
/// One call of an adapter, and the tools to write its body.
class Adapter {
public:
  Adapter(OpBuilder &site, Location location, StringRef name, StringRef role)
      : site(site), builder(location, site.getContext()), name(name),
        role(role), module(moduleAround(site)),
        converter(site.getContext(),
                  LowerToLLVMOptions(site.getContext(), DataLayout(module))),
        size(converter.getIndexType()),
        pointer(LLVM::LLVMPointerType::get(site.getContext())) {}

  FailureOr<Value> allocate(MemRefType type, ValueRange sizes,
                            uint64_t alignment) {
    if (!type.getLayout().isIdentity() || !converter.convertType(type) ||
        failed(declare(pointer, {size, size})))
      return failure();
    func::CallOp made = call(sizes, type, alignment, [&](ValueRange given) {
      return SmallVector<Value>{writeAllocate(type, given, alignment)};
    });
    made->setAttr(marks::alignment, builder.getI64IntegerAttr(alignment));
    return made.getResult(0);
  }

  LogicalResult free(Value memref) {
    if (!converter.convertType(memref.getType()) ||
        failed(declare({}, pointer)))
      return failure();
    call(memref, {}, 0, [&](ValueRange given) {
      writeFree(given[0]);
      return SmallVector<Value>();
    });
    return success();
  }

  LogicalResult copy(Value from, Value to) {
    auto isAddressable = [&](Value memref) {
      return isa<MemRefType>(memref.getType()) &&
             converter.convertType(memref.getType());
    };
    if (!isAddressable(from) || !isAddressable(to)) {
      emitWarning(builder.getLoc()) << "this copy does not go through '" << name
                                    << "', which needs ranked, strided memrefs";
      memref::CopyOp::create(site, builder.getLoc(), from, to);
      return success();
    }
    if (failed(declare({}, {pointer, pointer, size})))
      return failure();
    call({from, to}, {}, 0, [&](ValueRange given) {
      writeCopy(given[0], given[1]);
      return SmallVector<Value>();
    });
    return success();
  }

  LogicalResult start(ValueRange operands) {
    return callEngine(
        operands, {pointer, pointer, pointer, size, size, size, size},
        [&](ValueRange given) { writeStart(*Transfer::of(given)); });
  }

  LogicalResult wait(ValueRange operands) {
    return callEngine(operands, pointer, [&](ValueRange given) {
      LLVM::CallOp::create(builder, function, addressOf(*awaitedTag(given)));
    });
  }

private:
  LogicalResult callEngine(ValueRange operands, ArrayRef<Type> parameters,
                           function_ref<void(ValueRange)> writeBody) {
    for (Type type : operands.getTypes())
      if (!converter.convertType(type))
        return emitError(builder.getLoc())
               << "'" << name << "' takes addresses, and " << type
               << " has none in LLVM; give its memory space as a number";
    // The name is fixed, so a symbol of the user's is no choice of engine.
    Operation *existing = module.lookupSymbol(name);
    if (existing &&
        existing->getAttr(marks::allocator) != builder.getStringAttr(role))
      return emitError(existing->getLoc())
             << "'" << name << "' is the name of the C function that DMA ops "
             << "call; give this symbol another name";
    if (failed(declare({}, parameters)))
      return failure();
    call(operands, {}, 0, [&](ValueRange given) {
      writeBody(given);
      return SmallVector<Value>();
    });
    return success();
  }

  static ModuleOp moduleAround(OpBuilder &site) {
    Operation *parent = site.getInsertionBlock()->getParentOp();
    auto module = dyn_cast<ModuleOp>(parent);
    return module ? module : parent->getParentOfType<ModuleOp>();
  }

  LogicalResult declare(Type result, ArrayRef<Type> parameters) {
    auto type = LLVM::LLVMFunctionType::get(
        result ? result : LLVM::LLVMVoidType::get(site.getContext()),
        parameters);
    if (Operation *existing = module.lookupSymbol(name)) {
      function = dyn_cast<LLVM::LLVMFuncOp>(existing);
      if (function && function.getFunctionType() == type)
        return success();
      return emitError(existing->getLoc())
             << "'" << name << "' is taken, and is not an 'llvm.func' of type "
             << type << "; give the " << role << " function another name";
    }
    builder.setInsertionPointToStart(module.getBody());
    function = LLVM::LLVMFuncOp::create(builder, name, type);
    function->setAttr(marks::allocator, builder.getStringAttr(role));
    return success();
  }

  func::CallOp call(ValueRange operands, TypeRange results, uint64_t variant,
                    function_ref<SmallVector<Value>(ValueRange)> writeBody) {
    FunctionType type = builder.getFunctionType(operands.getTypes(), results);
    std::string symbol = llvm::formatv(
        "{0}.{1:x-}", name,
        llvm::xxh3_64bits(llvm::formatv("{0} {1}", type, variant).str()));
    if (!module.lookupSymbol(symbol)) {
      builder.setInsertionPointAfter(function);
      auto adapter = func::FuncOp::create(builder, symbol, type);
      adapter.setPrivate();
      adapter->setAttr(marks::allocator, builder.getStringAttr(role));
      builder.setInsertionPointToStart(adapter.addEntryBlock());
      SmallVector<Value> returned = writeBody(adapter.getArguments());
      func::ReturnOp::create(builder, returned);
    }
    auto made =
        func::CallOp::create(site, builder.getLoc(), symbol, results, operands);
    made->setAttr(marks::allocator, builder.getStringAttr(role));
    return made;
  }

  Value constant(int64_t number) {
    return arith::ConstantIntOp::create(builder, size, number);
  }
  Value times(Value a, Value b) { return arith::MulIOp::create(builder, a, b); }
  Value convert(Value value, Type type) {
    return UnrealizedConversionCastOp::create(builder, type, value)
        .getResult(0);
  }
  Value lowered(Value memref) {
    return convert(memref, converter.convertType(memref.getType()));
  }
  Value inSpace(Value address, Type type) {
    if (address.getType() == type)
      return address;
    return LLVM::AddrSpaceCastOp::create(builder, type, address);
  }
  Value advance(Value address, MemRefType type, Value elements) {
    return LLVM::GEPOp::create(builder, pointer,
                               converter.convertType(type.getElementType()),
                               address, elements);
  }
  Value bytesOf(MemRefType type, Value elements) {
    Value null = LLVM::ZeroOp::create(builder, pointer);
    return LLVM::PtrToIntOp::create(builder, size,
                                    advance(null, type, elements));
  }

  Value writeAllocate(MemRefType type, ValueRange sizes, int64_t alignment) {
    Location location = builder.getLoc();
    auto descriptor = MemRefDescriptor::poison(builder, location,
                                               converter.convertType(type));
    Value count = constant(1);
    for (int64_t i = type.getRank(); i--;) {
      Value length = type.isDynamicDim(i)
                         ? arith::IndexCastOp::create(
                               builder, size, sizes[type.getDynamicDimIndex(i)])
                         : constant(type.getDimSize(i));
      descriptor.setSize(builder, location, i, length);
      descriptor.setStride(builder, location, i, count);
      count = times(count, length);
    }
    // Never 0, so that each block has an address of its own.
    Value bytes =
        arith::MaxUIOp::create(builder, bytesOf(type, count), constant(1));
    bytes = arith::AddIOp::create(builder, bytes, constant(alignment - 1));
    bytes = arith::AndIOp::create(builder, bytes, constant(-alignment));
    Value block = LLVM::CallOp::create(builder, function,
                                       ValueRange{constant(alignment), bytes})
                      .getResult();
    Value null = LLVM::ZeroOp::create(builder, pointer);
    cf::AssertOp::create(
        builder,
        LLVM::ICmpOp::create(builder, LLVM::ICmpPredicate::ne, block, null),
        "berth: out of memory");
    block = inSpace(block, descriptor.getElementPtrType());
    descriptor.setAllocatedPtr(builder, location, block);
    descriptor.setAlignedPtr(builder, location, block);
    descriptor.setConstantOffset(builder, location, 0);
    return convert(descriptor, type);
  }

  void writeFree(Value memref) {
    // Each descriptor starts with the same pointer, whatever its rank.
    if (auto type = dyn_cast<UnrankedMemRefType>(memref.getType()))
      memref = memref::ReinterpretCastOp::create(
          builder,
          MemRefType::get({}, type.getElementType(), AffineMap(),
                          type.getMemorySpace()),
          memref, int64_t(0), ArrayRef<int64_t>(), ArrayRef<int64_t>());
    Value block = MemRefDescriptor(lowered(memref))
                      .allocatedPtr(builder, builder.getLoc());
    LLVM::CallOp::create(builder, function, inSpace(block, pointer));
  }

  /// The first dimension from which on the elements are surely contiguous.
  static int64_t firstContiguous(MemRefType type) {
    if (type.getLayout().isIdentity())
      return 0;
    return type.getRank() - type.getNumContiguousTrailingDims();
  }

  void writeCopy(Value from, Value to) {
    Location location = builder.getLoc();
    auto type = cast<MemRefType>(from.getType());
    int64_t loops = std::max(firstContiguous(type),
                             firstContiguous(cast<MemRefType>(to.getType())));
    MemRefDescriptor source(lowered(from)), target(lowered(to));
    Value count = constant(1);
    for (int64_t i = loops; i < type.getRank(); ++i)
      count = times(count, source.size(builder, location, i));
    Value bytes = bytesOf(type, count);

    OpBuilder::InsertionGuard guard(builder);
    SmallVector<Value> indices;
    for (int64_t i = 0; i < loops; ++i) {
      Value zero = constant(0), one = constant(1);
      auto loop = scf::ForOp::create(builder, zero,
                                     source.size(builder, location, i), one);
      builder.setInsertionPointToStart(loop.getBody());
      indices.push_back(loop.getInductionVar());
    }
    auto addressIn = [&](MemRefDescriptor descriptor) {
      Value offset = descriptor.offset(builder, location);
      for (auto [i, index] : llvm::enumerate(indices))
        offset = arith::AddIOp::create(
            builder, offset,
            times(index, descriptor.stride(builder, location, i)));
      return advance(inSpace(descriptor.alignedPtr(builder, location), pointer),
                     type, offset);
    };
    LLVM::CallOp::create(
        builder, function,
        ValueRange{addressIn(target), addressIn(source), bytes});
  }

  Value integer(Value index) {
    return arith::IndexCastOp::create(builder, size, index);
  }
  Value addressOf(const Transfer::Element &element, Value offset = {}) {
    Value base = MemRefDescriptor(lowered(element.memref))
                     .alignedPtr(builder, builder.getLoc());
    base = inSpace(base, pointer);
    return advance(base, element.type(),
                   integer(offset ? offset : element.writeOffset(builder)));
  }

  void writeStart(const Transfer &transfer) {
    Value tag = addressOf(transfer.tag);
    Value elementBytes = bytesOf(transfer.from.type(), constant(1));
    auto inBytes = [&](Value elements) {
      return times(integer(elements), elementBytes);
    };
    for (auto [number, runs] : llvm::enumerate(transfer.writeRuns(builder))) {
      OpBuilder::InsertionGuard guard(builder);
      // Nearly always, no short run is left.
      if (number) {
        Value length = integer(runs.length);
        Value any = arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                                          length, constant(0));
        builder.setInsertionPointToStart(
            scf::IfOp::create(builder, any, /*withElseRegion=*/false)
                .thenBlock());
      }
      LLVM::CallOp::create(
          builder, function,
          ValueRange{tag, addressOf(transfer.to, runs.to.offset),
                     addressOf(transfer.from, runs.from.offset),
                     integer(runs.count), inBytes(runs.length),
                     inBytes(runs.to.step), inBytes(runs.from.step)});
    }
  }

  OpBuilder &site;
  ImplicitLocOpBuilder builder;
  StringRef name, role;
  ModuleOp module;
  LLVMTypeConverter converter;
  Type size, pointer;
  LLVM::LLVMFuncOp function;
};
} // namespace

SpacePolicy::Allocate berth::allocateByCalling(std::string name) {
  auto write = [name](OpBuilder &builder, Location location, MemRefType type,
                      ValueRange sizes, unsigned alignment) {
    return Adapter(builder, location, name, marks::allocates)
        .allocate(type, sizes, llvm::PowerOf2Ceil(std::max(alignment, 1U)));
  };
  return {write, std::move(name)};
}

SpacePolicy::Free berth::freeByCalling(std::string name) {
  auto write = [name](OpBuilder &builder, Location location, Value memref) {
    return Adapter(builder, location, name, marks::frees).free(memref);
  };
  return {write, std::move(name)};
}

SpacePolicy::Copy berth::copyByCalling(std::string name) {
  auto write = [name](OpBuilder &builder, Location location, Value from,
                      Value to) {
    return Adapter(builder, location, name, marks::copies).copy(from, to);
  };
  return {write, std::move(name)};
}

LogicalResult berth::callDmaStart(OpBuilder &builder, Location location,
                                  ValueRange operands) {
  return Adapter(builder, location, "berth_dma_start", marks::starts)
      .start(operands);
}

LogicalResult berth::callDmaWait(OpBuilder &builder, Location location,
                                 ValueRange operands) {
  return Adapter(builder, location, "berth_dma_wait", marks::waits)
      .wait(operands);
}
