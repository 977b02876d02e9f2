#include "Analysis/Sizes/SizeAnalysis.h"

#include "Analysis/Sizes/StatedMaximum.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace berth;

/// A longer chain of ops is not followed, so that the stack stays small.
constexpr unsigned maxBoundingDepth = 400;

/// The bounds of a size of which only its type is known.
static SizeBounds widestBoundsOf(ValueOrDim size) {
  if (size.isDim())
    return {ConstantIntRanges::fromUnsigned(APInt(64, 0),
                                            APInt(64, impossibleSize))};
  return {ConstantIntRanges::maxRange(
      ConstantIntRanges::getStorageBitwidth(size.type()))};
}

/// Narrows `range` to the signed interval given, unless they have no value in
/// common. Then the code cannot run, and any range will do.
static void narrowRange(ConstantIntRanges &range, const APInt &least,
                        const APInt &greatest) {
  if (least.sle(greatest) && least.sle(range.smax()) &&
      greatest.sge(range.smin()))
    range = range.intersection(ConstantIntRanges::fromSigned(least, greatest));
}

SizeAnalysis::SizeAnalysis(FunctionOpInterface function, ArrayRef<Bound> stated,
                           const CallResultSizes *calls)
    : function(function), stated(stated), calls(calls),
      sharedContext(std::make_shared<SizeContext>(function.getContext())),
      definitions(*sharedContext) {}

SizeBounds SizeAnalysis::boundsOf(ValueOrDim size) {
  if (auto found = known.find(size); found != known.end())
    return found->second.value_or(widestBoundsOf(size));
  if (depth == maxBoundingDepth)
    return widestBoundsOf(size);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  known[size] = std::nullopt;
  SizeBounds bounds =
      completeBounds(context(), computeBounds(size), size.type());
  known[size] = bounds;
  return bounds;
}

SizeBounds
SizeAnalysis::evaluate(SizeExpr expr,
                       function_ref<SizeBounds(ValueOrDim)> boundSymbol) {
  return expr.evaluate<SizeBounds>(
      boundSymbol, [&](Operation *op, ArrayRef<SizeBounds> operands) {
        return inferBounds(context(), op, operands);
      });
}

SizeBounds SizeAnalysis::boundsOf(SizeExpr expr) {
  if (!expr)
    return {ConstantIntRanges::maxRange(IndexType::kInternalStorageBitWidth)};
  return evaluate(expr, [&](ValueOrDim symbol) { return boundsOf(symbol); });
}

SizeBounds SizeAnalysis::boundsOfMin(AffineMap map, ValueRange operands) {
  return boundsOf(definitions.minOf(map, SmallVector<ValueOrDim>(operands)));
}

SizeBounds SizeAnalysis::boundsOfMax(AffineMap map, ValueRange operands) {
  return boundsOf(definitions.maxOf(map, SmallVector<ValueOrDim>(operands)));
}

void SizeAnalysis::assumeAtMost(ValueOrDim size, int64_t maximum) {
  assert(size.type().isIndex() && "expected an index or a dimension");
  auto range =
      ConstantIntRanges::fromUnsigned(APInt(64, 0), APInt(64, maximum));
  known[size] = completeBounds(context(), {range}, size.type());
}

/// A size that a loop only passes around is one of those that enter the loop.
/// So the search looks through all joins, and bounds only what it ends at.
SizeBounds SizeAnalysis::boundJoin(ValueOrDim size) {
  SetVector<ValueOrDim> reached;
  reached.insert(size);
  llvm::SmallDenseSet<SizeExpr> joinedExprs;
  std::optional<SizeBounds> all;
  for (size_t i = 0; i < reached.size(); ++i) {
    ValueOrDim next = reached[i];
    SmallVector<ValueOrDim, 2> sources;
    if (!known.lookup(next))
      sources = definitions.definitionOf(next).possibleValues();
    reached.insert_range(sources);
    if (!sources.empty())
      continue;
    SizeBounds one = boundsOf(next);
    if (!one.range.getConstantValue() || !one.exact ||
        joinedExprs.insert(one.exact).second)
      all = all ? joinBounds(*all, one) : one;
  }
  return all.value_or(widestBoundsOf(size));
}

SizeBounds SizeAnalysis::boundArgument(ValueOrDim argument) {
  SizeBounds bounds = widestBoundsOf(argument);
  unsigned number = cast<BlockArgument>(argument.value).getArgNumber();
  if (argument.isDim() && !isa<MemRefType>(argument.value.getType()))
    return bounds;
  // The size of a workspace must not depend on the buffer for a result.
  if (function.isPublic() && marks::result.isOn(argument.value))
    return bounds;
  bounds.exact = context().symbol(argument);
  for (const Bound &bound : stated) {
    int64_t dim = bound.dimension ? int64_t(*bound.dimension) : -1;
    if (bound.argument != number || dim != argument.dim)
      continue;
    unsigned width = bounds.range.smax().getBitWidth();
    int64_t maximum = std::min<int64_t>(
        bound.limit, bounds.range.umax().getLimitedValue(INT64_MAX));
    bounds.range =
        ConstantIntRanges::fromUnsigned(APInt(width, 0), APInt(width, maximum));
    statedBounds[argument] = maximum;
  }
  return bounds;
}

SizeBounds SizeAnalysis::boundCallResult(ValueOrDim size,
                                         const ResultSizes &callee) {
  auto result = cast<OpResult>(size.value);
  SizeBounds bounds = widestBoundsOf(size);
  auto found = callee.entries.find({result.getResultNumber(), size.dim});
  if (found == callee.entries.end())
    return bounds;
  SizeBounds upper = evaluate(found->second.expr, [&](ValueOrDim argument) {
    unsigned number = cast<BlockArgument>(argument.value).getArgNumber();
    return boundsOf({result.getOwner()->getOperand(number), argument.dim});
  });
  if (found->second.isExact)
    return upper;
  bounds.upper = upper.upper;
  narrowRange(bounds.range, bounds.range.smin(), upper.range.smax());
  return bounds;
}

std::optional<SizeBounds>
SizeAnalysis::boundInductionVariable(BlockArgument variable) {
  Operation *op = variable.getOwner()->getParentOp();
  unsigned number = variable.getArgNumber();
  if (!variable.getOwner()->isEntryBlock())
    return std::nullopt;
  std::optional<SizeBounds> first, end;
  if (auto loop = dyn_cast<affine::AffineForOp>(op); loop && number == 0) {
    first = boundsOfMax(loop.getLowerBoundMap(), loop.getLowerBoundOperands());
    end = boundsOfMin(loop.getUpperBoundMap(), loop.getUpperBoundOperands());
  } else if (auto loop = dyn_cast<affine::AffineParallelOp>(op)) {
    first = boundsOfMax(loop.getLowerBoundMap(number),
                        loop.getLowerBoundsOperands());
    end = boundsOfMin(loop.getUpperBoundMap(number),
                      loop.getUpperBoundsOperands());
  } else if (isa<scf::ForOp, scf::ParallelOp, scf::ForallOp>(op)) {
    auto loop = cast<LoopLikeOpInterface>(op);
    if (number >= loop.getLoopInductionVars()->size() ||
        (isa<scf::ForOp>(op) && cast<scf::ForOp>(op).getUnsignedCmp()))
      return std::nullopt;
    auto boundLimit = [&](OpFoldResult limit) {
      if (auto value = dyn_cast<Value>(limit))
        return boundsOf(value);
      return boundsOf(context().constant(*getConstantIntValue(limit)));
    };
    first = boundLimit((*loop.getLoopLowerBounds())[number]);
    end = boundLimit((*loop.getLoopUpperBounds())[number]);
  } else {
    return std::nullopt;
  }

  APInt least = first->range.smin(), beyond = end->range.smax();
  SizeBounds bounds{ConstantIntRanges::fromSigned(
      least, beyond.sgt(least) ? beyond - 1 : least)};
  bounds.lower = first->lower;
  if (end->upper)
    bounds.upper = end->upper - context().constant(1, variable.getType());
  return bounds;
}

SizeBounds SizeAnalysis::boundBetween(ValueOrDim size, SizeExpr lower,
                                      SizeExpr upper) {
  SizeBounds bounds = widestBoundsOf(size);
  if (!lower && !upper)
    return bounds;
  SizeBounds below = boundsOf(lower), above = boundsOf(upper);
  narrowRange(bounds.range, below.range.smin(), above.range.smax());
  bounds.lower = below.lower;
  bounds.upper = above.upper;
  return bounds;
}

SizeBounds SizeAnalysis::computeBounds(ValueOrDim size) {
  if (auto variable = dyn_cast<BlockArgument>(size.value);
      variable && !size.isDim())
    if (std::optional<SizeBounds> bounds = boundInductionVariable(variable))
      return *bounds;

  SizeDefinition definition = definitions.definitionOf(size);
  if (definition.isJoin)
    return boundJoin(size);
  if (!definition.choices.empty())
    return boundsOf(definition.choices.front());
  if (Operation *op = definition.arithmetic) {
    SmallVector<SizeBounds, 3> operands;
    for (Value operand : op->getOperands())
      operands.push_back(boundsOf(operand));
    return inferBounds(context(), op, operands);
  }
  if (definition.exact) {
    SizeBounds bounds = boundsOf(definition.exact);
    if (size.isDim())
      narrowRange(bounds.range, APInt(64, 0), APInt(64, impossibleSize));
    return bounds;
  }

  auto type = dyn_cast<MemRefType>(size.value.getType());
  if (type && size.dim >= type.getRank())
    return widestBoundsOf(size);
  if (size.isFunctionArgument() &&
      size.value.getParentBlock() == &function.front())
    return boundArgument(size);
  if (Operation *op = size.value.getDefiningOp(); op && calls)
    if (std::shared_ptr<ResultSizes> callee = calls->lookup(op))
      return boundCallResult(size, *callee);
  return boundBetween(size, definition.lower, definition.upper);
}

std::optional<int64_t> SizeAnalysis::maximumWithin(const SizeBounds &bounds) {
  if (bounds.upper)
    if (std::optional<int64_t> maximum = statedMaximumOf(bounds.upper))
      return maximum;
  if (isInformativeBound(bounds.range.smax()))
    return bounds.range.smax().getSExtValue();
  return std::nullopt;
}

std::optional<int64_t> SizeAnalysis::maximumOf(ValueOrDim size) {
  return maximumWithin(boundsOf(size));
}

std::optional<int64_t> SizeAnalysis::maximumOf(SizeExpr expr) {
  return maximumWithin(boundsOf(expr));
}

std::optional<int64_t> SizeAnalysis::statedMaximumOf(SizeExpr expr) {
  if (statedBounds.empty())
    return std::nullopt;
  auto [entry, isNew] = statedMaxima.try_emplace(expr);
  if (isNew)
    entry->second = searchMaximum(expr, statedBounds);
  return entry->second;
}

int64_t SizeAnalysis::typicalValueOf(SizeExpr expr) {
  // Large enough that a dynamic dimension counts, and a multiple of most tiles.
  constexpr int64_t typicalDim = 64;
  auto isEvaluated = [&](SizeExpr part) {
    return typicalValues.contains(part);
  };
  for (SizeExpr part : expr.subexpressions(isEvaluated)) {
    if (std::optional<ValueOrDim> symbol = part.asSymbol()) {
      typicalValues[part] = statedBounds.lookup_or(*symbol, typicalDim);
      continue;
    }
    SmallVector<ConstantIntRanges, 3> operands;
    for (SizeExpr operand : part.operands())
      operands.push_back(ConstantIntRanges::constant(
          APInt(ConstantIntRanges::getStorageBitwidth(operand.type()),
                typicalValues.at(operand), /*isSigned=*/true,
                /*implicitTrunc=*/true)));
    std::optional<APInt> value =
        inferRange(part.op(), operands).getConstantValue();
    typicalValues[part] =
        value ? value->trySExtValue().value_or(typicalDim) : typicalDim;
  }
  return typicalValues.at(expr);
}

std::shared_ptr<ResultSizes> SizeAnalysis::summarizeResults() {
  std::map<std::pair<unsigned, int64_t>, SizeBounds> returned;
  auto add = [&](OpOperand &use, int64_t dim) {
    SizeBounds bounds = boundsOf({use.get(), dim});
    auto [entry, isNew] =
        returned.try_emplace({use.getOperandNumber(), dim}, bounds);
    if (!isNew)
      entry->second = joinBounds(entry->second, bounds);
  };
  for (Block &block : function.getFunctionBody()) {
    if (block.empty() || !block.back().hasTrait<OpTrait::ReturnLike>())
      continue;
    for (OpOperand &use : block.back().getOpOperands()) {
      if (use.get().getType().isIndex())
        add(use, -1);
      auto type = dyn_cast<MemRefType>(use.get().getType());
      for (int64_t dim = 0; type && dim < type.getRank(); ++dim)
        if (type.isDynamicDim(dim))
          add(use, dim);
    }
  }
  auto results = std::make_shared<ResultSizes>();
  for (auto &[position, bounds] : returned)
    if (bounds.upper)
      results->entries[position] = {bounds.upper, bool(bounds.exact)};
  if (!results->entries.empty())
    results->context = sharedContext;
  return results;
}
