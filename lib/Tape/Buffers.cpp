#include "Tape/Buffers.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes.h"
#include "Policy/StockOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// Slots for runs that may not happen are given up to this.
constexpr int64_t maxUnsureBytes = int64_t(64) << 20;

static bool holdsMemRefs(Type type) {
  return type
      .walk([](TapeType tape) {
        return WalkResult(success(!isa<MemRefType>(tape.getValueType())));
      })
      .wasInterrupted();
}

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

Buffers tape::findBuffers(const FunctionModel &model, Spreads &spreads) {
  const Aliases &aliases = *model.aliases;
  FunctionOpInterface function = model.function;
  Buffers buffers;
  SmallVector<Operation *> pushes;
  SmallVector<Value> values, roots;
  OriginSet pushed;
  bool isLost = holdsMemRefs(function.getFunctionType());
  for (Operation *op : model.graph->ops()) {
    if (isa<CallOpInterface, memref::GetGlobalOp>(op))
      isLost |= llvm::any_of(op->getOperandTypes(), holdsMemRefs) ||
                llvm::any_of(op->getResultTypes(), holdsMemRefs);
    for (Value result : op->getResults())
      if (holdsMemRefs(result.getType()))
        values.push_back(result);
    if (isa<PopOp>(op) && isMemRef(op->getResult(0)))
      roots.push_back(op->getResult(0));
    if (isa<PushOp>(op) && isMemRef(op->getOperand(1))) {
      pushes.push_back(op);
      pushed |= aliases.originsOf(op->getOperand(1));
    }
  }
  if (pushes.empty())
    return buffers;

  bool borrows = false;
  for (unsigned index : pushed) {
    const Origin &origin = aliases.origins()[index];
    Operation *maker = origin.value ? origin.value.getDefiningOp() : nullptr;
    if (origin.isOwned() || isa_and_nonnull<memref::AllocaOp>(maker)) {
      isLost |= !layoutOf(origin.value) ||
                aliases.originsOf(origin.value).count() > 1;
      buffers.made.push_back(origin.value);
    } else if (!isa_and_nonnull<PopOp>(maker)) {
      // Who frees what an unknown op has made is not ours to say.
      isLost |= maker != nullptr;
      borrows = true;
    }
  }
  llvm::append_range(roots, buffers.made);
  for (Value root : roots) {
    const Spread &spread = spreads.of(root);
    isLost |= spread.isLost ||
              !llvm::all_of(spread.stores, llvm::IsaPred<PushOp>) ||
              !llvm::all_of(spread.frees, llvm::IsaPred<memref::DeallocOp>);
    llvm::append_range(values, spread.values);
    buffers.frees.insert_range(spread.frees);
    for (Value value : spread.values)
      for (OpOperand &use : value.getUses())
        if (model.graph->isReturn(use.getOwner()))
          buffers.returned.insert(&use);
  }

  // A free that goes, or a result that is copied, must be of no caller's
  // buffer.
  auto mayBeBorrowed = [&](Value value) {
    return llvm::any_of(aliases.originsOf(value), [&](unsigned index) {
      const Origin &origin = aliases.origins()[index];
      bool isPopped = origin.value && origin.value.getDefiningOp<PopOp>();
      return isPopped ? borrows : !origin.isOwned();
    });
  };
  for (Operation *free : buffers.frees)
    isLost |= mayBeBorrowed(free->getOperand(0));
  DenseSet<Operation *> exits;
  for (OpOperand *use : buffers.returned)
    isLost |= model.isReferenced() && (mayBeBorrowed(use->get()) ||
                                       !exits.insert(use->getOwner()).second);
  buffers.home = homeOf(values, function);
  // Iterations that run at once cannot share a keeper, or a count of slots.
  for (Value made : buffers.made)
    if (Operation *parent = model.graph->nearestOpaqueParentOf(made.getDefiningOp()))
      isLost |= !parent->isAncestor(buffers.home->getParentOp());
  if (isLost) {
    buffers = {};
    buffers.unkept.insert_range(pushes);
  }
  return buffers;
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
