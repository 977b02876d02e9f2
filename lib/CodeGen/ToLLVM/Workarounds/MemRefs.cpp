// The memref types and ops that stock lowering refuses or gets wrong.
//
//   memref.expand_shape %m ... into memref<?x?xf32>
//   =>  memref.reinterpret_cast %base, with the sizes and strides worked out

#include "Builders/AllocOps.h"
#include "Builders/RegionOps.h"
#include "Builders/ViewOps.h"
#include "CodeGen/ToLLVM/Workarounds/Workarounds.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

/// Workaround alloca-scope: upstream's lowering fails if the scope has control
/// flow or yields a memref.
static void expandScope(memref::AllocaScopeOp scope) {
  OpBuilder builder(scope);
  Value top = LLVM::StackSaveOp::create(
      builder, scope.getLoc(), LLVM::LLVMPointerType::get(scope.getContext()));
  LLVM::StackRestoreOp::create(builder, scope.getLoc(), top)->moveAfter(scope);
  inlineScope(scope);
}

/// Workaround expand-shape-division: upstream finds a dynamic size by dividing
/// by the rest of its group. It crashes if another of them is dynamic, and
/// fails if one is 0.
static bool defeatsDivision(memref::ExpandShapeOp op) {
  MemRefType type = op.getResultType();
  return llvm::any_of(op.getReassociationIndices(), [&](const auto &group) {
    auto count = [&](int64_t size) {
      return llvm::count_if(
          group, [&](int64_t i) { return type.getDimSize(i) == size; });
    };
    return count(ShapedType::kDynamic) > (count(0) ? 0 : 1);
  });
}

/// Replaces `op` by a view of the buffer that `source` describes.
static void replaceByView(ImplicitLocOpBuilder &builder, Operation *op,
                          memref::ExtractStridedMetadataOp source,
                          ArrayRef<Value> sizes, ArrayRef<Value> strides) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  auto [inType, offset] = type.getStridesAndOffset();
  op->replaceAllUsesWith(memref::ReinterpretCastOp::create(
      builder, type, source.getBaseBuffer(),
      mixAsTyped(builder, offset, source.getOffset()).front(),
      mixAsTyped(builder, type.getShape(), sizes),
      mixAsTyped(builder, inType, strides)));
  op->erase();
}

static void expandReshape(memref::ExpandShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto source = memref::ExtractStridedMetadataOp::create(builder, op.getSrc());
  SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
      builder, op.getLoc(), op.getMixedOutputShape());
  SmallVector<Value> strides(sizes.size());
  for (auto [from, group] : llvm::enumerate(op.getReassociationIndices())) {
    Value stride = source.getStrides()[from];
    for (int64_t i : llvm::reverse(group)) {
      strides[i] = stride;
      stride = arith::MulIOp::create(builder, stride, sizes[i]);
    }
  }
  replaceByView(builder, op, source, sizes, strides);
}

/// Workaround collapse-shape-stride: upstream gives a group the stride of its
/// last dynamic dimension, even if that turns out to have size 1.
static void expandReshape(memref::CollapseShapeOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  auto source = memref::ExtractStridedMetadataOp::create(builder, op.getSrc());
  Value one = arith::ConstantIndexOp::create(builder, 1);
  SmallVector<Value> sizes, strides;
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    Value size = source.getSizes()[group.front()],
          stride = source.getStrides()[group.front()];
    for (int64_t i : llvm::drop_begin(group)) {
      Value isUnit = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                           source.getSizes()[i], one);
      stride = arith::SelectOp::create(builder, isUnit, stride,
                                       source.getStrides()[i]);
      size = arith::MulIOp::create(builder, size, source.getSizes()[i]);
    }
    sizes.push_back(size);
    strides.push_back(stride);
  }
  replaceByView(builder, op, source, sizes, strides);
}

/// Workaround elided-scalar: upstream reads the value of a global of rank 0,
/// and crashes if that is a resource. Gives such a global one dimension.
static void reshapeScalarResources(ModuleOp module) {
  DenseMap<StringAttr, MemRefType> reshaped;
  for (auto global : module.getOps<memref::GlobalOp>()) {
    auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(
        global.getInitialValueAttr());
    if (!resource || global.getType().getRank())
      continue;
    auto type = MemRefType::get({1}, resource.getElementType(), AffineMap(),
                                global.getType().getMemorySpace());
    global.setType(type);
    global.setInitialValueAttr(DenseResourceElementsAttr::get(
        resource.getType().clone({1}), resource.getRawHandle()));
    reshaped[global.getSymNameAttr()] = type;
  }
  module.walk([&](memref::GetGlobalOp op) {
    MemRefType type = reshaped.lookup(op.getNameAttr().getAttr());
    if (!type)
      return;
    IRRewriter rewriter(op);
    Value row =
        memref::GetGlobalOp::create(rewriter, op.getLoc(), type, op.getName());
    rewriter.replaceOp(
        op, writeDenseView(rewriter, op.getLoc(), row, op.getType(), {}));
  });
}

/// Returns the first op that makes or declares a memref for which `matches`
/// holds.
static Operation *findMemRef(ModuleOp module,
                             function_ref<bool(BaseMemRefType)> matches) {
  auto isMatch = [&](Type type) {
    return isa<BaseMemRefType>(type) && matches(cast<BaseMemRefType>(type));
  };
  Operation *found = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    auto global = dyn_cast<memref::GlobalOp>(op);
    if (llvm::any_of(op->getResultTypes(), isMatch) ||
        (global && isMatch(global.getType())) ||
        (function && (llvm::any_of(function.getArgumentTypes(), isMatch) ||
                      llvm::any_of(function.getResultTypes(), isMatch))))
      found = op;
    return WalkResult(failure(found));
  });
  return found;
}

/// Workaround named-space: upstream lowers only a memory space that is a
/// number. On a CPU the others are ordinary memory.
static void dropNamedSpaces(ModuleOp module) {
  auto isNamed = [](BaseMemRefType type) {
    return type.getMemorySpace() && !isa<IntegerAttr>(type.getMemorySpace()) &&
           !isa<LLVM::LLVMDialect>(type.getMemorySpace().getDialect());
  };
  if (!findMemRef(module, isNamed))
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](BaseMemRefType type) -> Type {
    if (!isNamed(type))
      return type;
    if (auto ranked = dyn_cast<MemRefType>(type))
      return MemRefType(MemRefType::Builder(ranked).setMemorySpace({}));
    return UnrankedMemRefType::get(type.getElementType(), Attribute());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

/// Workaround tiled-layout: upstream lowers only layouts that have strides, and
/// says so with no location. Applies any other to the indices.
static LogicalResult normalizeLayouts(ModuleOp module) {
  auto lacksStrides = [](BaseMemRefType type) {
    return type.hasRank() && !cast<MemRefType>(type).isStrided();
  };
  if (!findMemRef(module, lacksStrides))
    return success();
  auto normalize = [&](auto op) {
    if (lacksStrides(op.getType()))
      (void)affine::normalizeMemRef(op);
  };
  SmallVector<Operation *> allocations;
  module.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      allocations.push_back(op);
  });
  for (Operation *op : allocations)
    TypeSwitch<Operation *>(op).Case<memref::AllocOp, memref::AllocaOp>(
        normalize);
  // An op of another dialect is reported as one that has no lowering.
  if (Operation *left = findMemRef(module, lacksStrides);
      left && isa_and_nonnull<func::FuncDialect, memref::MemRefDialect>(
                  left->getDialect()))
    return emitError(left->getLoc())
           << "this memref has a layout without strides, and is used by more "
              "than loads and stores; run 'normalize-memrefs' first";
  return success();
}

/// Workaround memref-align-on-descriptor: stock lowering moves the `llvm.align`
/// of a memref to the address of its descriptor, and fails on that of a result.
static void dropAlignOfMemRefs(func::FuncOp function) {
  auto name = StringAttr::get(function.getContext(),
                              LLVM::LLVMDialect::getAlignAttrName());
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (isa<BaseMemRefType>(type))
      function.removeArgAttr(index, name);
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (isa<BaseMemRefType>(type))
      function.removeResultAttr(index, name);
}

LogicalResult berth::prepareMemRefs(ModuleOp module) {
  dropNamedSpaces(module);
  if (failed(normalizeLayouts(module)))
    return failure();
  reshapeScalarResources(module);
  module.walk([](memref::ExpandShapeOp op) {
    if (defeatsDivision(op))
      expandReshape(op);
  });
  module.walk([](memref::CollapseShapeOp op) {
    if (!op.getSrcType().hasStaticShape() &&
        !op.getSrcType().getLayout().isIdentity())
      expandReshape(op);
  });
  module.walk(dropAlignOfMemRefs);
  module.walk(makeLowerable);
  module.walk(expandScope);
  return success();
}
