// Replaces the ops that onnx-mlir leaves around its buffers. An op in a form
// that upstream has nothing for stays, and is then treated as any unknown op.
//
//   %w = krnl.global {value = dense<...>}  ->  %w = memref.get_global @constant
//   krnl.region { ops }                    ->  ops

#include "Conversion/Import/Krnl/Krnl.h"
#include "Dialect/Marks.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;

/// Returns `value` with the shape and the scalars of `type`; null if it cannot
/// have those scalars.
static Attribute contentsFor(MemRefType type, ElementsAttr value) {
  auto tensor = RankedTensorType::get(type.getShape(), type.getElementType());
  Type given = value.getElementType(), wanted = type.getElementType();
  if (given != wanted &&
      !(given.isInteger() && wanted.isInteger(given.getIntOrFloatBitWidth())))
    return nullptr;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value))
    return DenseResourceElementsAttr::get(tensor, resource.getRawHandle());
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(value);
  return dense ? dense.bitcast(wanted).reshape(tensor) : nullptr;
}

/// Replaces a `krnl.global`. One without a value has its data in a file, and
/// stays.
static LogicalResult importGlobal(Operation *op,
                                  SymbolTableCollection &symbols) {
  if (op->getNumResults() != 1 || op->getNumOperands() ||
      !isa<MemRefType>(op->getResultTypes()[0]))
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' has one result, a memref, and no operand";
  MemRefType type = krnl::denseTypeOf(op->getResult(0));
  auto value = op->getAttrOfType<ElementsAttr>("value");
  if (!type || !type.hasStaticShape() || !value)
    return success();
  bool isAsMany = value.getNumElements() == type.getNumElements();
  // Its value may also be raw bytes.
  if (!isAsMany && value.getElementType() != type.getElementType())
    return success();
  if (!isAsMany)
    return emitError(op->getLoc())
           << "the value of this '" << op->getName() << "' has "
           << value.getNumElements() << " elements, and " << type << " has "
           << type.getNumElements();
  Attribute contents = contentsFor(type, value);
  if (!contents)
    return success();
  OpBuilder builder(op->getContext());
  auto name = op->getAttrOfType<StringAttr>("name");
  auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
  int64_t bytes = alignment ? alignment.getValue().getLimitedValue() : 0;
  auto global = memref::GlobalOp::create(
      builder, op->getLoc(), name && !name.empty() ? name.strref() : "constant",
      builder.getStringAttr("private"), type, contents, /*constant=*/true,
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
  return success();
}

/// Lowers the `affine` ops of a `krnl.region`, whose symbols may not be valid
/// ones outside it.
static LogicalResult lowerAffineOpsIn(Operation *region) {
  MLIRContext *context = region->getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.addIllegalDialect<affine::AffineDialect>();
  target.addLegalOp<affine::AffineDelinearizeIndexOp,
                    affine::AffineLinearizeIndexOp>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyPartialConversion(region, target, std::move(patterns));
}

static LogicalResult importRegion(Operation *op) {
  if (op->getNumRegions() != 1 || op->getNumResults() ||
      op->getRegion(0).getBlocks().size() > 1 ||
      op->getRegion(0).getNumArguments())
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' has one block, and no argument or result";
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
      return importGlobal(op, symbols);
    if (name == "memcpy")
      return importMemcpy(op, policy);
    if (name == "region")
      return importRegion(op);
    if (name == "entry_point")
      entries.push_back(op);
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
    if (op->getNumOperands() || op->getNumResults())
      return emitError(op->getLoc())
             << "'" << op->getName() << "' has no operand or result";
    marks::krnlEntry.set(function);
    // The real dialect makes its C interface from the op.
    if (!hasRealDialect(op) && op->use_empty())
      op->erase();
  }
  return success();
}
