#include "Transforms/Policy/Dma.h"

#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Transforms/Policy/CFunctions.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

static bool areIndices(ValueRange values) {
  return llvm::all_of(values.getTypes(), llvm::IsaPred<IndexType>);
}

std::optional<Transfer::Element> Transfer::Element::take(ValueRange &operands) {
  auto type =
      operands.empty() ? nullptr : dyn_cast<MemRefType>(operands[0].getType());
  if (!type || int64_t(operands.size()) <= type.getRank())
    return std::nullopt;
  Element element{operands[0], operands.slice(1, type.getRank())};
  operands = operands.drop_front(1 + type.getRank());
  return areIndices(element.indices) ? std::optional(element) : std::nullopt;
}

Value Transfer::Element::writeOffset(ImplicitLocOpBuilder &builder) const {
  auto metadata = memref::ExtractStridedMetadataOp::create(builder, memref);
  Value offset = metadata.getOffset();
  for (auto [index, stride] : llvm::zip(indices, metadata.getStrides()))
    offset = builder.createOrFold<arith::AddIOp>(
        offset, builder.createOrFold<arith::MulIOp>(index, stride));
  return offset;
}

std::optional<Transfer> Transfer::of(ValueRange operands) {
  std::optional<Element> from = Element::take(operands);
  std::optional<Element> to = Element::take(operands);
  if (!from || !to || operands.empty() || !areIndices(operands[0]))
    return std::nullopt;
  Value count = operands[0];
  operands = operands.drop_front();
  std::optional<Element> tag = Element::take(operands);
  if (tag && operands.empty())
    return Transfer{*from, *to, *tag, count, {}, {}};
  if (tag && operands.size() == 2 && areIndices(operands))
    return Transfer{*from, *to, *tag, count, operands[0], operands[1]};
  return std::nullopt;
}

std::optional<Transfer::Element> berth::awaitedTag(ValueRange operands) {
  std::optional<Transfer::Element> tag = Transfer::Element::take(operands);
  return operands.size() == 1 && areIndices(operands) ? tag : std::nullopt;
}

/// What `count` is `factor` times, if it is written as that product.
static Value otherFactor(Value count, Value factor) {
  auto product = count.getDefiningOp<arith::MulIOp>();
  if (product && product.getLhs() == factor)
    return product.getRhs();
  return product && product.getRhs() == factor ? product.getLhs() : Value();
}

SmallVector<Transfer::Runs, 2>
Transfer::writeRuns(ImplicitLocOpBuilder &builder) const {
  Value one = arith::ConstantIndexOp::create(builder, 1);
  Value length = stride ? chunk : count;
  Runs whole{one,
             length,
             {from.writeOffset(builder), length},
             {to.writeOffset(builder), length}};
  if (!stride)
    return {whole};

  auto numberOf = [](const Element &end) {
    auto space = dyn_cast_if_present<IntegerAttr>(spaceOf(end.memref));
    return space ? space.getValue().getLimitedValue() : 0;
  };
  (numberOf(to) < numberOf(from) ? whole.to : whole.from).step = stride;
  whole.count = otherFactor(count, chunk);
  if (whole.count)
    return {whole};

  // An empty transfer may well have empty runs.
  Value divisor = builder.createOrFold<arith::MaxUIOp>(chunk, one);
  whole.count = builder.createOrFold<arith::DivUIOp>(count, divisor);
  Value left = builder.createOrFold<arith::RemUIOp>(count, divisor);
  if (matchPattern(left, m_Zero()))
    return {whole};
  auto after = [&](Runs::End end) {
    Value passed = builder.createOrFold<arith::MulIOp>(whole.count, end.step);
    return Runs::End{builder.createOrFold<arith::AddIOp>(end.offset, passed),
                     left};
  };
  return {whole, Runs{one, left, after(whole.from), after(whole.to)}};
}

static bool isStart(Operation *op) {
  return isa<memref::DmaStartOp, affine::AffineDmaStartOp>(op);
}

static bool isDmaOp(Operation *op) {
  return isStart(op) || isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op);
}

bool berth::isDma(Operation *op) {
  auto role = op->getAttrOfType<StringAttr>(marks::allocator);
  return isDmaOp(op) || (role && isa<CallOpInterface>(op) &&
                         (role == marks::starts || role == marks::waits));
}

bool berth::hasDma(Operation *op) {
  auto stopAtDma = [](Operation *inner) {
    return isDma(inner) ? WalkResult::interrupt() : WalkResult::advance();
  };
  return op->walk(stopAtDma).wasInterrupted();
}

namespace {
/// Gives a DMA op the operands that it would have in the `memref` dialect.
class Expander {
public:
  /// The ops of a block must come in their order.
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
  struct Expansion {
    SmallVector<Value> operands, indices;
  };

  /// A start and its wait get the same values for the same element of a tag,
  /// which is how a later compile pairs them.
  ValueRange indicesOf(Operation *op, AffineMap map, ValueRange operands) {
    SmallVector<Expansion, 1> &known = expansions[{op->getBlock(), map}];
    for (const Expansion &expansion : known)
      if (llvm::equal(expansion.operands, operands))
        return expansion.indices;
    OpBuilder builder(op);
    known.push_back(
        {operands, affine::expandAffineMap(builder, op->getLoc(), map, operands)
                       .value_or(SmallVector<Value, 8>())});
    return known.back().indices;
  }

  DenseMap<std::pair<Block *, AffineMap>, SmallVector<Expansion, 1>> expansions;
};

using Lower = function_ref<LogicalResult(ImplicitLocOpBuilder &, bool starts,
                                         ValueRange operands)>;
} // namespace

static LogicalResult lowerEach(ArrayRef<Operation *> ops, Lower lower) {
  Expander expander;
  for (Operation *op : ops) {
    SmallVector<Value> operands = expander.operandsOf(op);
    std::optional<Transfer> transfer = Transfer::of(operands);
    if (isStart(op) ? !transfer : !awaitedTag(operands))
      return emitError(op->getLoc())
             << "this '" << op->getName()
             << "' needs an index for each dimension of its memrefs, and "
                "counts of type 'index'";
    if (transfer && transfer->from.type().getElementType() !=
                        transfer->to.type().getElementType())
      return emitError(op->getLoc())
             << "this transfer is from elements of "
             << transfer->from.type().getElementType() << " to elements of "
             << transfer->to.type().getElementType()
             << "; give both ends one type";
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (failed(lower(builder, isStart(op), operands)))
      return failure();
    op->erase();
  }
  return success();
}

static Operation *findUnstrided(ArrayRef<Operation *> ops) {
  for (Operation *op : ops)
    for (Type type : op->getOperandTypes())
      if (auto memref = dyn_cast<MemRefType>(type);
          memref && !memref.isStrided())
        return op;
  return nullptr;
}

/// What is constant goes into the type, so that dense runs are seen to be.
static Value viewOf(ImplicitLocOpBuilder &builder,
                    const Transfer::Element &element,
                    const Transfer::Runs &runs, Transfer::Runs::End end) {
  auto numberOf = [](Value value) {
    int64_t number = getConstantIntValue(value).value_or(0);
    return number > 0 ? number : ShapedType::kDynamic;
  };
  auto mixed = [&](Value value) -> OpFoldResult {
    if (ShapedType::isDynamic(numberOf(value)))
      return value;
    return builder.getIndexAttr(numberOf(value));
  };
  auto type = MemRefType::get({numberOf(runs.count), numberOf(runs.length)},
                              element.type().getElementType(),
                              StridedLayoutAttr::get(builder.getContext(),
                                                     ShapedType::kDynamic,
                                                     {numberOf(end.step), 1}),
                              spaceOf(element.memref));
  Value base = memref::ExtractStridedMetadataOp::create(builder, element.memref)
                   .getBaseBuffer();
  return memref::ReinterpretCastOp::create(
      builder, type, base, OpFoldResult(end.offset),
      ArrayRef<OpFoldResult>{mixed(runs.count), mixed(runs.length)},
      ArrayRef<OpFoldResult>{mixed(end.step), builder.getIndexAttr(1)});
}

LogicalResult berth::turnDmaIntoCopies(ModuleOp module, const Policy *policy) {
  auto copy = [&](ImplicitLocOpBuilder &builder, bool starts,
                  ValueRange operands) {
    if (!starts)
      return success();
    Transfer transfer = *Transfer::of(operands);
    for (const Transfer::Runs &runs : transfer.writeRuns(builder)) {
      Value from = viewOf(builder, transfer.from, runs, runs.from);
      Value to = viewOf(builder, transfer.to, runs, runs.to);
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
      return lowerEach(ops, copy);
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
  return lowerEach(
      ops, [](ImplicitLocOpBuilder &builder, bool starts, ValueRange operands) {
        return (starts ? callDmaStart : callDmaWait)(builder, builder.getLoc(),
                                                     operands);
      });
}
