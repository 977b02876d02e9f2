#include "Transforms/Boundary/ResultArguments.h"

#include "Analysis/Access.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;

static bool isDense(Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  return type && type.getLayout().isIdentity();
}

/// The allocation whose elements are just those of `memref`, in their order.
static memref::AllocOp wholeAllocation(Value memref) {
  while (isDense(memref) &&
         isa_and_nonnull<memref::CastOp, memref::CollapseShapeOp,
                         memref::ExpandShapeOp>(memref.getDefiningOp()))
    memref = memref.getDefiningOp()->getOperand(0);
  return isDense(memref) ? memref.getDefiningOp<memref::AllocOp>() : nullptr;
}

static void checkShape(OpBuilder &builder, Value result, Value argument,
                       unsigned number) {
  auto type = cast<MemRefType>(result.getType());
  Location location = result.getLoc();
  for (int64_t i = 0; i < type.getRank(); ++i) {
    if (!type.isDynamicDim(i))
      continue;
    Value wanted = builder.createOrFold<memref::DimOp>(location, result, i);
    Value given = memref::DimOp::create(builder, location, argument, i);
    cf::AssertOp::create(
        builder, location,
        arith::CmpIOp::create(builder, location, arith::CmpIPredicate::eq,
                              wanted, given),
        llvm::formatv("berth: the buffer for result {0} has the wrong size in "
                      "dimension {1}",
                      number, i)
            .str());
  }
}

/// Stops the program before it writes past the end of `argument`.
static void checkRoom(OpBuilder &builder, memref::AllocOp alloc, Value argument,
                      unsigned number) {
  Location location = alloc.getLoc();
  auto count = [&](Value memref, ValueRange sizes) {
    auto type = cast<MemRefType>(memref.getType());
    Value total = arith::ConstantIndexOp::create(builder, location, 1);
    for (int64_t i = 0; i < type.getRank(); ++i) {
      Value size;
      if (!type.isDynamicDim(i))
        size = arith::ConstantIndexOp::create(builder, location,
                                              type.getDimSize(i));
      else if (sizes.empty())
        size = memref::DimOp::create(builder, location, memref, i);
      else
        size = sizes[type.getDynamicDimIndex(i)];
      total = builder.createOrFold<arith::MulIOp>(location, total, size);
    }
    return total;
  };
  Value wanted = count(alloc, alloc.getDynamicSizes());
  cf::AssertOp::create(
      builder, location,
      arith::CmpIOp::create(builder, location, arith::CmpIPredicate::eq, wanted,
                            count(argument, {})),
      llvm::formatv("berth: the buffer for result {0} has the wrong size",
                    number)
          .str());
}

/// Says whether the result is now made in `argument`, with no copy.
static bool buildInPlace(Value result, Value argument, unsigned number,
                         const Policy &policy) {
  memref::AllocOp alloc = wholeAllocation(result);
  if (!alloc || alloc->getBlock() != argument.getParentBlock() ||
      int64_t(alloc.getAlignment().value_or(1)) >
          policy.alignmentIn(spaceOf(alloc)))
    return false;
  OpBuilder builder(alloc);
  if (!alloc.getType().hasStaticShape() ||
      !cast<MemRefType>(argument.getType()).hasStaticShape())
    checkRoom(builder, alloc, argument, number);
  // The view keeps the sizes that the rest of the function is planned by.
  alloc.replaceAllUsesWith(
      alloc.getType() == argument.getType() && alloc.getType().hasStaticShape()
          ? argument
          : writeDenseView(builder, alloc.getLoc(), argument, alloc.getType(),
                           alloc.getDynamicSizes()));
  alloc.erase();
  return true;
}

static bool isViewOfArgument(Value memref, unsigned numArguments) {
  auto argument = dyn_cast<BlockArgument>(stripViews(memref));
  return argument && isa<func::FuncOp>(argument.getOwner()->getParentOp()) &&
         argument.getOwner()->isEntryBlock() &&
         argument.getArgNumber() < numArguments;
}

/// The numbers that its results had before any became an argument.
static SmallVector<unsigned> originalNumbers(func::FuncOp function) {
  DenseSet<uint64_t> taken;
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (auto mark =
            function.getArgAttrOfType<IntegerAttr>(index, marks::result))
      taken.insert(mark.getValue().getLimitedValue(UINT_MAX));
  SmallVector<unsigned> numbers;
  for (unsigned next = 0; numbers.size() < function.getNumResults(); ++next)
    if (!taken.contains(next))
      numbers.push_back(next);
  return numbers;
}

void berth::turnResultsIntoArguments(func::FuncOp function,
                                     const Policy &policy) {
  SmallVector<func::ReturnOp> returns(function.getOps<func::ReturnOp>());
  unsigned numArguments = function.getNumArguments();
  BitVector moved(function.getNumResults());
  OpBuilder builder(function);
  for (auto [index, number] : llvm::enumerate(originalNumbers(function))) {
    auto type = dyn_cast<MemRefType>(function.getResultTypes()[index]);
    if (!type || llvm::all_of(returns, [&](func::ReturnOp op) {
          return isViewOfArgument(op.getOperand(index), numArguments);
        }))
      continue;
    moved.set(index);
    (void)function.insertArgument(
        function.getNumArguments(), type,
        builder.getDictionaryAttr(builder.getNamedAttr(
            marks::result, builder.getI64IntegerAttr(number))),
        function.getLoc());
    BlockArgument argument = function.getArguments().back();
    StringRef align = LLVM::LLVMDialect::getAlignAttrName();
    if (Attribute promised = function.getResultAttr(index, align))
      function.setArgAttr(argument.getArgNumber(), align, promised);
    for (func::ReturnOp op : returns) {
      bool inPlace =
          returns.size() == 1 &&
          buildInPlace(op.getOperand(index), argument, number, policy);
      builder.setInsertionPoint(op);
      checkShape(builder, op.getOperand(index), argument, number);
      if (!inPlace)
        memref::CopyOp::create(builder, op.getLoc(), op.getOperand(index),
                               argument);
    }
  }
  for (func::ReturnOp op : returns)
    op->eraseOperands(moved);
  (void)function.eraseResults(moved);
}
