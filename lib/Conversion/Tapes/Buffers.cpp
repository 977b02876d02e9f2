#include "Conversion/Tapes/Buffers.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// Slots for runs that may not happen are given up to this.
constexpr int64_t maxUnsureBytes = int64_t(64) << 20;

static std::optional<ElementLayout> layoutOf(Value memref) {
  auto type = dyn_cast<MemRefType>(memref.getType());
  if (!type || !type.getLayout().isIdentity() || type.getMemorySpace())
    return std::nullopt;
  return elementLayout(Chunks::lowered(type.getElementType()),
                       DataLayout::closest(memref.getDefiningOp()));
}

static int64_t alignmentOf(Value made) {
  auto stated = made.getDefiningOp()->getAttrOfType<IntegerAttr>("alignment");
  return std::max<int64_t>(layoutOf(made)->alignment,
                           stated ? stated.getValue().getLimitedValue() : 1);
}

static Block *homeOf(ArrayRef<Value> values, FunctionOpInterface function) {
  for (Block *block = Value(values.front()).getParentBlock();
       block->getParentOp() != function;
       block = block->getParentOp()->getBlock())
    if (block->getParent()->hasOneBlock() &&
        llvm::all_of(values, [&](Value value) {
          Operation *op = value.getDefiningOp();
          return block->findAncestorOpInBlock(
                     op ? *op : *value.getParentBlock()->getParentOp()) !=
                 nullptr;
        }))
      return block;
  return &function.front();
}

namespace {
/// A memref that goes to a passer that may keep it, or comes back from one,
/// counts as pushed on the one side and as popped on the other.
class Finder {
public:
  Finder(const FunctionModel &model, Spreads &spreads)
      : model(model), pointsTo(*model.pointsTo), spreads(spreads) {
    FunctionOpInterface function = model.function;
    buffers.isGivenKeeper = isPasser(function);
    if (buffers.isGivenKeeper) {
      isLost = !model.isOnlyCalledByName();
      for (BlockArgument argument : function.getArguments())
        if (model.effects.arguments[argument.getArgNumber()].isKeptOrFreed())
          notePopped(argument);
    }
    for (Operation *op : model.graph->ops())
      note(op);
    for (unsigned index : pushed)
      notePushed(pointsTo.origins()[index]);
    for (Value root : llvm::concat<const Value>(popped, buffers.made))
      follow(root);
  }

  /// `groupBorrows` says whether a caller's buffer may be on a tape.
  void settle(bool groupBorrows) {
    // A free that goes, or a result that is copied, must be of no caller's
    // buffer. The exception is a free of what is popped, which always goes.
    auto mayBeBorrowed = [&](Value value, bool ifPopped) {
      return llvm::any_of(pointsTo.originsOf(value), [&](unsigned index) {
        const Origin &origin = pointsTo.origins()[index];
        return popped.contains(origin.value) ? ifPopped : !origin.isOwned();
      });
    };
    for (Operation *free : buffers.frees)
      isLost |= mayBeBorrowed(free->getOperand(0), /*ifPopped=*/false);
    DenseSet<Operation *> exits;
    for (OpOperand *use : buffers.returned)
      isLost |=
          model.isReferenced() && (mayBeBorrowed(use->get(), groupBorrows) ||
                                   !exits.insert(use->getOwner()).second);
    FunctionOpInterface function = model.function;
    buffers.home = buffers.isGivenKeeper || values.empty()
                       ? &function.front()
                       : homeOf(values, function);
    // Iterations that run at once cannot share a keeper, or a count of slots.
    SmallVector<Operation *> users = buffers.calls;
    for (Value made : buffers.made)
      users.push_back(made.getDefiningOp());
    for (Operation *user : users)
      if (Operation *parent = model.graph->nearestUnorderedParentOf(user))
        isLost |= !parent->isAncestor(buffers.home->getParentOp());
  }

  Buffers buffers;
  SmallVector<Operation *> pushes;
  bool isLost = false, borrows = false;

private:
  void notePopped(Value value) {
    if (isMemRef(value))
      popped.insert(value);
  }

  void notePushed(Value value) {
    if (isMemRef(value))
      pushed |= pointsTo.originsOf(value);
  }

  void note(Operation *op) {
    for (Value result : op->getResults())
      if (holdsMemRefs(result.getType()))
        values.push_back(result);
    if (isa<PopOp>(op))
      notePopped(op->getResult(0));
    if (isa<PushOp>(op) && isMemRef(op->getOperand(1))) {
      pushes.push_back(op);
      notePushed(op->getOperand(1));
    }
    if (buffers.isGivenKeeper && model.graph->isReturn(op))
      for (Value result : op->getOperands())
        notePushed(result);
    if (isa<CallOpInterface, memref::GetGlobalOp>(op) &&
        (llvm::any_of(op->getOperandTypes(), holdsMemRefs) ||
         llvm::any_of(op->getResultTypes(), holdsMemRefs)))
      notePassing(op);
  }

  void notePassing(Operation *op) {
    const FunctionModel *passer = spreads.calleeOf(op);
    isLost |= !passer;
    if (!passer)
      return;
    buffers.calls.push_back(op);
    for (OpOperand &use : op->getOpOperands())
      if (passer->effects.arguments[use.getOperandNumber()].isKeptOrFreed())
        notePushed(use.get());
    for (Value result : op->getResults())
      notePopped(result);
  }

  void notePushed(const Origin &origin) {
    Operation *maker = origin.value ? origin.value.getDefiningOp() : nullptr;
    if (popped.contains(origin.value) || isa_and_nonnull<ub::PoisonOp>(maker))
      return;
    if (origin.isOwned() || isa_and_nonnull<memref::AllocaOp>(maker)) {
      isLost |= !layoutOf(origin.value) ||
                pointsTo.originsOf(origin.value).count() > 1;
      buffers.made.push_back(origin.value);
      return;
    }
    // Who frees what an unknown op has made is not ours to say.
    isLost |= maker != nullptr;
    borrows = true;
  }

  void follow(Value root) {
    const Spread &spread = spreads.of(root);
    isLost |=
        spread.isLost ||
        !llvm::all_of(spread.stores, llvm::IsaPred<PushOp, func::CallOp>) ||
        !llvm::all_of(spread.frees, llvm::IsaPred<memref::DeallocOp>);
    llvm::append_range(values, spread.values);
    buffers.frees.insert_range(spread.frees);
    if (buffers.isGivenKeeper)
      return;
    for (Value value : spread.values)
      for (OpOperand &use : value.getUses())
        if (model.graph->isReturn(use.getOwner()))
          buffers.returned.insert(&use);
  }

  const FunctionModel &model;
  const PointsTo &pointsTo;
  Spreads &spreads;
  OriginSet pushed;
  SetVector<Value> popped;
  /// All that the home must have.
  SmallVector<Value> values;
};
} // namespace

std::vector<Buffers> tape::findBuffers(const Group &group, Spreads &spreads) {
  for (const FunctionModel *model : group)
    if (isPasser(model->function))
      spreads.countAsStores(model->calls);
  std::vector<Finder> finders;
  bool borrows = false, makes = false, frees = false, isLost = false;
  for (const FunctionModel *model : group) {
    const Finder &finder = finders.emplace_back(*model, spreads);
    borrows |= finder.borrows;
    makes |= !finder.buffers.made.empty();
    frees |= !finder.buffers.frees.empty();
  }
  for (Finder &finder : finders) {
    finder.settle(borrows);
    isLost |= finder.isLost;
  }
  // If none is ours, the program's frees are of what its callers hand over.
  isLost |= frees && !makes;
  std::vector<Buffers> all(group.size());
  for (auto [buffers, finder] : llvm::zip(all, finders)) {
    if (isLost)
      buffers.unkept.insert_range(finder.pushes);
    else if (makes)
      buffers = std::move(finder.buffers);
  }
  return all;
}

std::optional<Slots> tape::slotsFor(Value made, Block *home, Trips &trips,
                                    const Policy &policy) {
  auto alloc = made.getDefiningOp<memref::AllocOp>();
  Trips::Runs runs = alloc ? trips.runsOf(alloc, home) : Trips::Runs();
  if (!runs.most)
    return std::nullopt;
  Formulas &formulas = trips.formulas;
  Value bytes = formulas.constant(layoutOf(made)->stride);
  for (int64_t i = 0; i < alloc.getType().getRank(); ++i) {
    Limit size = trips.limits.of({made, i});
    if (!size.upper)
      return std::nullopt;
    runs.isExact &= bool(size.exact);
    bytes = formulas.make<arith::MulIOp>(
        bytes, formulas.make<arith::MaxSIOp>(size.upper, formulas.constant(0)));
  }
  bytes = formulas.roundUp(bytes,
                           std::max(alignmentOf(made), policy.alignmentIn({})));
  std::optional<int64_t> all = trips.limits.maximumOf(
      {formulas.make<arith::MulIOp>(bytes, runs.most), -1});
  if (!runs.isExact && !(all && *all <= maxUnsureBytes))
    return std::nullopt;
  return Slots{runs.most, bytes};
}

static void replaceByView(Writer &writer, Operation *alloc, Value bytes,
                          Value offset) {
  alloc->replaceAllUsesWith(memref::ViewOp::create(
      writer, alloc->getResultTypes()[0], bytes, offset, alloc->getOperands()));
  alloc->erase();
}

Value tape::buildInSlots(Value alloc, Slots slots, Block *home,
                         const Policy &policy) {
  Operation *op = alloc.getDefiningOp();
  Operation *outer = home->findAncestorOpInBlock(*op);
  Writer writer(outer ? outer : home->getTerminator());
  Value all = writer.multiply(slots.count, slots.bytes);
  auto type =
      MemRefType::get({getConstantIntValue(all).value_or(ShapedType::kDynamic)},
                      writer.getI8Type());
  Value block = writeAlloc(
      writer, NameLoc::get(writer.getStringAttr("taped"), op->getLoc()), policy,
      type, Writer::dynamicOf(type, all), alignmentOf(alloc));
  Value counter = writeCounter(writer);
  writer.setInsertionPoint(op);
  Value offset = memref::LoadOp::create(writer, counter, ValueRange());
  memref::StoreOp::create(writer, writer.add(offset, slots.bytes), counter,
                          ValueRange());
  replaceByView(writer, op, block, offset);
  return counter;
}

void tape::buildInKeeper(Value made, Value keeper, Chunks &chunks) {
  Operation *op = made.getDefiningOp();
  auto type = cast<MemRefType>(made.getType());
  bool isAllocated = isa<memref::AllocOp, memref::AllocaOp>(op);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(made.getUses()));
  Writer writer(op->getNextNode());
  writer.setLoc(op->getLoc());
  Writer::Values sizes =
      isAllocated
          ? getValueOrCreateConstantIndexOp(
                writer, op->getLoc(),
                getMixedValues(type.getShape(), op->getOperands(), writer))
          : writer.sizesOf(made);
  // Room to align it further than a keeper does.
  int64_t slack =
      alignmentOf(made) > chunks.alignment() ? alignmentOf(made) : 0;
  Value bytes = writer.multiply(writer.product(sizes),
                                writer.index(layoutOf(made)->stride));
  Value block =
      chunks.keptBuffer(writer, keeper, writer.add(bytes, writer.index(slack)));
  Value offset = writer.index(0);
  if (slack) {
    auto address =
        memref::ExtractAlignedPointerAsIndexOp::create(writer, block);
    offset = arith::RemUIOp::create(writer, writer.subtract(offset, address),
                                    writer.index(slack));
  }
  Value view = memref::ViewOp::create(writer, type, block, offset,
                                      Writer::dynamicOf(type, sizes));
  for (OpOperand *use : uses)
    use->set(view);
  if (isAllocated)
    op->erase();
  else
    memref::CopyOp::create(writer, made, view);
}
