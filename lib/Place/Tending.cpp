// A heap buffer in a table is freed when neither an entry nor a holder has it.
// Each entry that the table lets go of is loaded one last time, so that it has
// a holder, and is then freed as any other is.

#include "Place/Steps.h"
#include "Plan/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

template <typename Op>
static Op marked(Op op) {
  op->setAttr(marks::free, UnitAttr::get(op->getContext()));
  return op;
}

/// A value for an unset entry, which no allocation can be taken for.
static Value writeBlank(OpBuilder &builder, Location location, MemRefType type,
                        Facts &facts) {
  auto cell = MemRefType::get({1}, type.getElementType(), AffineMap(),
                              type.getMemorySpace());
  OpBuilder detached(builder.getContext());
  auto global = marked(memref::GlobalOp::create(
      detached, location, "berth.blank", builder.getStringAttr("private"), cell,
      builder.getUnitAttr(), /*constant=*/false, IntegerAttr()));
  FunctionOpInterface function = facts.graph.function();
  StringAttr name = facts.symbols.getSymbolTable(function->getParentOp())
                        .insert(global, function->getIterator());

  auto mix = [&](ArrayRef<int64_t> numbers) {
    return llvm::map_to_vector(numbers, [&](int64_t number) -> OpFoldResult {
      if (ShapedType::isDynamic(number))
        return arith::ConstantIndexOp::create(builder, location, 0).getResult();
      return builder.getIndexAttr(number);
    });
  };
  auto [strides, offset] = type.getStridesAndOffset();
  Value fetched =
      memref::GetGlobalOp::create(builder, location, cell, name.getValue());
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

static void clear(OpBuilder &builder, Value table, Value blank, bool isSet) {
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

bool berth::tendTables(Facts &facts, const Decision &decision) {
  SmallVector<Operation *> stores;
  SmallVector<std::pair<Value, SmallVector<Site>>> untended;
  for (const Table &table : facts.aliases.tables()) {
    auto isBlank = [](Operation *store) { return store->hasAttr(marks::free); };
    auto storesHeap = [&](Operation *store) {
      return llvm::any_of(
          facts.aliases.originsOf(store->getOperand(0)), [&](unsigned origin) {
            return decision.fates[origin].kind == Fate::Kind::Heap;
          });
    };
    if (table.holdsViews || llvm::any_of(table.stores, isBlank) ||
        llvm::none_of(table.stores, storesHeap))
      continue;
    llvm::append_range(stores, table.stores);
    for (Value allocation : table.allocations) {
      SmallVector<Site> &deaths =
          untended.emplace_back(allocation, SmallVector<Site>()).second;
      for (const Stretch &stretch : facts.holders.stretchesOf(allocation))
        if (auto sites = deathsOf(allocation, stretch, facts))
          llvm::append_range(deaths, *sites);
    }
  }

  for (auto &[table, deaths] : untended) {
    OpBuilder builder(table.getDefiningOp());
    auto entry =
        cast<MemRefType>(cast<MemRefType>(table.getType()).getElementType());
    Value blank = writeBlank(builder, table.getLoc(), entry, facts);
    for (const Site &site : deaths) {
      moveTo(builder, site);
      clear(builder, table, blank, /*isSet=*/true);
    }
    builder.setInsertionPointAfterValue(table);
    clear(builder, table, blank, /*isSet=*/false);
  }
  llvm::for_each(stores, loadOverwritten);
  return !untended.empty();
}
