// A heap buffer in a table is freed when neither an entry nor a holder has it.
// Each entry that the table lets go of is loaded one last time, so that it has
// a holder, and is then freed as any other is.

#include "Dialect/Marks.h"
#include "Placement/Shadows.h"
#include "Placement/Steps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;

template <typename Op>
static Op marked(Op op) {
  marks::free.set(op);
  return op;
}

static MemRefType entryOf(Value table) {
  return cast<MemRefType>(getElementTypeOrSelf(table));
}

/// What unset entries refer to, which no allocation can be taken for.
static memref::GlobalOp declareBlank(Value table, Facts &facts) {
  MemRefType type = entryOf(table);
  auto cell = MemRefType::get({1}, type.getElementType(), AffineMap(),
                              type.getMemorySpace());
  OpBuilder detached(table.getContext());
  auto global = marked(memref::GlobalOp::create(
      detached, table.getLoc(), "berth.blank",
      detached.getStringAttr("private"), cell, detached.getUnitAttr(),
      /*constant=*/false, IntegerAttr()));
  FunctionOpInterface function = facts.graph.function();
  facts.symbols.getSymbolTable(function->getParentOp())
      .insert(global, function->getIterator());
  return global;
}

static Value writeBlank(OpBuilder &builder, Value table,
                        memref::GlobalOp global) {
  Location location = table.getLoc();
  MemRefType type = entryOf(table);
  auto mix = [&](ArrayRef<int64_t> numbers) {
    return llvm::map_to_vector(numbers, [&](int64_t number) -> OpFoldResult {
      if (ShapedType::isDynamic(number))
        return arith::ConstantIndexOp::create(builder, location, 0).getResult();
      return builder.getIndexAttr(number);
    });
  };
  auto [strides, offset] = type.getStridesAndOffset();
  Value fetched = memref::GetGlobalOp::create(
      builder, location, global.getType(), global.getSymName());
  OpFoldResult start = mix(offset).front();
  SmallVector<OpFoldResult> sizes = mix(type.getShape()), steps = mix(strides);
  return memref::ReinterpretCastOp::create(builder, location, type, fetched,
                                           start, sizes, steps);
}

SmallVector<Value> berth::forEachEntry(OpBuilder &builder, Value table,
                                       ValueRange initial, EntryVisitor visit) {
  Location location = table.getLoc();
  SmallVector<Value> ends;
  for (int64_t i = 0; i < cast<MemRefType>(table.getType()).getRank(); ++i)
    ends.push_back(builder.createOrFold<memref::DimOp>(location, table, i));
  size_t rank = ends.size();
  Value zero = arith::ConstantIndexOp::create(builder, location, 0);
  Value one = arith::ConstantIndexOp::create(builder, location, 1);
  // Even a single entry gets a loop, which carries the mark.
  if (ends.empty())
    ends.push_back(one);
  scf::LoopNest nest = scf::buildLoopNest(
      builder, location, SmallVector<Value>(ends.size(), zero), ends,
      SmallVector<Value>(ends.size(), one), initial,
      [&](OpBuilder &inside, Location, ValueRange indices, ValueRange carried) {
        return visit(inside, indices.take_front(rank), carried);
      });
  marked(nest.loops.front());
  return nest.results;
}

/// Makes `old` live until after `store`.
static void keepPast(OpBuilder &builder, Operation *store, Value old) {
  builder.setInsertionPointAfter(store);
  memref::RankOp::create(builder, store->getLoc(), old);
}

static void clear(OpBuilder &builder, Value table, memref::GlobalOp global,
                  bool isSet) {
  Value blank = writeBlank(builder, table, global);
  forEachEntry(
      builder, table, {}, [&](OpBuilder &inside, ValueRange at, ValueRange) {
        Value old;
        if (isSet)
          old =
              marked(memref::LoadOp::create(inside, table.getLoc(), table, at));
        auto store = marked(
            memref::StoreOp::create(inside, table.getLoc(), blank, table, at));
        if (isSet)
          keepPast(inside, store, old);
        return SmallVector<Value>();
      });
}

static void loadOverwritten(Operation *store) {
  OpBuilder builder(store);
  Value table = store->getOperand(1);
  ValueRange at = store->getOperands().drop_front(2);
  Operation *old = nullptr;
  if (auto mapped = dyn_cast<affine::AffineStoreOp>(store))
    old = affine::AffineLoadOp::create(builder, store->getLoc(), table,
                                       mapped.getMap(), at);
  else
    old = memref::LoadOp::create(builder, store->getLoc(), table, at);
  keepPast(builder, store, marked(old)->getResult(0));
}

/// Where the last holder of each of `tables` dies.
static std::vector<SiteReleases> endsOf(ArrayRef<const Table *> tables,
                                        const Facts &facts) {
  Decision asIfOnHeap;
  asIfOnHeap.fates.resize(facts.pointsTo.origins().size());
  for (const Table *table : tables)
    for (Value made : table->allocations)
      asIfOnHeap.fates[facts.pointsTo.originsOf(made).front()].kind =
          Fate::Kind::Heap;
  std::optional<std::vector<SiteReleases>> ends;
  while (!ends)
    ends = findReleases(facts, asIfOnHeap);
  return std::move(*ends);
}

bool berth::tendTables(Facts &facts, const Decision &decision) {
  SmallVector<const Table *> untended;
  for (const Table &table : facts.pointsTo.tables()) {
    auto isBlank = [](Operation *store) { return marks::free.isOn(store); };
    auto storesHeap = [&](Operation *store) {
      return llvm::any_of(
          facts.pointsTo.originsOf(store->getOperand(0)), [&](unsigned origin) {
            return decision.fates[origin].kind == Fate::Kind::Heap;
          });
    };
    if (!table.holdsViews && llvm::none_of(table.stores, isBlank) &&
        llvm::any_of(table.stores, storesHeap))
      untended.push_back(&table);
  }
  if (untended.empty())
    return false;

  std::vector<SiteReleases> ends = endsOf(untended, facts);
  OpBuilder builder(facts.graph.function().getContext());
  DenseMap<Value, memref::GlobalOp> blanks;
  for (const Table *table : untended) {
    memref::GlobalOp blank = declareBlank(table->allocations.front(), facts);
    for (Value keeper : table->keepers)
      blanks[keeper] = blank;
  }
  Shadows none(facts, {});
  for (const SiteReleases &here : ends) {
    moveTo(builder, here.site);
    for (const Release &release : here.releases) {
      OpBuilder at = writeIfLast(builder, release, none);
      clear(at, release.holder, blanks.at(release.holder), /*isSet=*/true);
    }
  }
  for (const Table *table : untended) {
    for (Value made : table->allocations) {
      builder.setInsertionPointAfterValue(made);
      clear(builder, made, blanks.at(made), /*isSet=*/false);
    }
    llvm::for_each(table->stores, loadOverwritten);
  }
  return true;
}
