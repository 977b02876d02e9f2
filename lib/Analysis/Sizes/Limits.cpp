// Follows each quantity back to what it is made of. LimitArithmetic.cpp has the
// rules for ops.

#include "Analysis/Sizes/Limits.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

/// A longer chain of ops is not followed, so that the stack stays small.
constexpr unsigned maxDepth = 400;

static Type typeOf(Quantity quantity) {
  return quantity.second < 0 ? quantity.first.getType()
                             : IndexType::get(quantity.first.getContext());
}

static Limit unknown(Quantity quantity) {

  if (quantity.second >= 0)
    return {ConstantIntRanges::fromUnsigned(APInt(64, 0),
                                            APInt(64, impossibleSize))};
  return {ConstantIntRanges::maxRange(
      ConstantIntRanges::getStorageBitwidth(typeOf(quantity)))};
}

Limits::Limits(const FlowGraph &graph, Formulas &formulas,
               ArrayRef<Bound> stated, const LimitsOfCalls &calls)
    : graph(graph), formulas(formulas), stated(stated), calls(calls) {
  SmallVector<Value> produced;
  for (Operation *op : graph.ops()) {
    for (const Edge &edge : graph.edgesFrom(op)) {
      for (auto [operand, input] : edge.forwarded)
        incoming[input].push_back(operand->get());
      for (Value input : edge.block ? edge.block->getArguments() : ValueRange())
        if (!llvm::is_contained(llvm::make_second_range(edge.forwarded), input))
          produced.push_back(input);
    }
  }
  for (Value input : produced)
    incoming.erase(input);
}

Limit Limits::of(Quantity quantity) {
  if (auto found = known.find(quantity); found != known.end())
    return found->second.value_or(unknown(quantity));
  if (depth == maxDepth)
    return unknown(quantity);
  known[quantity];
  ++depth;
  Limit limit = complete(compute(quantity), typeOf(quantity));
  --depth;
  return *(known[quantity] = limit);
}

std::optional<int64_t> Limits::maximumOf(Quantity quantity) {
  Limit limit = of(quantity);
  std::optional<int64_t> most =
      limit.upper ? statedMaximum(limit.upper) : std::nullopt;
  if (!most && isModest(limit.range.smax()))
    most = limit.range.smax().getSExtValue();
  return most;
}

void Limits::assume(Quantity quantity, int64_t most) {
  known[quantity] =
      complete({ConstantIntRanges::fromUnsigned(APInt(64, 0), APInt(64, most))},
               typeOf(quantity));
}

/// The size that `reader` finds in `shape`, if that is a new buffer that is
/// only filled, entry by entry, just before.
static Value onlyValueStored(Value shape, int64_t dimension,
                             Operation *reader) {
  Value size;
  if (cast<MemRefType>(shape.getType()).getRank() != 1 ||
      !isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          shape.getDefiningOp()))
    return {};
  for (Operation *user : shape.getUsers()) {
    if (isa<memref::LoadOp, memref::DeallocOp>(user) ||
        (isa<memref::ReshapeOp>(user) && user->getOperand(0) != shape))
      continue;
    auto store = dyn_cast<memref::StoreOp>(user);
    std::optional<int64_t> index =
        store && store.getMemref() == shape
            ? getConstantIntValue(store.getIndices()[0])
            : std::nullopt;
    if (!index || (index == dimension &&
                   (size || store->getBlock() != reader->getBlock() ||
                    !store->isBeforeInBlock(reader))))
      return {};
    if (index == dimension)
      size = store.getValue();
  }
  if (auto cast = size ? size.getDefiningOp<arith::IndexCastOp>() : nullptr;
      cast && size.getType().isInteger(64))
    size = cast.getIn();
  return size && size.getType().isIndex() ? size : Value();
}

std::optional<Quantity> Limits::sameAs(Quantity quantity) {
  auto [value, i] = quantity;
  Operation *op = value.getDefiningOp();
  auto integer = [&](OpFoldResult size) {
    auto dynamic = dyn_cast<Value>(size);
    return Quantity(
        dynamic ? dynamic : formulas.constant(*getConstantIntValue(size)), -1);
  };
  if (auto load = dyn_cast_if_present<memref::LoadOp>(op);
      load && value.getType().isIndex() && load.getIndices().size() == 1)
    if (std::optional<int64_t> index =
            getConstantIntValue(load.getIndices()[0]))
      if (Value size = onlyValueStored(load.getMemref(), *index, op))
        return integer(size);
  if (auto metadata = dyn_cast_if_present<memref::ExtractStridedMetadataOp>(op))
    for (auto [index, size] : llvm::enumerate(metadata.getSizes()))
      if (size == value)
        return Quantity(metadata.getSource(), index);
  if (i < 0) {
    auto dim = dyn_cast_if_present<memref::DimOp>(op);
    std::optional<int64_t> index = dim ? dim.getConstantIndex() : std::nullopt;
    return index && *index >= 0
               ? std::optional(Quantity(dim.getSource(), *index))
               : std::nullopt;
  }

  auto type = dyn_cast<MemRefType>(value.getType());
  if (isa_and_nonnull<memref::CastOp, memref::MemorySpaceCastOp,
                      memref::AssumeAlignmentOp>(op) &&
      (!type || i >= type.getRank() || type.isDynamicDim(i)))
    return Quantity(op->getOperand(0), i);
  if (!type || i >= type.getRank())
    return std::nullopt;
  if (!type.isDynamicDim(i))
    return Quantity(formulas.constant(type.getDimSize(i)), -1);
  if (isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(op))
    return integer(op->getOperand(type.getDynamicDimIndex(i)));
  if (auto view = dyn_cast_if_present<memref::ViewOp>(op))
    return integer(view.getSizes()[type.getDynamicDimIndex(i)]);
  if (auto cast = dyn_cast_if_present<memref::ReinterpretCastOp>(op))
    return integer(cast.getMixedSizes()[i]);
  if (auto expand = dyn_cast_if_present<memref::ExpandShapeOp>(op))
    return integer(expand.getMixedOutputShape()[i]);
  if (auto reshape = dyn_cast_if_present<memref::ReshapeOp>(op))
    if (Value size = onlyValueStored(reshape.getShape(), i, op))
      return integer(size);
  if (auto transpose = dyn_cast_if_present<memref::TransposeOp>(op))
    return Quantity(transpose.getIn(),
                    transpose.getPermutation().getDimPosition(i));
  // Only static sizes of 1 are dropped, so the dynamic ones keep their order.
  if (auto subview = dyn_cast_if_present<memref::SubViewOp>(op);
      subview &&
      int64_t(subview.getSizes().size()) == int64_t(type.getNumDynamicDims()))
    return integer(subview.getSizes()[type.getDynamicDimIndex(i)]);
  return std::nullopt;
}

Limits::Sources Limits::choicesOf(Quantity quantity) {
  auto [value, i] = quantity;
  if (std::optional<Quantity> same = sameAs(quantity))
    return {*same};
  Operation *op = value.getDefiningOp();
  Sources sources;
  auto add = [&](ValueRange values) {
    for (Value source : values)
      sources.emplace_back(source, i);
  };
  if (isa_and_nonnull<arith::SelectOp, arith::MaxSIOp, arith::MaxUIOp>(op))
    add(op->getOperands().take_back(2));
  else if (auto found = incoming.find(value); found != incoming.end())
    add(found->second);
  return sources;
}

/// A size that a loop only passes round is one of those that enter the loop.
Limit Limits::ofJoin(Quantity quantity) {
  SetVector<Quantity> seen;
  seen.insert(quantity);
  std::optional<Limit> all;
  for (size_t i = 0; i < seen.size(); ++i) {
    auto found = known.find(seen[i]);
    Sources sources;
    if (found == known.end() || !found->second)
      sources = choicesOf(seen[i]);
    seen.insert_range(sources);
    if (sources.empty()) {
      Limit one = of(seen[i]);
      all = all ? join(*all, one) : one;
    }
  }
  return all.value_or(unknown(quantity));
}

Limit Limits::ofArgument(BlockArgument argument, int64_t dimension) {
  Limit limit = unknown({argument, dimension});
  auto type = dyn_cast<MemRefType>(argument.getType());
  // The size of a workspace must not depend on the buffer for a result.
  if (dimension >= (type ? type.getRank() : 0) ||
      (graph.function().isPublic() &&
       graph.function().getArgAttr(argument.getArgNumber(), marks::result)))
    return limit;
  limit.exact =
      dimension < 0 ? argument : formulas.dimension(argument, dimension);
  for (const Bound &bound : stated) {
    if (bound.argument != argument.getArgNumber() ||
        (bound.dimension ? int64_t(*bound.dimension) : -1) != dimension)
      continue;
    unsigned width = limit.range.smax().getBitWidth();
    int64_t most = std::min(
        bound.limit, int64_t(limit.range.umax().getLimitedValue(INT64_MAX)));
    limit.range =
        ConstantIntRanges::fromUnsigned(APInt(width, 0), APInt(width, most));
    formulas.setTypical(limit.exact, most);
    statedBounds[limit.exact] = most;
  }
  return limit;
}

Limit Limits::ofCall(OpResult result, int64_t dimension) {
  Limit limit = unknown({result, dimension});
  const ResultLimits &results = *calls.at(result.getOwner());
  auto found = results.find({result.getResultNumber(), dimension});
  if (found == results.end())
    return limit;
  OpBuilder builder(result.getOwner());
  Limit given = of(found->second.formula.write(
      builder, result.getOwner()->getOperands(), &formulas));
  if (found->second.isExact)
    return given;
  limit.upper = given.upper;
  if (given.range.smax().sge(limit.range.smin()))
    limit.range = limit.range.intersection(
        ConstantIntRanges::fromSigned(limit.range.smin(), given.range.smax()));
  return limit;
}

std::optional<Limit> Limits::ofInductionVariable(BlockArgument argument) {
  Operation *loop = argument.getOwner()->getParentOp();
  unsigned number = argument.getArgNumber();
  std::optional<Limit> first, end;
  if (!argument.getOwner()->isEntryBlock())
    return std::nullopt;
  if (auto op = dyn_cast<affine::AffineForOp>(loop); op && number == 0) {
    first = ofMap(op.getLowerBoundMap(), op.getLowerBoundOperands(),
                  /*least=*/false);
    end = ofMap(op.getUpperBoundMap(), op.getUpperBoundOperands(),
                /*least=*/true);
  } else if (auto op = dyn_cast<affine::AffineParallelOp>(loop)) {
    first = ofMap(op.getLowerBoundMap(number), op.getLowerBoundsOperands(),
                  /*least=*/false);
    end = ofMap(op.getUpperBoundMap(number), op.getUpperBoundsOperands(),
                /*least=*/true);
  } else if (isa<scf::ForOp, scf::ParallelOp, scf::ForallOp>(loop)) {
    auto op = cast<LoopLikeOpInterface>(loop);
    auto limitOf = [&](OpFoldResult bound) {
      auto value = dyn_cast<Value>(bound);
      return value ? of(value) : constant(*getConstantIntValue(bound));
    };
    if (number >= op.getLoopInductionVars()->size() ||
        (isa<scf::ForOp>(loop) && cast<scf::ForOp>(loop).getUnsignedCmp()))
      return std::nullopt;
    first = limitOf((*op.getLoopLowerBounds())[number]);
    end = limitOf((*op.getLoopUpperBounds())[number]);
  } else {
    return std::nullopt;
  }

  APInt least = first->range.smin(), most = end->range.smax();
  Limit limit{
      ConstantIntRanges::fromSigned(least, most.sgt(least) ? most - 1 : least)};
  limit.lower = first->lower;
  if (end->upper)
    limit.upper = formulas.make<arith::SubIOp>(
        end->upper, formulas.constant(1, argument.getType()));
  return limit;
}

Limit Limits::compute(Quantity quantity) {
  auto [value, i] = quantity;
  if (std::optional<Quantity> same = sameAs(quantity))
    return of(*same);
  if (incoming.contains(value) ||
      (i >= 0 && value.getDefiningOp<arith::SelectOp>()))
    return ofJoin(quantity);
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (argument.getOwner() == &graph.function().front())
      return ofArgument(argument, i);
    return (i < 0 ? ofInductionVariable(argument) : std::nullopt)
        .value_or(unknown(quantity));
  }

  Operation *op = value.getDefiningOp();
  if (calls.contains(op))
    return ofCall(cast<OpResult>(value), i);
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op);
      collapse && i < collapse.getResultType().getRank()) {
    Limit product = constant(1);
    ReassociationIndices group = collapse.getReassociationIndices()[i];
    for (int64_t part : group)
      product = apply<arith::MulIOp>(product, of({collapse.getSrc(), part}));
    product.range = product.range.intersection(unknown(quantity).range);
    return product;
  }
  if (isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(op))
    return ofMap(cast<AffineMapAttr>(*op->getInherentAttr("map")).getValue(),
                 op->getOperands(), isa<affine::AffineMinOp>(op));
  auto isInteger = [](Type type) { return type.isSignlessIntOrIndex(); };
  if (i >= 0 || op->getNumResults() != 1 || op->getNumRegions() ||
      !isa<InferIntRangeInterface>(op) || !isMemoryEffectFree(op) ||
      !llvm::all_of(op->getOperandTypes(), isInteger))
    return unknown(quantity);
  return ofOp(op, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
                return of(operand);
              }));
}

ResultLimits Limits::ofResults() {
  std::map<std::pair<unsigned, int64_t>, Limit> all;
  for (Operation *op : graph.ops()) {
    if (!graph.isReturn(op))
      continue;
    for (OpOperand &use : op->getOpOperands()) {
      auto add = [&](int64_t dimension) {
        Limit limit = of({use.get(), dimension});
        auto [entry, isNew] =
            all.try_emplace({use.getOperandNumber(), dimension}, limit);
        if (!isNew)
          entry->second = join(entry->second, limit);
      };
      auto type = dyn_cast<MemRefType>(use.get().getType());
      if (use.get().getType().isIndex())
        add(-1);
      for (int64_t i = 0; type && i < type.getRank(); ++i)
        if (type.isDynamicDim(i))
          add(i);
    }
  }
  ResultLimits results;
  for (auto &[key, limit] : all)
    if (limit.upper)
      results.try_emplace(key,
                          ResultLimit{Formula(limit.upper), bool(limit.exact)});
  return results;
}
