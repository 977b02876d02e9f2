// Replaces Enzyme's ops by ours and upstream's.
//
//   %c = enzyme.init : !enzyme.Cache<f32>      %c = berth.tape.create
//   enzyme.push %c, %x                     ->  berth.tape.push %c, %x
//   %y = enzyme.pop %c                         %y = berth.tape.pop %c

#include "Builders/PromoteVariable.h"
#include "Conversion/Import/Enzyme/Enzyme.h"
#include "Conversion/Import/Import.h"
#include "berth/Dialect.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;
using namespace berth::enzyme;

static std::optional<utils::IteratorType> iteratorOf(Attribute attribute) {
  if (auto name = dyn_cast<StringAttr>(attribute))
    return utils::symbolizeIteratorType(name);
  auto known = dyn_cast<linalg::IteratorTypeAttr>(attribute);
  return known ? std::optional(known.getValue()) : std::nullopt;
}

static bool isAddable(Type type) {
  return isa<FloatType, ComplexType>(getElementTypeOrSelf(type)) ||
         getElementTypeOrSelf(type).isSignlessIntOrIndex();
}

/// Whether `op` is a well-formed `genericAdjoint`. Its last operands are its
/// outputs, one for each value of its `addTo`.
static bool isAdjoint(Operation *op) {
  auto maps = op->getAttrOfType<ArrayAttr>("indexing_maps");
  auto iterators = op->getAttrOfType<ArrayAttr>("iterator_types");
  if (!maps || !iterators || op->getNumRegions() != 1 ||
      !op->getRegion(0).hasOneBlock() || op->getRegion(0).front().empty())
    return false;
  Block &body = op->getRegion(0).front();
  Operation &last = body.back();
  size_t operands = op->getNumOperands(), outputs = last.getNumOperands();
  auto scalars = llvm::map_to_vector(op->getOperandTypes(), [](Type type) {
    return isa<MemRefType, TensorType>(type) ? getElementTypeOrSelf(type)
                                             : type;
  });
  return nameOf(&last) == "addTo" && outputs <= operands &&
         llvm::all_of(maps, llvm::IsaPred<AffineMapAttr>) &&
         llvm::all_of(iterators, iteratorOf) && maps.size() == operands &&
         llvm::is_contained({operands, operands - outputs},
                            size_t(body.getNumArguments())) &&
         body.getArgumentTypes() ==
             TypeRange(scalars).take_front(body.getNumArguments()) &&
         last.getOperandTypes() == TypeRange(scalars).take_back(outputs) &&
         llvm::all_of(last.getOperandTypes(), isAddable);
}

static bool isWellFormed(Operation *op) {
  StringRef name = nameOf(op);
  SmallVector<Type> types(op->getOperandTypes());
  llvm::append_range(types, op->getResultTypes());
  auto accesses = [&](bool (*isContainer)(Type), unsigned results) {
    return types.size() == 2 && op->getNumResults() == results &&
           isContainer(types[0]) && heldBy(types[0]) == types[1];
  };
  if (name == "init")
    return !op->getNumOperands() && types.size() == 1 &&
           (isCache(types[0]) || isGradient(types[0]));
  if (name == "push" || name == "pop")
    return accesses(isCache, name == "pop");
  if (name == "set" || name == "get")
    return accesses(isGradient, name == "get");
  if (name == "addTo")
    return !op->getNextNode() && nameOf(op->getParentOp()) == "genericAdjoint";
  return name != "genericAdjoint" || isAdjoint(op);
}

LogicalResult enzyme::checkOps(ModuleOp module) {
  auto check = [](Operation *op) -> WalkResult {
    if (nameOf(op).empty() || isWellFormed(op))
      return success();
    return emitError(op->getLoc())
           << "this '" << op->getName()
           << "' does not have the operands, results and types of Enzyme's op";
  };
  return failure(module.walk(check).wasInterrupted());
}

static Value add(ImplicitLocOpBuilder &builder, Value a, Value b) {
  if (isa<ComplexType>(a.getType()))
    return complex::AddOp::create(builder, a, b);
  if (isa<FloatType>(getElementTypeOrSelf(a)))
    return arith::AddFOp::create(builder, a, b);
  return arith::AddIOp::create(builder, a, b);
}

static void importAdjoint(Operation *op) {
  Block &body = op->getRegion(0).front();
  Operation *last = &body.back();
  unsigned outputs = last->getNumOperands();
  if (body.getNumArguments() < op->getNumOperands())
    for (Type type : last->getOperandTypes())
      body.addArgument(type, op->getLoc());
  ImplicitLocOpBuilder builder(last->getLoc(), last);
  SmallVector<Value> sums;
  for (auto [old, more] :
       llvm::zip(body.getArguments().take_back(outputs), last->getOperands()))
    sums.push_back(add(builder, old, more));
  linalg::YieldOp::create(builder, sums);
  last->erase();

  builder.setInsertionPoint(op);
  auto generic = linalg::GenericOp::create(
      builder, op->getLoc(), op->getResultTypes(),
      op->getOperands().drop_back(outputs),
      op->getOperands().take_back(outputs),
      llvm::to_vector(op->getAttrOfType<ArrayAttr>("indexing_maps")
                          .getAsValueRange<AffineMapAttr>()),
      llvm::map_to_vector(op->getAttrOfType<ArrayAttr>("iterator_types"),
                          [](Attribute one) { return *iteratorOf(one); }));
  generic.getRegion().takeBody(op->getRegion(0));
  op->replaceAllUsesWith(generic);
  op->erase();
}

/// Returns what a gradient holds before it is set.
static Value writeUnset(ImplicitLocOpBuilder &builder, Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return tensor::EmptyOp::create(
        builder, tensor,
        SmallVector<Value>(tensor.getNumDynamicDims(),
                           arith::ConstantIndexOp::create(builder, 0)));
  if (type.isSignlessIntOrIndexOrFloat())
    return arith::ConstantOp::create(builder, builder.getZeroAttr(type));
  return ub::PoisonOp::create(builder, type);
}

/// Turns a gradient that is only read and set into SSA values.
static void promoteGradient(Operation *init) {
  Value gradient = init->getResult(0);
  Operation *first = nullptr;
  bool isInOneBlock = true;
  for (OpOperand &use : gradient.getUses()) {
    if (use.getOperandNumber() ||
        !llvm::is_contained({"get", "set"}, nameOf(use.getOwner())))
      return;
    Operation *op = init->getBlock()->findAncestorOpInBlock(*use.getOwner());
    isInOneBlock &= op != nullptr;
    if (op && (!first || op->isBeforeInBlock(first)))
      first = op;
  }
  ImplicitLocOpBuilder builder(init->getLoc(), init);
  bool isSetFirst = isInOneBlock && first && nameOf(first) == "set";
  (void)promoteVariable(
      init,
      isSetFirst ? Value() : writeUnset(builder, heldBy(gradient.getType())),
      [](Operation *op) {
        return nameOf(op) == "set" ? op->getOperand(1) : Value();
      });
}

/// Replaces an op on a cache or a gradient by ops on a tape. A gradient that
/// could not be promoted is a tape that always holds one value.
static void importAccess(Operation *op) {
  StringRef name = nameOf(op);
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value container =
      name == "init" ? Value(op->getResult(0)) : op->getOperand(0);
  Value result;
  if (name == "init") {
    Type held = heldBy(container.getType());
    result = CreateOp::create(builder, TapeType::get(op->getContext(), held));
    if (isGradient(container.getType()))
      PushOp::create(builder, result, writeUnset(builder, held));
  }
  if (name == "pop" || name == "get" || name == "set")
    result = PopOp::create(builder, heldBy(container.getType()), container);
  if (name == "push" || name == "set" || name == "get")
    PushOp::create(builder, container,
                   name == "get" ? result : op->getOperand(1));
  if (op->getNumResults())
    op->getResult(0).replaceAllUsesWith(result);
  op->erase();
}

static void importOp(Operation *op) {
  StringRef name = nameOf(op);
  auto memref = op->getNumOperands() == 1
                    ? dyn_cast<MemRefType>(op->getOperandTypes()[0])
                    : nullptr;
  if (llvm::is_contained({"init", "push", "pop", "set", "get"}, name)) {
    importAccess(op);
  } else if (name == "genericAdjoint") {
    importAdjoint(op);
  } else if (name == "ignore_derivatives" &&
             op->getOperandTypes() == op->getResultTypes()) {
    op->replaceAllUsesWith(op->getOperands());
    op->erase();
  } else if (name == "fill_zero" && memref && !op->getNumResults() &&
             memref.getElementType().isSignlessIntOrIndexOrFloat()) {
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    linalg::FillOp::create(builder,
                           writeUnset(builder, memref.getElementType()),
                           op->getOperands());
    op->erase();
  }
}

/// Turns an op on memrefs of memrefs into loops, since placement follows
/// buffers into a memref only by loads and stores.
static void exposeEntries(linalg::GenericOp generic) {
  IRRewriter rewriter(generic);
  if (generic.hasPureBufferSemantics() &&
      llvm::any_of(generic.getBody()->getArgumentTypes(),
                   llvm::IsaPred<MemRefType>) &&
      succeeded(linalg::linalgOpToLoops(rewriter, generic)))
    generic.erase();
}

LogicalResult enzyme::importOps(ModuleOp module) {
  if (!module.getContext()->getLoadedDialect("enzyme"))
    return success();
  if (failed(flattenCaches(module, /*keepsBuffersInSight=*/true)))
    return failure();
  SmallVector<Operation *> gradients;
  module.walk([&](Operation *op) {
    if (nameOf(op) == "init" && isGradient(op->getResultTypes()[0]))
      gradients.push_back(op);
  });
  llvm::for_each(gradients, promoteGradient);
  module.walk(importOp);
  module.walk(exposeEntries);

  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) -> std::optional<Type> {
    if (!isCache(type) && !isGradient(type))
      return std::nullopt;
    return TapeType::get(type.getContext(), heldBy(type));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  return success();
}
