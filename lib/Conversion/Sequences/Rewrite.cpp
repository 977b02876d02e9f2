#include "Conversion/Sequences/Rewrite.h"

#include "Builders/StockOps.h"
#include "Conversion/Sequences/Counts.h"
#include "Conversion/Sequences/Store.h"
#include "Dialect/Known.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "llvm/ADT/TypeSwitch.h"

#include <deque>

using namespace mlir;
using namespace berth;
using namespace berth::sequence;
using enum arith::CmpIPredicate;

constexpr StringLiteral wrongShape =
    "an element of a sequence does not have the shape of its type";

namespace {
/// A value that has a count.
struct Cell {
  Value value;
  bool isBox = false;
  /// The memrefs that need it alive.
  SmallVector<Value> views = {};
};

class FamilyRewriter {
public:
  FamilyRewriter(const Family &family, const Decision &decision,
                 Routines &routines)
      : family(family), decision(decision), routines(routines),
        store(routines, scalarTypeOf(family.rows.front().getType())) {}

  /// Leaves the old ops in place, so that the decision stays readable.
  void write() {
    if (family.pool) {
      Writer writer(family.pool->before);
      writer.setLoc(family.rows.front().getLoc());
      store.open(writer, *family.pool);
    }
    // In the order of the text, a use may come before its definition.
    for (Operation *op : family.ops)
      if (auto at = dyn_cast<AtOp>(op))
        write(at);
    for (Operation *op : family.ops)
      if (auto alloc = dyn_cast<memref::AllocOp>(op))
        write(alloc, decision.elements.births.lookup(op));
    for (Operation *op : family.ops)
      TypeSwitch<Operation *>(op)
          .Case<EmptyOp, SlotsOp, LengthOp, InsertOp, EraseOp, StoreOp, UnsetOp,
                FromTableOp, ToTableOp>([&](auto named) { write(named); });
    for (Value row : family.rows)
      if (!replacements.contains(row))
        cells.push_back({row});
  }

  void replace() {
    for (auto [old, with] : replacements)
      Value(old).replaceAllUsesWith(with);
  }

  void eraseOld() {
    for (Operation *op : old)
      op->erase();
  }

  LogicalResult countCells() {
    return success(llvm::all_of(
        cells, [&](const Cell &cell) { return succeeded(countCell(cell)); }));
  }

private:
  LogicalResult countCell(const Cell &cell) {
    SmallVector<Operation *> borrowers;
    for (Value view : cell.views)
      for (Operation *user : view.getUsers())
        // What a terminator passes on is among the views too.
        if (!user->hasTrait<OpTrait::IsTerminator>())
          borrowers.push_back(user);
    auto isConsumed = [&](OpOperand &use) {
      return !marks::counted.isOn(use.getOwner()) || routines.consumes(use);
    };
    auto calling = [&](StringRef routine) {
      return [&, routine](OpBuilder &builder) {
        Writer writer(cell.value.getLoc(), builder);
        store.call(writer, routine, cell.value);
      };
    };
    return count({cell.value, borrowers, isConsumed, calling("retain"),
                  calling(cell.isBox ? "release_box" : "release")});
  }

  void replace(Operation *op, Value with) {
    if (with)
      replacements[op->getResult(0)] = with;
    old.insert(op);
  }

  /// The first op that takes from the heap stands for the family in the plan.
  Value made(Value cell) {
    if (!family.pool && !std::exchange(isListed, true))
      cell.getDefiningOp()->setAttr(
          marks::sequence, StringAttr::get(cell.getContext(), family.reason));
    return cell;
  }

  void replaceRow(Operation *op, Value row) {
    cells.push_back({row});
    replace(op, row);
  }

  Value homeOf(Writer &writer, Operation *op) const {
    return writer.index(family.pool ? family.pool->classOf.at(op) * wordsOfClass
                                    : 0);
  }

  /// The position of `op`, counted from the first and checked.
  Value positionOf(Writer &writer, Operation *op) {
    Position position = *Position::of(op);
    Value length = store.lengthOf(writer, position.row);
    if (!position.value && position.mayBeLength)
      return length;
    Value given = position.value ? position.value : writer.index(-1);
    Value place = writer.select(writer.compare(slt, given, writer.index(0)),
                                writer.add(given, length), given);
    writer.require(
        writer.compare(position.mayBeLength ? ule : ult, place, length),
        "a position is out of range for its sequence");
    return place;
  }

  /// Says what the pool knows, so that Place finds the same bounds.
  Writer::Values bounded(Writer &writer, Writer::Values sizes) const {
    if (family.pool)
      for (auto [size, bound] : llvm::zip(sizes, family.pool->sizes))
        if (ShapedType::isStatic(bound) && !getConstantIntValue(size))
          size = writer.leastUnsigned(size, writer.index(bound));
    return sizes;
  }

  /// Has a view of `box` stand for the result of `op`.
  void replaceByView(Writer &writer, Operation *op, Value box,
                     ValueRange sizes) {
    Value view =
        Store::shape(writer, store.call(writer, "data", box),
                     cast<MemRefType>(op->getResult(0).getType()), sizes);
    const Spread &spread = decision.elements.spreads.at(op);
    cells.push_back({box, /*isBox=*/true, spread.values});
    cells.back().views.front() = view;
    boxes[op->getResult(0)] = box;
    old.insert_range(spread.frees);
    replace(op, view);
  }

  void write(AtOp at) {
    Writer writer(at);
    Value box = store.call(writer, "at", {at.getSeq(), positionOf(writer, at)});
    if (isa<SlotsType>(at.getSeq().getType()))
      writer.require(store.call(writer, "exists", box),
                     "an unset slot of a sequence is read");
    auto type = cast<MemRefType>(at.getType());
    TensorType element = elementTypeOf(at.getSeq().getType());
    SmallVector<int64_t> known(type.getRank(), ShapedType::kDynamic);
    if (element.hasRank())
      known.assign(element.getShape().begin(), element.getShape().end());
    else
      writer.require(writer.compare(eq, store.lengthOf(writer, box),
                                    writer.index(type.getRank())),
                     wrongShape);
    Writer::Values sizes = store.sizesOf(writer, box, known);
    writer.requireShape(sizes, type.getShape(), wrongShape);
    replaceByView(writer, at, box, bounded(writer, sizes));
  }

  void write(memref::AllocOp alloc, Birth birth) {
    if (birth.kind == Birth::Kind::Taken && family.pool)
      return;
    Writer writer(birth.copy ? birth.copy.getOperation() : alloc);
    Writer::Values sizes = getValueOrCreateConstantIndexOp(
        writer, alloc.getLoc(), alloc.getMixedSizes());
    // An `affine` op takes a `dim` of an allocation as a symbol, but not of a
    // view.
    for (Operation *user : alloc->getUsers())
      if (auto dim = dyn_cast<memref::DimOp>(user);
          dim && dim.getConstantIndex() >= 0 &&
          dim.getConstantIndex() < int64_t(sizes.size()))
        dim.replaceAllUsesWith(sizes[*dim.getConstantIndex()]);
    if (birth.kind == Birth::Kind::Fresh)
      return replaceByView(
          writer, alloc,
          made(store.newBox(writer, homeOf(writer, alloc), sizes)), sizes);
    old.insert(birth.copy);
    Value original = boxes.at(birth.original);
    if (birth.kind == Birth::Kind::Taken)
      return replace(alloc,
                     Store::shape(writer, store.call(writer, "take", original),
                                  alloc.getType(), sizes));
    replaceByView(
        writer, alloc,
        made(store.call(writer, "unshare", {homeOf(writer, alloc), original})),
        sizes);
  }

  /// The box that an `insert` or a `store` puts in its row.
  Value boxFor(Writer &writer, Operation *put, Type row) {
    Value element = put->getOperand(0);
    auto type = cast<MemRefType>(element.getType());
    if (!isSureToFit(type, elementTypeOf(row)))
      writer.requireShape(writer.sizesOf(element),
                          elementTypeOf(row).getShape(), wrongShape);
    Source source = decision.elements.sources.at(put);
    if (source.kind == Source::Kind::Shared)
      return boxes.at(source.buffer);
    Value box;
    if (source.kind == Source::Kind::Lent) {
      box = store.pointTo(writer, homeOf(writer, put), element, CellKind::Lent);
    } else {
      Writer::Values sizes = writer.sizesOf(element);
      box = store.newBox(writer, homeOf(writer, put), sizes);
      Value view = Store::shape(
          writer, store.call(writer, "data", box),
          MemRefType::get(type.getShape(), type.getElementType()), sizes);
      writeCopy(writer, put->getLoc(), routines.policy, element, view);
    }
    cells.push_back({made(box), /*isBox=*/true});
    return box;
  }

  void write(EmptyOp op) {
    Writer writer(op);
    replaceRow(op, store.call(writer, "none", {}));
  }

  void write(SlotsOp op) {
    Writer writer(op);
    // No memory has room for more, and the bytes must not overflow.
    writer.require(
        writer.compare(ult, op.getLength(),
                       writer.index(std::numeric_limits<int32_t>::max())),
        "the length of a sequence is negative or too large");
    replaceRow(op, made(store.call(writer, "slots", op.getLength())));
  }

  void write(LengthOp op) {
    Writer writer(op);
    Value length = store.lengthOf(writer, op.getSeq());
    replace(op, family.pool ? writer.leastUnsigned(
                                  length, writer.index(family.pool->length))
                            : length);
  }

  void write(InsertOp op) {
    Writer writer(op);
    Value position = positionOf(writer, op);
    Value box = boxFor(writer, op, op.getType());
    replaceRow(
        op, made(store.call(writer, "insert", {op.getSeq(), position, box})));
  }

  void write(EraseOp op) {
    Writer writer(op);
    replaceRow(op, made(store.call(writer, "erase",
                                   {op.getSeq(), positionOf(writer, op)})));
  }

  void write(StoreOp op) {
    Writer writer(op);
    Value position = positionOf(writer, op);
    Value box = boxFor(writer, op, op.getSeq().getType());
    replace(op, store.call(writer, "store", {op.getSeq(), position, box}));
  }

  void write(UnsetOp op) {
    Writer writer(op);
    Value position = positionOf(writer, op);
    replace(op, store.call(
                    writer, "store",
                    {op.getSeq(), position, store.call(writer, "none", {})}));
  }

  void write(FromTableOp op) {
    Writer writer(op);
    replaceRow(op, made(store.fromTable(writer, homeOf(writer, op),
                                        op.getTable(), op.getAdopt())));
  }

  void write(ToTableOp op) {
    Writer writer(op);
    replace(op, store.toTable(writer, op.getSeq(), op.getType(), op.getLend()));
    if (!op.getLend())
      return;
    // A use after the call keeps the row alive for it.
    writer.setInsertionPointAfter(*op->user_begin());
    store.lengthOf(writer, op.getSeq());
  }

  const Family &family;
  const Decision &decision;
  Routines &routines;
  Store store;
  std::vector<Cell> cells;
  /// The box of each `at` and birth.
  DenseMap<Value, Value> boxes;
  llvm::MapVector<Value, Value> replacements;
  SetVector<Operation *> old;
  bool isListed = false;
};
} // namespace

LogicalResult sequence::rewrite(const Decision &decision, Routines &routines) {
  std::deque<FamilyRewriter> rewriters;
  for (const Family &family : decision.families)
    rewriters.emplace_back(family, decision, routines).write();
  for (FamilyRewriter &rewriter : rewriters)
    rewriter.replace();
  for (FamilyRewriter &rewriter : rewriters)
    rewriter.eraseOld();
  return success(llvm::all_of(rewriters, [](FamilyRewriter &rewriter) {
    return succeeded(rewriter.countCells());
  }));
}
