#include "Transforms/Boundary/ResultArguments.h"

#include "Analysis/Labels.h"
#include "Analysis/Views.h"
#include "Builders/ArithWriter.h"
#include "Builders/MemRefTypes.h"
#include "Builders/ViewOps.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/DebugLog.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;
using namespace berth;

#define DEBUG_TYPE "berth-boundary"

static bool hasIdentityLayout(Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  return type && type.getLayout().isIdentity();
}

/// The allocation whose elements are just those of `memref`, in their order; or
/// null.
static memref::AllocOp wholeAllocationOf(Value memref) {
  Value root = stripViews(memref, [](const ViewInfo &view) {
    return view.coversSource && hasIdentityLayout(view.result) &&
           !view.result.getDefiningOp<memref::TransposeOp>();
  });
  return hasIdentityLayout(root) ? root.getDefiningOp<memref::AllocOp>()
                                 : nullptr;
}

/// Stops the program unless `argument` has the dynamic sizes of `result`.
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

/// Stops the program, before it writes past the end of `argument`, unless that
/// has as many elements as `alloc`.
static void checkElementCount(memref::AllocOp alloc, Value argument,
                              unsigned number) {
  ArithWriter out(alloc.getLoc(), alloc);
  auto countElements = [&](Value memref, function_ref<Value(int64_t)> sizeOf) {
    auto type = cast<MemRefType>(memref.getType());
    Value total = out.index(1);
    for (auto [i, size] : llvm::enumerate(type.getShape()))
      total = out.multiply(
          total, ShapedType::isDynamic(size) ? sizeOf(i) : out.index(size));
    return total;
  };
  Value wanted = countElements(alloc, [&](int64_t i) {
    return alloc.getDynamicSizes()[alloc.getType().getDynamicDimIndex(i)];
  });
  Value given = countElements(argument, [&](int64_t i) -> Value {
    return memref::DimOp::create(out, argument, i);
  });
  cf::AssertOp::create(
      out, arith::CmpIOp::create(out, arith::CmpIPredicate::eq, wanted, given),
      llvm::formatv("berth: the buffer for result {0} has the wrong size",
                    number)
          .str());
}

/// Why `argument` cannot take the place of `alloc`, which may be null; empty if
/// it can.
static StringRef obstacleToBuildingInPlace(memref::AllocOp alloc,
                                           Value argument,
                                           const Policy &policy) {
  if (!alloc)
    return "it is not all of one dense allocation";
  if (alloc->getBlock() != argument.getParentBlock())
    return "it is not allocated in the entry block";
  if (int64_t(alloc.getAlignment().value_or(1)) >
      policy.alignmentIn(spaceOf(alloc)))
    return "it needs more alignment than the policy gives";
  return "";
}

/// Makes the function compute `result` in `argument`, with no copy, if it can.
/// Returns whether it did.
static bool buildInPlace(Value result, Value argument, unsigned number,
                         const Policy &policy) {
  memref::AllocOp alloc = wholeAllocationOf(result);
  if (StringRef obstacle = obstacleToBuildingInPlace(alloc, argument, policy);
      !obstacle.empty()) {
    LDBG() << labelOf(result) << " is copied to its argument: " << obstacle;
    return false;
  }
  if (!alloc.getType().hasStaticShape() ||
      !cast<MemRefType>(argument.getType()).hasStaticShape())
    checkElementCount(alloc, argument, number);
  OpBuilder builder(alloc);
  // The view keeps the sizes that the rest of the function is planned by.
  alloc.replaceAllUsesWith(
      alloc.getType() == argument.getType() && alloc.getType().hasStaticShape()
          ? argument
          : writeDenseView(builder, alloc.getLoc(), argument, alloc.getType(),
                           alloc.getDynamicSizes()));
  alloc.erase();
  return true;
}

/// Whether `memref` is a view of one of the first arguments of its function.
static bool isViewOfArgument(Value memref, unsigned numArguments) {
  auto argument = dyn_cast<BlockArgument>(stripViews(memref));
  return argument && isa<func::FuncOp>(argument.getOwner()->getParentOp()) &&
         argument.getOwner()->isEntryBlock() &&
         argument.getArgNumber() < numArguments;
}

/// The numbers that the results of `function` had before any became an
/// argument.
static SmallVector<unsigned> originalResultNumbers(func::FuncOp function) {
  std::set<int64_t> taken;
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (std::optional<int64_t> number =
            marks::result.get(MarkSite::argument(function, index)))
      taken.insert(*number);
  SmallVector<unsigned> numbers;
  for (unsigned next = 0; numbers.size() < function.getNumResults(); ++next)
    if (!taken.contains(next))
      numbers.push_back(next);
  return numbers;
}

/// Appends an argument for the result that is now at `index`, and once had
/// `number`.
static BlockArgument addResultArgument(func::FuncOp function, unsigned index,
                                       unsigned number) {
  unsigned position = function.getNumArguments();
  (void)function.insertArgument(position, function.getResultTypes()[index], {},
                                function.getLoc());
  marks::result.set(MarkSite::argument(function, position), number);
  StringRef align = LLVM::LLVMDialect::getAlignAttrName();
  if (Attribute promised = function.getResultAttr(index, align))
    function.setArgAttr(position, align, promised);
  return function.getArgument(position);
}

void berth::turnResultsIntoArguments(func::FuncOp function,
                                     const Policy &policy) {
  SmallVector<func::ReturnOp> returns(function.getOps<func::ReturnOp>());
  unsigned numArguments = function.getNumArguments();
  BitVector moved(function.getNumResults());
  OpBuilder builder(function);
  for (auto [index, number] :
       llvm::enumerate(originalResultNumbers(function))) {
    auto returnsArgument = [&](func::ReturnOp op) {
      return isViewOfArgument(op.getOperand(index), numArguments);
    };
    if (!isa<MemRefType>(function.getResultTypes()[index]) ||
        llvm::all_of(returns, returnsArgument))
      continue;
    moved.set(index);
    BlockArgument argument = addResultArgument(function, index, number);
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

#undef DEBUG_TYPE
