#include "Placement/Prepare/MemRefTables.h"

#include "Analysis/Access.h"
#include "Dialect/Marks.h"
#include "Placement/Deallocate/Guards.h"
#include "Placement/Trace.h"
#include "Transforms/Boundary/Inline.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace berth;

static bool fillsOrReturnsTable(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  for (auto [argument, effects] :
       llvm::zip(function.getArguments(), model.summary.arguments))
    if (isTable(argument) && effects.takesEntries)
      return true;
  return !model.calls.empty() &&
         llvm::any_of(model.calls.front()->getResults(), isTable);
}

bool berth::inlineTableCalls(ModuleOp module, const Program &program) {
  return inlineCalls(module, program, fillsOrReturnsTable);
}

/// Marks `op` as one that only serves a free, and returns it.
template <typename Op>
static Op markAsServingFree(Op op) {
  marks::free.set(op);
  return op;
}

static MemRefType entryTypeOf(Value table) {
  return cast<MemRefType>(getElementTypeOrSelf(table));
}

static memref::GlobalOp declareSentinel(Value table,
                                        const FunctionAnalyses &analyses) {
  MemRefType entry = entryTypeOf(table);
  auto type = MemRefType::get({1}, entry.getElementType(), AffineMap(),
                              entry.getMemorySpace());
  OpBuilder detached(table.getContext());
  auto global = markAsServingFree(memref::GlobalOp::create(
      detached, table.getLoc(), "berth.blank",
      detached.getStringAttr("private"), type, detached.getUnitAttr(),
      /*constant=*/false, IntegerAttr()));
  FunctionOpInterface function = analyses.graph.function();
  analyses.symbols.getSymbolTable(function->getParentOp())
      .insert(global, function->getIterator());
  return global;
}

/// Writes a view of `sentinel` that has the type of an entry of `table`.
static Value writeSentinelEntry(OpBuilder &builder, Value table,
                                memref::GlobalOp sentinel) {
  Location location = table.getLoc();
  MemRefType type = entryTypeOf(table);
  auto staticOrZero = [&](int64_t number) -> OpFoldResult {
    if (ShapedType::isDynamic(number))
      return arith::ConstantIndexOp::create(builder, location, 0).getResult();
    return builder.getIndexAttr(number);
  };
  auto [typeStrides, typeOffset] = type.getStridesAndOffset();
  Value fetched = memref::GetGlobalOp::create(
      builder, location, sentinel.getType(), sentinel.getSymName());
  OpFoldResult offset = staticOrZero(typeOffset);
  auto sizes = llvm::map_to_vector(type.getShape(), staticOrZero);
  auto strides = llvm::map_to_vector(typeStrides, staticOrZero);
  return memref::ReinterpretCastOp::create(builder, location, type, fetched,
                                           offset, sizes, strides);
}

/// Loads the entry that `store` overwrites, and keeps it live until after that.
static void loadOverwrittenEntry(Operation *store) {
  OpBuilder builder(store);
  Value table = store->getOperand(1);
  ValueRange indices = store->getOperands().drop_front(2);
  Value old;
  if (auto mapped = dyn_cast<affine::AffineStoreOp>(store))
    old = markAsServingFree(affine::AffineLoadOp::create(
        builder, store->getLoc(), table, mapped.getMap(), indices));
  else
    old = markAsServingFree(
        memref::LoadOp::create(builder, store->getLoc(), table, indices));
  builder.setInsertionPointAfter(store);
  memref::RankOp::create(builder, store->getLoc(), old);
}

/// Stores the sentinel in each entry of `table`. Returns that store.
static Operation *fillWithSentinel(OpBuilder &builder, Value table,
                                   memref::GlobalOp sentinel) {
  Value entry = writeSentinelEntry(builder, table, sentinel);
  Operation *store = nullptr;
  writeEntryLoops(builder, table, {},
                  [&](OpBuilder &inside, ValueRange indices, ValueRange) {
                    store = markAsServingFree(memref::StoreOp::create(
                        inside, table.getLoc(), entry, table, indices));
                    return SmallVector<Value>();
                  });
  return store;
}

/// Returns where the last owner of each of `tables` dies: where the tables
/// would be freed if they were on the heap.
static std::vector<DeallocationGroup>
findTableDeaths(ArrayRef<const MemRefTable *> tables,
                const FunctionAnalyses &analyses) {
  OriginSet origins;
  for (const MemRefTable *table : tables)
    for (Value alloc : table->allocations)
      origins.set(analyses.pointsTo.originsOf(alloc).front());
  while (true) {
    FoundDeallocations found = findDeallocations(analyses, origins, {});
    if (found.unfreeable.empty())
      return std::move(found.groups);
    OriginSet unfreeable;
    for (auto &[origin, choice] : found.unfreeable) {
      traceDeclined("releasing the last entries",
                    analyses.pointsTo.origins()[origin].value.getLoc(),
                    choice.reason);
      unfreeable.set(origin);
    }
    origins.subtract(unfreeable);
  }
}

/// Whether `table` may hold heap buffers, and does not release them yet.
static bool needsEntriesReleased(const MemRefTable &table,
                                 const PointsTo &pointsTo,
                                 const OriginSet &heap) {
  auto storesSentinel = [](Operation *store) {
    return marks::free.isOn(store);
  };
  auto storesHeapBuffer = [&](Operation *store) {
    return pointsTo.originsOf(store->getOperand(0)).intersects(heap);
  };
  return !table.holdsViews && llvm::none_of(table.stores, storesSentinel) &&
         llvm::any_of(table.stores, storesHeapBuffer);
}

bool berth::releaseTableEntries(const FunctionAnalyses &analyses,
                                const StorageAssignment &assignment) {
  OriginSet heap = heapOriginsOf(assignment.choices);
  SmallVector<const MemRefTable *> tables;
  for (const MemRefTable &table : analyses.pointsTo.tables())
    if (needsEntriesReleased(table, analyses.pointsTo, heap))
      tables.push_back(&table);
  if (tables.empty())
    return false;
  std::vector<DeallocationGroup> deaths = findTableDeaths(tables, analyses);

  DenseMap<Value, memref::GlobalOp> sentinels;
  for (const MemRefTable *table : tables) {
    Value first = table->allocations.front();
    traceStep("releasing entries", first.getLoc(), "it holds heap buffers");
    memref::GlobalOp sentinel = declareSentinel(first, analyses);
    for (Value tableOwner : table->owners)
      sentinels[tableOwner] = sentinel;
  }
  OpBuilder builder(analyses.graph.function().getContext());
  OwnershipValueWriter noOwnershipValues(analyses.pointsTo, {});
  for (const DeallocationGroup &group : deaths) {
    setInsertionPoint(builder, group.point);
    for (const Deallocation &death : group.deallocations) {
      OpBuilder guarded = writeIfLastOwner(builder, death, noOwnershipValues);
      loadOverwrittenEntry(
          fillWithSentinel(guarded, death.owner, sentinels.at(death.owner)));
    }
  }
  for (const MemRefTable *table : tables) {
    for (Value alloc : table->allocations) {
      builder.setInsertionPointAfterValue(alloc);
      fillWithSentinel(builder, alloc, sentinels.at(alloc));
    }
    llvm::for_each(table->stores, loadOverwrittenEntry);
  }
  return true;
}
