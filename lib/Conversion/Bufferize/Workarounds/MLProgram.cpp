#include "Conversion/Bufferize/Workarounds/MLProgram.h"

#include "Conversion/Bufferize/Copies.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace berth;

using namespace mlir::ml_program;

LogicalResult berth::convertMLProgramFunctions(ModuleOp module) {
  WalkResult result = module.walk([](FunctionOpInterface op) -> WalkResult {
    if (!isa<ml_program::FuncOp, SubgraphOp>(*op))
      return success();
    if (isa<SubgraphOp>(*op) && !op.isExternal() &&
        !sortTopologically(&op.front()))
      return emitError(op.getLoc()) << "the ops of '" << op.getName()
                                    << "' depend on each other in a cycle, so "
                                       "they have no order to run in";
    IRRewriter rewriter(op);
    auto function =
        func::FuncOp::create(rewriter, op.getLoc(), op.getName(),
                             cast<FunctionType>(op.getFunctionType()));
    function->setAttrs(op->getAttrDictionary());
    function.getBody().takeBody(op.getFunctionBody());
    for (Block &block : function) {
      Operation *exit = block.getTerminator();
      rewriter.setInsertionPoint(exit);
      if (isa<ml_program::ReturnOp, OutputOp>(exit))
        rewriter.replaceOpWithNewOp<func::ReturnOp>(exit, exit->getOperands());
    }
    op.erase();
    return success();
  });
  return failure(result.wasInterrupted());
}

/// Returns the memref that holds the value of `global`, or null if none can. A
/// vector is held as its lanes, which can have an initial value.
static MemRefType storageOf(GlobalOp global) {
  Type type = global.getType();
  auto elements = dyn_cast_if_present<ElementsAttr>(global.getValueAttr());
  if (auto tensor = dyn_cast<TensorType>(type)) {
    if (!tensor.hasStaticShape() && elements)
      tensor = tensor.clone(elements.getShapedType().getShape());
    return tensor.hasStaticShape() &&
                   MemRefType::isValidElementType(tensor.getElementType())
               ? denseTypeOf(cast<RankedTensorType>(tensor))
               : nullptr;
  }
  if (auto vector = dyn_cast<VectorType>(type); vector && !vector.isScalable())
    return MemRefType::get(vector.getShape(), vector.getElementType());
  return MemRefType::isValidElementType(type) ? MemRefType::get({}, type)
                                              : nullptr;
}

/// Returns the initial value as `memref.global` takes it: null if it is
/// external.
static FailureOr<Attribute> initialValueOf(GlobalOp global,
                                           MemRefType storage) {
  Builder builder(global);
  auto type =
      RankedTensorType::get(storage.getShape(), storage.getElementType());
  Attribute value = global.getValueAttr();
  if (!value) {
    Attribute zeros = builder.getZeroAttr(type);
    return zeros ? zeros : builder.getUnitAttr();
  }
  if (isa<ExternAttr>(value))
    return Attribute();
  if (auto elements = dyn_cast<ElementsAttr>(value);
      elements && elements.getElementType() == type.getElementType() &&
      elements.getShapedType().getShape() == type.getShape()) {
    auto dense = dyn_cast<DenseElementsAttr>(value);
    return dense ? dense.reshape(type) : value;
  }
  if (auto number = dyn_cast<complex::NumberAttr>(value);
      number && number.getType() == global.getType())
    return Attribute(DenseElementsAttr::get(
        type, std::complex<APFloat>(number.getReal(), number.getImag())));
  if (isa<IntegerAttr, FloatAttr>(value) &&
      cast<TypedAttr>(value).getType() == type.getElementType())
    return Attribute(DenseElementsAttr::get(type, value));
  return emitError(global.getLoc())
         << "the initial value of '" << global.getSymName()
         << "' is not one of its type, " << global.getType();
}

static SmallVector<Value> originOf(ImplicitLocOpBuilder &builder,
                                   VectorType type) {
  return SmallVector<Value>(type.getRank(),
                            arith::ConstantIndexOp::create(builder, 0));
}

static Value writeLoad(ImplicitLocOpBuilder &builder, GlobalOp global,
                       Value memref) {
  Type type = global.getType();
  if (auto vector = dyn_cast<VectorType>(type); vector && !vector.isScalable())
    return vector::LoadOp::create(builder, vector, memref,
                                  originOf(builder, vector));
  if (!isa<TensorType>(type))
    return memref::LoadOp::create(builder, memref, ValueRange());
  auto storage = cast<MemRefType>(memref.getType());
  Value tensor = bufferization::ToTensorOp::create(
      builder,
      RankedTensorType::get(storage.getShape(), storage.getElementType(),
                            storage.getMemorySpace()),
      memref, /*restrict=*/true);
  if (global.getIsMutable())
    tensor = copyOfTensor(builder, tensor);
  return tensor.getType() == type
             ? tensor
             : tensor::CastOp::create(builder, type, tensor);
}

static void writeStore(ImplicitLocOpBuilder &builder, Value value,
                       Value memref) {
  if (auto vector = dyn_cast<VectorType>(value.getType());
      vector && !vector.isScalable())
    vector::StoreOp::create(builder, value, memref, originOf(builder, vector));
  else if (isa<TensorType>(value.getType()))
    bufferization::MaterializeInDestinationOp::create(builder, builder.getLoc(),
                                                      value, memref)
        .setWritable(true);
  else
    memref::StoreOp::create(builder, value, memref, ValueRange());
}

namespace {
/// Where a global of dynamic shape keeps what was last stored to it: in a
/// buffer on the heap, which the next store frees.
class HeapValue {
public:
  HeapValue(GlobalOp global, SymbolTable &symbols)
      : type(denseTypeOf(cast<RankedTensorType>(global.getType()))) {
    OpBuilder builder(global);
    auto define = [&](StringRef suffix, Type element, Attribute value) {
      auto cell = memref::GlobalOp::create(
          builder, global.getLoc(), (global.getSymName() + suffix).str(),
          builder.getStringAttr("private"), MemRefType::get({}, element), value,
          /*constant=*/false, /*alignment=*/nullptr);
      symbols.insert(cell);
      return cell;
    };
    buffer = define(".buffer", type, builder.getUnitAttr());
    isStored = define(
        ".is_stored", builder.getI1Type(),
        builder.getZeroAttr(RankedTensorType::get({}, builder.getI1Type())));
  }

  /// Returns the buffer, or `initial` before the first store. `initial` is null
  /// if the global has no initial value.
  Value load(ImplicitLocOpBuilder &builder, Value initial) {
    if (!initial)
      return read(builder, buffer);
    auto branch = scf::IfOp::create(builder, type, read(builder, isStored),
                                    /*withElseRegion=*/true);
    auto then =
        ImplicitLocOpBuilder::atBlockEnd(builder.getLoc(), branch.thenBlock());
    scf::YieldOp::create(then, read(then, buffer));
    auto otherwise =
        ImplicitLocOpBuilder::atBlockEnd(builder.getLoc(), branch.elseBlock());
    scf::YieldOp::create(
        otherwise, Value(memref::CastOp::create(otherwise, type, initial)));
    return branch.getResult(0);
  }

  /// Returns a new buffer with the sizes of `tensor`, which replaces the old
  /// one.
  Value renew(ImplicitLocOpBuilder &builder, Value tensor) {
    auto branch = scf::IfOp::create(builder, read(builder, isStored),
                                    /*withElseRegion=*/false);
    auto then = ImplicitLocOpBuilder::atBlockBegin(builder.getLoc(),
                                                   branch.thenBlock());
    memref::DeallocOp::create(then, read(then, buffer));
    Value fresh = memref::AllocOp::create(
        builder, type,
        tensor::createDynamicDimValues(builder, builder.getLoc(), tensor));
    memref::StoreOp::create(builder, fresh, addressOf(builder, buffer),
                            ValueRange());
    Value yes = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
    memref::StoreOp::create(builder, yes, addressOf(builder, isStored),
                            ValueRange());
    return fresh;
  }

private:
  static Value addressOf(ImplicitLocOpBuilder &builder, memref::GlobalOp cell) {
    return memref::GetGlobalOp::create(builder, cell.getType(),
                                       cell.getSymName());
  }
  static Value read(ImplicitLocOpBuilder &builder, memref::GlobalOp cell) {
    return memref::LoadOp::create(builder, addressOf(builder, cell),
                                  ValueRange());
  }

  MemRefType type;
  memref::GlobalOp buffer, isStored;
};
} // namespace

using HeapValues = DenseMap<Operation *, HeapValue>;

static bool isResizable(GlobalOp global) {
  auto tensor = dyn_cast<RankedTensorType>(global.getType());
  return tensor && !tensor.hasStaticShape() && global.getIsMutable() &&
         MemRefType::isValidElementType(tensor.getElementType()) &&
         !isa_and_nonnull<ExternAttr>(global.getValueAttr());
}

static LogicalResult
convertAccess(Operation *op, SymbolTableCollection &symbols, HeapValues &heap) {
  auto name = op->getAttrOfType<SymbolRefAttr>("global");
  auto global = symbols.lookupNearestSymbolFrom<GlobalOp>(op, name);
  if (!global || !isa<FlatSymbolRefAttr>(name))
    return emitError(op->getLoc()) << name
                                   << " lies in another module, where a memref "
                                      "cannot be reached; move it to this one";
  bool isStore = isa<GlobalStoreOp, GlobalStoreGraphOp>(op);
  MemRefType storage = storageOf(global);
  auto tensor = dyn_cast<TensorType>(global.getType());
  if (tensor && !tensor.hasStaticShape() && !isResizable(global) &&
      (isStore || !storage))
    return emitError(op->getLoc())
           << name << " is external or unranked, so its type, " << tensor
           << ", must say how large it is; give it a static shape";
  if (!storage && !isResizable(global))
    return success();
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value memref;
  if (storage)
    memref = memref::GetGlobalOp::create(builder, storage, global.getSymName());
  if (isResizable(global)) {
    HeapValue &value =
        heap.try_emplace(global, global,
                         symbols.getSymbolTable(global->getParentOp()))
            .first->second;
    memref = isStore ? value.renew(builder, op->getOperand(0))
                     : value.load(builder, memref);
  }
  SmallVector<Value> results;
  if (isStore)
    writeStore(builder, op->getOperand(0), memref);
  else
    results.push_back(writeLoad(builder, global, memref));
  // The order of the ops now does what the tokens did.
  if (isa<GlobalLoadGraphOp, GlobalStoreGraphOp>(op))
    results.push_back(
        TokenOp::create(builder, op->getResults().back().getType()));
  op->replaceAllUsesWith(results);
  op->erase();
  return success();
}

static LogicalResult convert(GlobalOp global) {
  MemRefType storage = storageOf(global);
  if (!storage) {
    if (isResizable(global))
      global.erase();
    return success();
  }
  FailureOr<Attribute> value = initialValueOf(global, storage);
  if (failed(value))
    return failure();
  // An external global must be public, or stock lowering defines it in this
  // module.
  if (!*value)
    global.removeSymVisibilityAttr();
  IRRewriter rewriter(global);
  rewriter.replaceOpWithNewOp<memref::GlobalOp>(
      global, global.getSymName(), global.getSymVisibilityAttr(), storage,
      *value,
      /*constant=*/!global.getIsMutable(), /*alignment=*/nullptr);
  return success();
}

LogicalResult berth::convertMLProgramGlobals(ModuleOp module) {
  SymbolTableCollection symbols;
  HeapValues heap;
  WalkResult accesses = module.walk([&](Operation *op) -> WalkResult {
    return isa<GlobalLoadOp, GlobalLoadConstOp, GlobalLoadGraphOp,
               GlobalStoreOp, GlobalStoreGraphOp>(op)
               ? convertAccess(op, symbols, heap)
               : success();
  });
  if (accesses.wasInterrupted())
    return failure();
  module.walk([](TokenOp token) {
    if (token->use_empty())
      token.erase();
  });
  return failure(
      module.walk([](GlobalOp global) { return WalkResult(convert(global)); })
          .wasInterrupted());
}
