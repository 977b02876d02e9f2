// Gets the buffers that a function returns off the heap, as far as can be.

#include "Analysis/Access.h"
#include "Builders/Duplicate.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Steps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

static SmallVector<OpOperand *> returnedMemRefs(const FlowGraph &graph) {
  SmallVector<OpOperand *> returned;
  for (Operation *op : graph.ops())
    if (graph.isReturn(op))
      for (OpOperand &use : op->getOpOperands())
        if (isMemRef(use.get()))
          returned.push_back(&use);
  return returned;
}

void berth::addToCalls(const FunctionModel &model,
                       function_ref<Value(OpBuilder &, Operation *)> make) {
  for (Operation *op : model.calls) {
    OpBuilder builder(op);
    auto call = cast<func::CallOp>(op);
    call.getOperandsMutable().append(make(builder, op));
    if (ArrayAttr attributes = call.getArgAttrsAttr()) {
      SmallVector<Attribute> longer(attributes.getValue());
      longer.push_back(builder.getDictionaryAttr({}));
      call.setArgAttrsAttr(builder.getArrayAttr(longer));
    }
  }
}

/// Adds an argument for `alloc`, and gives what stands for `alloc` now.
static Value lift(memref::AllocOp alloc, Facts &facts) {
  const Extent &extent = *facts.extents.of(alloc);
  MemRefType type = alloc.getType();
  SmallVector<Formula> sizes;
  bool isTight =
      llvm::all_of(extent.dimensions, std::mem_fn(&Extent::Dimension::isTight));
  if (isTight) {
    for (const Extent::Dimension &dimension : extent.dimensions)
      sizes.emplace_back(dimension.bound);
  } else {
    if (!extent.symbols.empty())
      sizes.emplace_back(facts.extents.elementsOf(extent));
    type = MemRefType::Builder(type).setShape(
        {sizes.empty() ? extent.factor : ShapedType::kDynamic});
  }

  addToCalls(facts.model, [&](OpBuilder &builder, Operation *call) {
    SmallVector<Value> given =
        llvm::map_to_vector(sizes, [&](const Formula &size) {
          return size.write(builder, call->getOperands());
        });
    auto made = writeAlloc(builder, alloc.getLoc(), facts.options.policy, type,
                           given, facts.alignmentOf(alloc));
    made->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
    return made;
  });

  OpBuilder builder(alloc);
  FunctionOpInterface function = facts.graph.function();
  (void)function.insertArgument(function.getNumArguments(), type,
                                builder.getDictionaryAttr(builder.getNamedAttr(
                                    marks::result, builder.getUnitAttr())),
                                alloc.getLoc());
  Value argument = function.getArguments().back();
  if (isTight)
    return argument;
  facts.extents.hold(alloc);
  return writeDenseView(builder, alloc.getLoc(), argument, alloc.getType(),
                        alloc.getDynamicSizes());
}

/// A caller that is handed its own buffer back need not be told.
static void bypassResults(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  auto returns = function.getFunctionBody().getOps<func::ReturnOp>();
  if (!llvm::hasSingleElement(returns))
    return;
  for (OpOperand &use : (*returns.begin())->getOpOperands()) {
    Value value = use.get();
    if (auto cast = value.getDefiningOp<memref::CastOp>();
        cast && cast.getSource().getType() == value.getType())
      value = cast.getSource();
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument || argument.getOwner() != &function.front() ||
        !function.getArgAttr(argument.getArgNumber(), marks::result))
      continue;
    for (Operation *call : model.calls)
      call->getResult(use.getOperandNumber())
          .replaceAllUsesWith(call->getOperand(argument.getArgNumber()));
  }
}

bool berth::liftResults(Facts &facts, const Decision &decision) {
  // A caller tells by its address which of several buffers it has been given.
  // One that frees none of them would leak those that it was not given, too.
  std::map<unsigned, std::pair<OriginSet, bool>> results;
  for (OpOperand *use : returnedMemRefs(facts.graph)) {
    auto &[origins, hasOffsetBase] = results[use->getOperandNumber()];
    origins |= facts.pointsTo.originsOf(use->get());
    hasOffsetBase |= facts.pointsTo.hasOffsetBase(use->get());
  }
  OriginSet untraceable;
  for (auto &[origins, hasOffsetBase] : llvm::make_second_range(results))
    if ((hasOffsetBase || facts.model.resultsMayBeLost) && origins.count() > 1)
      untraceable |= origins;

  SmallVector<std::pair<unsigned, memref::AllocOp>> lifted;
  for (unsigned origin = 0; origin < decision.fates.size(); ++origin)
    if (memref::AllocOp alloc = facts.placeable(origin, decision);
        alloc && facts.lifetimes.isReturned(origin) &&
        !untraceable.test(origin) && !facts.graph.unorderedParentOf(alloc) &&
        !facts.lifetimes.outlivesNextInstance(origin))
      lifted.emplace_back(origin, alloc);
  Replacements replacements;
  for (auto [origin, alloc] : lifted)
    replacements.add(origin, lift(alloc, facts));
  if (!replacements.apply(facts, decision))
    return false;
  bypassResults(facts.model);
  return true;
}

/// Whether one run may have two buffers of `origins` that could be in the
/// arena.
static bool areSeveral(const OriginSet &origins, const Facts &facts,
                       const Decision &decision) {
  Value first, previous;
  for (unsigned origin : origins) {
    memref::AllocOp alloc = facts.placeable(origin, decision);
    if (!alloc)
      continue;
    if (facts.lifetimes.outlivesNextInstance(origin))
      return true;
    if (first && (facts.graph.precedes(first, alloc) ||
                  facts.graph.precedes(previous, alloc)))
      return true;
    first = first ? first : alloc;
    previous = alloc;
  }
  return false;
}

bool berth::copyResults(Facts &facts, const Decision &decision) {
  SmallVector<OpOperand *> copied;
  for (OpOperand *use : returnedMemRefs(facts.graph)) {
    const OriginSet &origins = facts.pointsTo.originsOf(use->get());
    auto isManaged = [&](unsigned origin) {
      return decision.fates[origin].isManaged();
    };
    auto mayBeSame = [&](OpOperand &other) {
      return &other != use && isMemRef(other.get()) &&
             facts.ownership.mayShare(use->get(), other.get());
    };
    if (llvm::all_of(origins, isManaged) &&
        areSeveral(origins, facts, decision) &&
        llvm::none_of(use->getOwner()->getOpOperands(), mayBeSame))
      copied.push_back(use);
  }
  for (OpOperand *use : copied) {
    OpBuilder builder(use->getOwner());
    if (Value copy = duplicate(builder, use->getOwner()->getLoc(), use->get(),
                               facts.options.policy))
      use->set(copy);
  }
  return !copied.empty();
}
