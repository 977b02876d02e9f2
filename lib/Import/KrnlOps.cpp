// The ops that onnx-mlir leaves around its buffers. One in a form that upstream
// has no op for stays, and is then treated as any unknown op.

#include "Import/Krnl.h"
#include "Plan/Marks.h"
#include "Policy/StockOps.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;

static MemRefType denseTypeOf(Value value) {
  auto type = dyn_cast<MemRefType>(value.getType());
  return type && type.getLayout().isIdentity() ? type : nullptr;
}

/// `value` with the shape and the scalars of `type`; null if it cannot have
/// them.
static Attribute contentsFor(MemRefType type, Attribute value) {
  auto elements = dyn_cast<ElementsAttr>(value);
  auto tensor = RankedTensorType::get(type.getShape(), type.getElementType());
  if (!elements || elements.getNumElements() != type.getNumElements())
    return nullptr;
  Type given = elements.getElementType(), wanted = type.getElementType();
  if (given != wanted &&
      !(given.isInteger() && wanted.isInteger(given.getIntOrFloatBitWidth())))
    return nullptr;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseResourceElementsAttr::get(tensor, resource.getRawHandle());
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  return dense ? dense.bitcast(wanted).reshape(tensor) : nullptr;
}

static void importGlobal(Operation *op, SymbolTableCollection &symbols) {
  MemRefType type =
      op->getNumResults() == 1 ? denseTypeOf(op->getResult(0)) : nullptr;
  Attribute value = op->getAttr("value");
  if (!type || !type.hasStaticShape())
    return;
  OpBuilder builder(op->getContext());
  Attribute contents = value ? contentsFor(type, value) : builder.getUnitAttr();
  if (!contents)
    return;
  auto name = op->getAttrOfType<StringAttr>("name");
  auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
  int64_t bytes = alignment ? alignment.getValue().getLimitedValue() : 0;
  auto global = memref::GlobalOp::create(
      builder, op->getLoc(), name && !name.empty() ? name.strref() : "constant",
      builder.getStringAttr("private"), type, contents, bool(value),
      Policy::isValidAlignment(bytes) ? builder.getI64IntegerAttr(bytes)
                                      : nullptr);
  Operation *module = SymbolTable::getNearestSymbolTable(op);
  symbols.getSymbolTable(module).insert(global,
                                        module->getRegion(0).front().begin());
  for (Operation *user : llvm::to_vector(op->getUsers()))
    if (isa<memref::DeallocOp>(user))
      user->erase();
  builder.setInsertionPoint(op);
  op->replaceAllUsesWith(memref::GetGlobalOp::create(builder, op->getLoc(),
                                                     type, global.getName()));
  op->erase();
}

/// (target, source, elements, target's offset, source's offset). The older form
/// has no offsets, and counts bytes.
static void importMemcpy(Operation *op, const Policy &policy) {
  unsigned count = op->getNumOperands();
  if ((count != 3 && count != 5) || op->getNumResults())
    return;
  MemRefType to = denseTypeOf(op->getOperand(0));
  MemRefType from = denseTypeOf(op->getOperand(1));
  if (!to || !from || to.getElementType() != from.getElementType() ||
      (count == 3 && !to.getElementType().isIntOrFloat()) ||
      !llvm::all_of(op->getOperands().drop_front(2), [](Value number) {
        return number.getType().isSignlessIntOrIndex();
      }))
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  auto indexAt = [&](unsigned number) {
    return getValueOrCreateCastToIndexLike(
        builder, op->getLoc(), builder.getIndexType(), op->getOperand(number));
  };
  Value elements = indexAt(2);
  if (auto constant = getConstantIntValue(op->getOperand(2)))
    elements = arith::ConstantIndexOp::create(builder, *constant);
  if (count == 3)
    elements = builder.createOrFold<arith::DivUIOp>(
        elements,
        arith::ConstantIndexOp::create(
            builder, llvm::PowerOf2Ceil(
                         llvm::divideCeil(to.getElementTypeBitWidth(), 8))));
  auto foldedUnlessNegative = [](Value number) {
    return getConstantIntValue(number) >= 0 ? getAsOpFoldResult(number)
                                            : number;
  };
  auto runIn = [&](unsigned side) -> Value {
    Value memref = op->getOperand(side);
    OpFoldResult size = foldedUnlessNegative(elements);
    OpFoldResult offset = count == 3 ? builder.getIndexAttr(0)
                                     : foldedUnlessNegative(indexAt(3 + side));
    auto type = cast<MemRefType>(memref.getType());
    int64_t start = getConstantIntValue(offset).value_or(ShapedType::kDynamic);
    auto run = MemRefType::get(
        {getConstantIntValue(size).value_or(ShapedType::kDynamic)},
        type.getElementType(),
        start ? StridedLayoutAttr::get(op->getContext(), start, {1})
              : MemRefLayoutAttrInterface(),
        type.getMemorySpace());
    return memref::ReinterpretCastOp::create(
        builder, run, memref, offset, ArrayRef(size),
        ArrayRef<OpFoldResult>(builder.getIndexAttr(1)));
  };
  Value source = runIn(1);
  writeCopy(builder, op->getLoc(), policy, source, runIn(0));
  op->erase();
}

/// Outside the region, what its `affine` ops take as symbols may be none.
static LogicalResult lowerAffineOpsIn(Operation *region) {
  MLIRContext *context = region->getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.addIllegalDialect<affine::AffineDialect>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyPartialConversion(region, target, std::move(patterns));
}

static LogicalResult importRegion(Operation *op) {
  if (op->getNumRegions() != 1 || op->getNumResults() ||
      op->getRegion(0).getBlocks().size() > 1 ||
      op->getRegion(0).getNumArguments())
    return success();
  if (!op->getParentOp()->hasTrait<OpTrait::AffineScope>() &&
      failed(lowerAffineOpsIn(op)))
    return failure();
  for (Block &block : op->getRegion(0))
    op->getBlock()->getOperations().splice(op->getIterator(),
                                           block.getOperations());
  op->erase();
  return success();
}

LogicalResult krnl::importSurroundings(ModuleOp module, const Policy &policy) {
  SymbolTableCollection symbols;
  SmallVector<Operation *> entries;
  auto import = [&](Operation *op) -> WalkResult {
    StringRef name = nameOf(op);
    if (name == "global")
      importGlobal(op, symbols);
    else if (name == "memcpy")
      importMemcpy(op, policy);
    else if (name == "entry_point")
      entries.push_back(op);
    else if (name == "region")
      return importRegion(op);
    return success();
  };
  if (module.walk(import).wasInterrupted())
    return failure();

  for (Operation *op : entries) {
    auto name = op->getAttrOfType<SymbolRefAttr>("func");
    auto function =
        name ? symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, name)
             : nullptr;
    if (!function)
      return emitError(op->getLoc())
             << "this '" << op->getName() << "' names no function in 'func'";
    function->setAttr(marks::krnlEntry, UnitAttr::get(op->getContext()));
    // The real dialect makes its C interface from the op.
    if (!hasRealDialect(op) && op->use_empty())
      op->erase();
  }
  return success();
}
