#include "Transforms/Policy/Dma.h"

#include "Analysis/Transfers.h"
#include "Builders/CopyOps.h"
#include "Builders/MemRefTypes.h"
#include "Transforms/Policy/DmaCalls.h"
#include "Transforms/Policy/DmaOperands.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

static bool isDmaStartOp(Operation *op) {
  return isa<memref::DmaStartOp, affine::AffineDmaStartOp>(op);
}

static bool isDmaOp(Operation *op) {
  return isDmaStartOp(op) ||
         isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op);
}

bool berth::hasDma(Operation *op) {
  auto stopAtDma = [](Operation *inner) {
    return isTransferOp(inner) ? WalkResult::interrupt()
                               : WalkResult::advance();
  };
  return op->walk(stopAtDma).wasInterrupted();
}

namespace {
/// Gives a DMA op the operands that it would have in the `memref` dialect.
class DmaOperandExpander {
public:
  /// The ops of one block must be asked about in their order.
  SmallVector<Value> operandsOf(Operation *op) {
    SmallVector<Value> all;
    auto add = [&](Value memref, AffineMap map, ValueRange operands) {
      all.push_back(memref);
      llvm::append_range(all, indicesOf(op, map, operands));
    };
    if (auto start = dyn_cast<affine::AffineDmaStartOp>(op)) {
      add(start.getSrcMemRef(), start.getSrcMap(), start.getSrcIndices());
      add(start.getDstMemRef(), start.getDstMap(), start.getDstIndices());
      all.push_back(start.getNumElements());
      add(start.getTagMemRef(), start.getTagMap(), start.getTagIndices());
      if (start.isStrided())
        all.append({start.getStride(), start.getNumElementsPerStride()});
    } else if (auto wait = dyn_cast<affine::AffineDmaWaitOp>(op)) {
      add(wait.getTagMemRef(), wait.getTagMap(), wait.getTagIndices());
      all.push_back(wait.getNumElements());
    } else {
      all = op->getOperands();
    }
    return all;
  }

private:
  struct ExpandedMap {
    SmallVector<Value> operands, indices;
  };

  /// A start and its wait get the same values for the same element of a tag,
  /// which is how a later compile pairs them.
  ValueRange indicesOf(Operation *op, AffineMap map, ValueRange operands) {
    SmallVector<ExpandedMap, 1> &known = expansions[{op->getBlock(), map}];
    for (const ExpandedMap &expansion : known)
      if (llvm::equal(expansion.operands, operands))
        return expansion.indices;
    OpBuilder builder(op);
    known.push_back(
        {operands, affine::expandAffineMap(builder, op->getLoc(), map, operands)
                       .value_or(SmallVector<Value, 8>())});
    return known.back().indices;
  }

  DenseMap<std::pair<Block *, AffineMap>, SmallVector<ExpandedMap, 1>>
      expansions;
};

/// Writes what replaces a start or a wait that has these operands.
using DmaLowering = function_ref<LogicalResult(
    ImplicitLocOpBuilder &, bool isStart, ValueRange operands)>;
} // namespace

/// Checks what the verifiers of the DMA ops do not.
static LogicalResult verifyDmaOperands(Operation *op, ValueRange operands) {
  std::optional<DmaStartOperands> start = parseDmaStart(operands);
  if (isDmaStartOp(op) ? !start : !parseDmaWait(operands))
    return emitError(op->getLoc())
           << "this '" << op->getName()
           << "' needs an index for each dimension of its memrefs, and "
              "counts of type 'index'";
  if (!start)
    return success();
  Type from = start->from.type().getElementType();
  Type to = start->to.type().getElementType();
  if (from != to)
    return emitError(op->getLoc())
           << "this transfer is from elements of " << from << " to elements of "
           << to << "; give both ends one type";
  return success();
}

static LogicalResult lowerDmaOps(ArrayRef<Operation *> ops, DmaLowering lower) {
  DmaOperandExpander expander;
  for (Operation *op : ops) {
    SmallVector<Value> operands = expander.operandsOf(op);
    if (failed(verifyDmaOperands(op, operands)))
      return failure();
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (failed(lower(builder, isDmaStartOp(op), operands)))
      return failure();
    op->erase();
  }
  return success();
}

/// The first of `ops` that has a memref whose layout is not strided, or null.
static Operation *findUnstrided(ArrayRef<Operation *> ops) {
  for (Operation *op : ops)
    for (Type type : op->getOperandTypes())
      if (auto memref = dyn_cast<MemRefType>(type);
          memref && !memref.isStrided())
        return op;
  return nullptr;
}

/// Views one end of `runs` as a matrix with a row for each run. Constants go
/// into its type, so that a copy of dense runs is known to be dense.
static Value writeViewOfRuns(ImplicitLocOpBuilder &builder,
                             const DmaElement &element, const DmaRuns &runs,
                             DmaRuns::RunLayout layout) {
  auto numberInType = [](Value value) {
    int64_t number = getConstantIntValue(value).value_or(0);
    return number > 0 ? number : ShapedType::kDynamic;
  };
  auto asInType = [&](Value value) -> OpFoldResult {
    if (ShapedType::isDynamic(numberInType(value)))
      return value;
    return builder.getIndexAttr(numberInType(value));
  };
  auto type = MemRefType::get(
      {numberInType(runs.count), numberInType(runs.length)},
      element.type().getElementType(),
      StridedLayoutAttr::get(builder.getContext(), ShapedType::kDynamic,
                             {numberInType(layout.step), 1}),
      spaceOf(element.memref));
  Value base = memref::ExtractStridedMetadataOp::create(builder, element.memref)
                   .getBaseBuffer();
  return memref::ReinterpretCastOp::create(
      builder, type, base, OpFoldResult(layout.offset),
      ArrayRef<OpFoldResult>{asInType(runs.count), asInType(runs.length)},
      ArrayRef<OpFoldResult>{asInType(layout.step), builder.getIndexAttr(1)});
}

LogicalResult berth::turnDmaIntoCopies(ModuleOp module, const Policy *policy) {
  auto copy = [&](ImplicitLocOpBuilder &builder, bool isStart,
                  ValueRange operands) {
    if (!isStart)
      return success();
    DmaStartOperands start = *parseDmaStart(operands);
    for (const DmaRuns &runs : start.writeRuns(builder)) {
      Value from = writeViewOfRuns(builder, start.from, runs, runs.from);
      Value to = writeViewOfRuns(builder, start.to, runs, runs.to);
      if (policy)
        writeCopy(builder, builder.getLoc(), *policy, from, to);
      else
        memref::CopyOp::create(builder, from, to);
    }
    return success();
  };
  auto lowerIn = [&](FunctionOpInterface function) -> WalkResult {
    SmallVector<Operation *> ops;
    function.walk([&](Operation *op) {
      if (isDmaOp(op))
        ops.push_back(op);
    });
    Operation *unstrided = findUnstrided(ops);
    if (!unstrided)
      return lowerDmaOps(ops, copy);
    emitWarning(unstrided->getLoc())
        << "the transfers of '" << function.getName()
        << "' stay, since this one's layout is not strided";
    return WalkResult::advance();
  };
  return failure(module.walk(lowerIn).wasInterrupted());
}

LogicalResult berth::turnDmaIntoCalls(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isDmaOp(op))
      ops.push_back(op);
    bool isDevice = op->hasTrait<OpTrait::SymbolTable>() && !isa<ModuleOp>(op);
    return isDevice ? WalkResult::skip() : WalkResult::advance();
  });
  if (Operation *op = findUnstrided(ops))
    return emitError(op->getLoc())
           << "an engine cannot address the memrefs of this '" << op->getName()
           << "', since a layout is not strided; run 'normalize-memrefs' first";
  return lowerDmaOps(ops, [](ImplicitLocOpBuilder &builder, bool isStart,
                             ValueRange operands) {
    return isStart ? callDmaStart(builder, builder.getLoc(), operands)
                   : callDmaWait(builder, builder.getLoc(), operands);
  });
}
