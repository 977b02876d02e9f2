#include "Conversion/Import/Krnl/SequenceOps.h"

#include "Analysis/Access.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace berth;
using namespace berth::krnl;

StringRef krnl::signatureOf(Operation *op) {
  return llvm::StringSwitch<StringRef>(nameOf(op))
      .Case("seqalloc", op->getNumOperands() ? "p>t" : ">t")
      .Case("seqstore", "etp>")
      .Case("seqinsert", "etp>t")
      .Case("seqextract", "tp>e")
      .Case("seqdealloc", "t>")
      .Default("");
}

Value krnl::tableOf(Operation *op) {
  return nameOf(op) == "seqalloc" ? op->getResult(0)
                                  : op->getOperand(signatureOf(op).find('t'));
}

Value krnl::positionOf(OpBuilder &builder, Operation *op) {
  return getValueOrCreateCastToIndexLike(
      builder, op->getLoc(), builder.getIndexType(), op->getOperands().back());
}

bool krnl::movesOut(Operation *op) {
  auto copy = op->getAttrOfType<IntegerAttr>("copy");
  return nameOf(op) == "seqextract" && copy && copy.getValue().isZero();
}

Value krnl::lengthOf(OpBuilder &builder, Operation *op) {
  auto type = cast<MemRefType>(op->getResultTypes()[0]);
  if (!type.hasStaticShape() && op->getNumOperands())
    return positionOf(builder, op);
  return arith::ConstantIndexOp::create(
      builder, op->getLoc(), type.hasStaticShape() ? type.getDimSize(0) : 0);
}

LogicalResult krnl::checkSignature(Operation *op) {
  auto [operands, results] = signatureOf(op).split('>');
  SmallVector<Value> values = op->getOperands();
  llvm::append_range(values, op->getResults());
  std::string letters = (operands + results).str();
  auto fits = [](Value value, char letter) {
    auto type = dyn_cast<MemRefType>(value.getType());
    if (letter == 'p')
      return value.getType().isSignlessIntOrIndex();
    if (letter == 'e')
      return type && type.isStrided();
    return isTable(value) && type && type.getRank() == 1 &&
           type.getLayout().isIdentity();
  };
  if (op->getNumOperands() != operands.size() ||
      !llvm::all_of_zip(values, letters, fits))
    return emitError(op->getLoc())
           << "this '" << op->getName()
           << "' does not have the operands and results of onnx-mlir's op, on "
              "a 'memref<?xmemref<...>>' with ranked elements";
  if (Attribute copy = op->getAttr("copy"); copy && nameOf(op) == "seqextract")
    if (auto flag = dyn_cast<IntegerAttr>(copy);
        !flag || flag.getValue().ugt(1))
      return emitError(op->getLoc()) << "'copy' is 0 or 1, not " << copy;
  Type entry = entryTypeOf(tableOf(op));
  for (auto [value, letter] : llvm::zip(values, letters)) {
    Type type = letter == 't' ? entryTypeOf(value) : value.getType();
    if (letter != 'p' &&
        (failed(verifyCompatibleShape(type, entry)) ||
         getElementTypeOrSelf(type) != getElementTypeOrSelf(entry)))
      return emitError(op->getLoc())
             << type << " cannot be an element of " << tableOf(op).getType();
  }
  return success();
}

bool krnl::importUnranked(Operation *op) {
  bool makes = nameOf(op) == "seqalloc" && op->getNumResults() == 1 &&
               llvm::all_of(op->getOperandTypes(), llvm::IsaPred<IndexType>);
  bool frees = nameOf(op) == "seqdealloc" && op->getNumOperands() == 1 &&
               !op->getNumResults();
  MemRefType type = makes || frees ? denseTypeOf(tableOf(op)) : nullptr;
  if (!type || type.getRank() != 1 ||
      !isa<UnrankedMemRefType>(type.getElementType()))
    return false;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (frees) {
    memref::DeallocOp::create(builder, tableOf(op));
  } else {
    Value length = lengthOf(builder, op);
    op->replaceAllUsesWith(memref::AllocOp::create(
        builder, type, type.hasStaticShape() ? ValueRange() : length));
  }
  op->erase();
  return true;
}
