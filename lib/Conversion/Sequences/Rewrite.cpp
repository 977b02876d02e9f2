#include "Conversion/Sequences/Rewrite.h"

#include "Builders/CopyOps.h"
#include "Conversion/Sequences/BlockWriter.h"
#include "Conversion/Sequences/Runtime/RefCounts.h"
#include "Dialect/KnownContents.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/TypeSwitch.h"

#include <deque>

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

constexpr StringLiteral wrongElementShape =
    "an element of a sequence does not have the shape of its type";

namespace {
/// A value that refers to a table or an element.
struct CountedBlock {
  Value value;
  bool isElement = false;
  /// The memrefs that need the block alive.
  SmallVector<Value> views = {};
};

/// Rewrites one alias class in four phases, each of which all classes of a
/// function go through before the next: an element of one class may be a view
/// that another makes.
class ClassRewriter {
public:
  ClassRewriter(const ContainerClass &aliasClass,
                const SequenceStorage &storage,
                const ElementDecisions &elements, RoutineLibrary &routines)
      : aliasClass(aliasClass), storage(storage),
        pool(std::get_if<SequencePool>(&storage)), elements(elements),
        routines(routines), blocks(routines, aliasClass.scalarType()) {}

  /// Leaves the old ops, to which the decision refers.
  void writeNewOps() {
    if (pool) {
      ContainerWriter writer(pool->insertionPoint);
      writer.setLoc(aliasClass.containers.front().getLoc());
      blocks.allocatePool(writer, *pool);
    }
    // The ops that give blocks go first, since a block may come later in the
    // text than its use.
    for (Operation *op : aliasClass.ops)
      if (auto at = dyn_cast<AtOp>(op))
        write(at);
    for (Operation *op : aliasClass.ops)
      if (auto alloc = dyn_cast<memref::AllocOp>(op))
        write(alloc, elements.allocations.lookup(op));
    for (Operation *op : aliasClass.ops)
      TypeSwitch<Operation *>(op)
          .Case<EmptyOp, SlotsOp, LengthOp, InsertOp, EraseOp, StoreOp, UnsetOp,
                FromTableOp, ToTableOp>([&](auto named) { write(named); });
    for (Value container : aliasClass.containers)
      if (!replacements.contains(container))
        counted.push_back({container});
  }

  void replaceUses() {
    for (auto [old, with] : replacements)
      Value(old).replaceAllUsesWith(with);
  }

  void eraseOldOps() {
    for (Operation *op : oldOps)
      op->erase();
  }

  LogicalResult insertCounts() {
    return success(llvm::all_of(counted, [&](const CountedBlock &block) {
      return succeeded(insertCountsOf(block));
    }));
  }

private:
  LogicalResult insertCountsOf(const CountedBlock &block) {
    SmallVector<Operation *> borrowers;
    for (Value view : block.views)
      for (Operation *user : view.getUsers())
        // What a terminator passes on is among the views too.
        if (!user->hasTrait<OpTrait::IsTerminator>())
          borrowers.push_back(user);
    auto isConsumed = [&](OpOperand &use) {
      return !marks::counted.isOn(use.getOwner()) || routines.consumes(use);
    };
    auto retain = [&](OpBuilder &builder) {
      ContainerWriter writer(block.value.getLoc(), builder);
      blocks.call(writer, RoutineRole::Retain, block.value);
    };
    auto release = [&](OpBuilder &builder) {
      ContainerWriter writer(block.value.getLoc(), builder);
      if (block.isElement)
        blocks.releaseElement(writer, block.value);
      else
        blocks.call(writer, RoutineRole::Release, block.value);
    };
    return insertRefCounts(
        {block.value, borrowers, isConsumed, retain, release});
  }

  void replace(Operation *op, Value with) {
    if (with)
      replacements[op->getResult(0)] = with;
    oldOps.insert(op);
  }

  /// Returns `block`. The first call that allocates on the heap is marked, and
  /// stands for the class in the plan.
  Value noteAllocation(Value block) {
    if (!pool && !std::exchange(isInPlan, true))
      marks::sequence.set(block, std::get<SequenceHeapReason>(storage).reason);
    return block;
  }

  void replaceContainer(Operation *op, Value container) {
    counted.push_back({container});
    replace(op, container);
  }

  Value sizeClassOf(ContainerWriter &writer, Operation *op) const {
    return writer.index(pool ? pool->sizeClassOf.at(op) * wordsPerClass : 0);
  }

  /// The position of `op`, counted from the first and checked.
  Value positionOf(ContainerWriter &writer, Operation *op) {
    ContainerPosition position = *ContainerPosition::namedBy(op);
    Value length = blocks.lengthOf(writer, position.container);
    if (!position.value && position.mayBeLength)
      return length;
    Value given = position.value ? position.value : writer.index(-1);
    Value index = writer.select(writer.compare(slt, given, writer.index(0)),
                                writer.add(given, length), given);
    writer.require(
        writer.compare(position.mayBeLength ? ule : ult, index, length),
        "a position is out of range for its sequence");
    return index;
  }

  /// Returns `sizes`, each as a minimum with its bound in the pool. That
  /// changes no value, but lets placement find the same bounds.
  SmallVector<Value> clampToPool(ContainerWriter &writer,
                                 SmallVector<Value> sizes) const {
    if (pool)
      for (auto [size, bound] : llvm::zip(sizes, pool->maxShape))
        if (ShapedType::isStatic(bound) && !getConstantIntValue(size))
          size = writer.minUnsigned(size, writer.index(bound));
    return sizes;
  }

  /// Replaces the result of `op` by a view of the data of `block`.
  void replaceByView(ContainerWriter &writer, Operation *op, Value block,
                     ValueRange sizes) {
    Value view = viewAs(writer, blocks.call(writer, RoutineRole::Data, block),
                        cast<MemRefType>(op->getResult(0).getType()), sizes);
    const ForwardAliases &aliases = elements.aliases.at(op);
    counted.push_back({block, /*isElement=*/true, aliases.values});
    counted.back().views.front() = view;
    blockOf[op->getResult(0)] = block;
    oldOps.insert_range(aliases.frees);
    replace(op, view);
  }

  void write(AtOp at) {
    ContainerWriter writer(at);
    Value block =
        blocks.call(writer, "at", {at.getSeq(), positionOf(writer, at)});
    if (isa<SlotsType>(at.getSeq().getType()))
      writer.require(blocks.call(writer, RoutineRole::Exists, block),
                     "an unset slot of a sequence is read");
    auto type = cast<MemRefType>(at.getType());
    TensorType element = elementTypeOf(at.getSeq().getType());
    SmallVector<int64_t> known(type.getRank(), ShapedType::kDynamic);
    if (element.hasRank())
      known.assign(element.getShape().begin(), element.getShape().end());
    else
      writer.require(writer.compare(eq, blocks.lengthOf(writer, block),
                                    writer.index(type.getRank())),
                     wrongElementShape);
    SmallVector<Value> sizes = blocks.sizesOf(writer, block, known);
    writer.requireShape(sizes, type.getShape(), wrongElementShape);
    replaceByView(writer, at, block, clampToPool(writer, sizes));
  }

  void write(memref::AllocOp alloc, InPlaceAllocation allocation) {
    if (allocation.kind == InPlaceAllocation::Kind::Taken && pool)
      return;
    ContainerWriter writer(allocation.copy ? allocation.copy.getOperation()
                                           : alloc);
    SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
        writer, alloc.getLoc(), alloc.getMixedSizes());
    // An `affine` op takes a `dim` of an allocation as a symbol, but not of a
    // view.
    for (Operation *user : alloc->getUsers()) {
      auto dim = dyn_cast<memref::DimOp>(user);
      int64_t number = dim ? dim.getConstantIndex().value_or(-1) : -1;
      if (number >= 0 && number < int64_t(sizes.size()))
        dim.replaceAllUsesWith(sizes[number]);
    }
    if (allocation.kind == InPlaceAllocation::Kind::New)
      return replaceByView(writer, alloc,
                           noteAllocation(blocks.newElement(
                               writer, sizeClassOf(writer, alloc), sizes)),
                           sizes);
    oldOps.insert(allocation.copy);
    Value original = blockOf.at(allocation.original);
    if (allocation.kind == InPlaceAllocation::Kind::Taken)
      return replace(alloc,
                     viewAs(writer, blocks.call(writer, "take", original),
                            alloc.getType(), sizes));
    replaceByView(
        writer, alloc,
        noteAllocation(blocks.call(writer, "unshare",
                                   {sizeClassOf(writer, alloc), original})),
        sizes);
  }

  /// The element block that an `insert` or a `store` puts in its container.
  Value blockToPut(ContainerWriter &writer, Operation *put, Type container) {
    Value element = put->getOperand(0);
    auto type = cast<MemRefType>(element.getType());
    if (!isSureToFit(type, elementTypeOf(container)))
      writer.requireShape(writer.sizesOf(element),
                          elementTypeOf(container).getShape(),
                          wrongElementShape);
    ElementSource source = elements.sources.at(put);
    if (source.kind == ElementSource::Kind::Shared)
      return blockOf.at(source.buffer);
    Value block;
    if (source.kind == ElementSource::Kind::Borrowed) {
      block = blocks.elementPointingTo(writer, sizeClassOf(writer, put),
                                       element, BlockKind::Borrowed);
    } else {
      SmallVector<Value> sizes = writer.sizesOf(element);
      block = blocks.newElement(writer, sizeClassOf(writer, put), sizes);
      Value view = viewAs(
          writer, blocks.call(writer, RoutineRole::Data, block),
          MemRefType::get(type.getShape(), type.getElementType()), sizes);
      writeCopy(writer, put->getLoc(), routines.policy(), element, view);
    }
    counted.push_back({noteAllocation(block), /*isElement=*/true});
    return block;
  }

  void write(EmptyOp op) {
    ContainerWriter writer(op);
    replaceContainer(op, blocks.call(writer, "none", {}));
  }

  void write(SlotsOp op) {
    ContainerWriter writer(op);
    // No memory has room for more, and the bytes must not overflow.
    writer.require(
        writer.compare(ult, op.getLength(),
                       writer.index(std::numeric_limits<int32_t>::max())),
        "the length of a sequence is negative or too large");
    replaceContainer(
        op, noteAllocation(blocks.call(writer, "slots", op.getLength())));
  }

  void write(LengthOp op) {
    ContainerWriter writer(op);
    Value length = blocks.lengthOf(writer, op.getSeq());
    replace(op, pool ? writer.minUnsigned(length, writer.index(pool->maxLength))
                     : length);
  }

  void write(InsertOp op) {
    ContainerWriter writer(op);
    Value position = positionOf(writer, op);
    Value block = blockToPut(writer, op, op.getType());
    replaceContainer(
        op, noteAllocation(
                blocks.call(writer, "insert", {op.getSeq(), position, block})));
  }

  void write(EraseOp op) {
    ContainerWriter writer(op);
    replaceContainer(
        op, noteAllocation(blocks.call(writer, "erase",
                                       {op.getSeq(), positionOf(writer, op)})));
  }

  void write(StoreOp op) {
    ContainerWriter writer(op);
    Value position = positionOf(writer, op);
    Value block = blockToPut(writer, op, op.getSeq().getType());
    replace(op, blocks.call(writer, "store", {op.getSeq(), position, block}));
  }

  void write(UnsetOp op) {
    ContainerWriter writer(op);
    Value position = positionOf(writer, op);
    replace(op, blocks.call(
                    writer, "store",
                    {op.getSeq(), position, blocks.call(writer, "none", {})}));
  }

  void write(FromTableOp op) {
    ContainerWriter writer(op);
    replaceContainer(
        op, noteAllocation(blocks.fromTable(writer, sizeClassOf(writer, op),
                                            op.getTable(), op.getAdopt())));
  }

  void write(ToTableOp op) {
    ContainerWriter writer(op);
    replace(op,
            blocks.toTable(writer, op.getSeq(), op.getType(), op.getLend()));
    if (!op.getLend())
      return;
    // A use after the call keeps the container alive during the call.
    writer.setInsertionPointAfter(*op->user_begin());
    blocks.lengthOf(writer, op.getSeq());
  }

  const ContainerClass &aliasClass;
  const SequenceStorage &storage;
  /// Null if the class is on the heap.
  const SequencePool *pool;
  const ElementDecisions &elements;
  RoutineLibrary &routines;
  BlockWriter blocks;
  std::vector<CountedBlock> counted;
  /// The block for the result of each `at` and each allocation in place.
  DenseMap<Value, Value> blockOf;
  llvm::MapVector<Value, Value> replacements;
  SetVector<Operation *> oldOps;
  bool isInPlan = false;
};
} // namespace

LogicalResult sequence::rewriteSequences(const SequenceDecision &decision,
                                         RoutineLibrary &routines) {
  std::deque<ClassRewriter> rewriters;
  for (auto [aliasClass, storage] :
       llvm::zip(decision.classes, decision.storage))
    rewriters.emplace_back(aliasClass, storage, decision.elements, routines)
        .writeNewOps();
  for (ClassRewriter &rewriter : rewriters)
    rewriter.replaceUses();
  for (ClassRewriter &rewriter : rewriters)
    rewriter.eraseOldOps();
  return success(llvm::all_of(rewriters, [](ClassRewriter &rewriter) {
    return succeeded(rewriter.insertCounts());
  }));
}
