#include "Analysis/MemRefTables.h"

#include "Analysis/Access.h"
#include "Analysis/Addresses.h"
#include "Analysis/PointsTo.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

/// Whether `store` runs in order with each allocation of its table. Stores that
/// may run at once would race with the code that releases the entries.
static bool isOrderedStore(Operation *store, Value table,
                           const PointsTo &pointsTo) {
  const FlowGraph &graph = pointsTo.flowGraph();
  return llvm::all_of(pointsTo.originsOf(table), [&](unsigned index) {
    Value made = pointsTo.origins()[index].value;
    return made && made.getDefiningOp() &&
           graph.nearestUnorderedParentOf(made.getDefiningOp()) ==
               graph.nearestUnorderedParentOf(store);
  });
}

/// Adds the loads and stores through `value` to `table`. Returns whether
/// nothing else gets at the entries through `value`.
static bool collectAccesses(Value value, const PointsTo &pointsTo,
                            MemRefTable &table) {
  if (!isTable(value) || pointsTo.hasOffsetBase(value))
    return false;
  return llvm::all_of(value.getUses(), [&](OpOperand &use) {
    Operation *op = use.getOwner();
    if (loadsEntry(op)) {
      table.loads.push_back(op);
      return true;
    }
    if (isa<memref::StoreOp, affine::AffineStoreOp>(op)) {
      table.stores.push_back(op);
      return use.getOperandNumber() != 0 && isOrderedStore(op, value, pointsTo);
    }
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      unsigned number =
          use.getOperandNumber() - call.getArgOperands().getBeginOperandIndex();
      return !pointsTo.summaryOf(call).arguments[number].takesEntries;
    }
    if (isa<memref::ExtractAlignedPointerAsIndexOp>(op))
      return marks::compare.isOn(op) ||
             llvm::all_of(op->getUsers(), dropsAddress);
    return isa<memref::DeallocOp>(op) ||
           describeAccess(use, pointsTo.flowGraph()).isNone();
  });
}

/// Whether a loop over `value` comes to all the entries of what flows into it.
static bool hasAllEntries(Value value) {
  Operation *op = value.getDefiningOp();
  return isa<MemRefType>(value.getType()) &&
         (!op || isa<memref::AllocOp, memref::CastOp, SelectLikeOpInterface,
                     RegionBranchOpInterface>(op));
}

/// Finds the tables that can be followed, and adds a flow from each stored
/// entry to each load.
class PointsTo::TableFinder {
public:
  explicit TableFinder(PointsTo &pointsTo)
      : pointsTo(pointsTo), graph(pointsTo.graph) {}

  void run() {
    for (ArrayRef<Value> values : findAliasClasses()) {
      std::optional<MemRefTable> table = describe(values);
      if (!table)
        continue;
      SmallVector<Operation *> users = usersOf(values);
      SmallVector<Operation *> tasks = tasksOn(*table, users);
      if (llvm::any_of(tasks, [&](Operation *task) {
            return table->moves || isWrittenUnder(task, *table);
          }))
        continue;
      if (tasks.empty() && !table->moves)
        lendEntries(*table, users);
      follow(std::move(*table));
    }
  }

private:
  const Origin &originAt(unsigned index) const {
    return pointsTo.origins()[index];
  }

  /// Groups the values that may refer to an allocated table, so that two which
  /// share an origin are in one class.
  SmallVector<SmallVector<Value>> findAliasClasses() const {
    OriginSet ofTables;
    for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
      if (origin.kind == Origin::Kind::Allocation && isTable(origin.value))
        ofTables.set(index);
    if (ofTables.empty())
      return {};

    llvm::IntEqClasses classes(pointsTo.origins().size());
    SmallVector<Value> members;
    for (Value value : pointsTo.values()) {
      const OriginSet &origins = pointsTo.originsOf(value);
      if (!origins.intersects(ofTables))
        continue;
      members.push_back(value);
      for (unsigned index : origins)
        classes.join(origins.front(), index);
    }
    llvm::MapVector<unsigned, SmallVector<Value>> byLeader;
    for (Value value : members)
      byLeader[classes.findLeader(pointsTo.originsOf(value).front())].push_back(
          value);
    return llvm::to_vector(llvm::make_second_range(byLeader));
  }

  /// Returns the table that one alias class is, if all its accesses are seen.
  std::optional<MemRefTable> describe(ArrayRef<Value> values) const {
    MemRefTable table;
    auto isAllocation = [&](unsigned index) {
      return originAt(index).kind == Origin::Kind::Allocation;
    };
    for (Value value : values) {
      const OriginSet &origins = pointsTo.originsOf(value);
      if (!llvm::all_of(origins, isAllocation) ||
          !collectAccesses(value, pointsTo, table))
        return std::nullopt;
      table.moves |= llvm::any_of(origins, [&](unsigned index) {
        Value made = originAt(index).value;
        return made != value && !graph.precedes(made, value);
      });
      if (pointsTo.isSource(value))
        table.allocations.push_back(value);
    }
    if (table.moves && !llvm::all_of(values, hasAllEntries))
      return std::nullopt;
    llvm::append_range(table.owners,
                       table.moves ? values : ArrayRef(table.allocations));
    auto comesFirst = [&](Operation *a, Operation *b) {
      return graph.pointsOf(a).first < graph.pointsOf(b).first;
    };
    llvm::sort(table.stores, comesFirst);
    llvm::sort(table.loads, comesFirst);
    return table;
  }

  /// Returns the users of `values`, but for frees.
  static SmallVector<Operation *> usersOf(ArrayRef<Value> values) {
    SmallVector<Operation *> users;
    for (Value value : values)
      llvm::copy_if(value.getUsers(), std::back_inserter(users),
                    std::not_fn(llvm::IsaPred<memref::DeallocOp>));
    return users;
  }

  /// Returns the ops that start a task with one of the `users` of `table` in
  /// it, or that give the table to one.
  SmallVector<Operation *> tasksOn(const MemRefTable &table,
                                   ArrayRef<Operation *> users) const {
    Region *scope = table.moves
                        ? &graph.function().getFunctionBody()
                        : Value(table.allocations.front()).getParentRegion();
    auto leavesTask = [](const CallSummary::Argument &may) {
      return !may.tasks.empty();
    };
    SmallVector<Operation *> tasks;
    for (Operation *user : users) {
      auto call = dyn_cast<CallOpInterface>(user);
      if (call && llvm::any_of(pointsTo.summaryOf(call).arguments, leavesTask))
        tasks.push_back(user);
      for (Operation *op = user; scope->isAncestor(op->getParentRegion());
           op = op->getParentOp())
        if (isTask(op))
          tasks.push_back(op);
    }
    return tasks;
  }

  /// Whether a store may replace, and so free, an entry that `task` is yet to
  /// load.
  bool isWrittenUnder(Operation *task, const MemRefTable &table) const {
    Region *scope = Value(table.allocations.front()).getParentRegion();
    return !table.stores.empty() &&
           (!scope->hasOneBlock() || graph.mayRepeat(task, scope) ||
            graph.pointsOf(task).first <
                graph.pointsOf(table.stores.back()).first);
  }

  bool outlasts(const Origin &origin, const MemRefTable &table) const {
    if (origin.kind != Origin::Kind::Allocation)
      return false;
    Value buffer = origin.value;
    auto isYounger = [&](Value made) {
      return graph.precedes(buffer, made) ||
             made.getParentBlock() == buffer.getParentBlock();
    };
    return llvm::all_of(table.allocations, isYounger) &&
           llvm::all_of(table.loads, [&](Operation *load) {
             return graph.precedes(buffer, load->getResult(0));
           });
  }

  /// Makes `table` one that holds views, if its entries are `memref.view`s of
  /// buffers that outlast it. No address could tell which buffer such an entry
  /// is of, so each is kept until the last of the table's `users`.
  void lendEntries(MemRefTable &table, ArrayRef<Operation *> users) {
    OriginSet stored;
    for (Operation *store : table.stores) {
      if (!pointsTo.hasOffsetBase(store->getOperand(0)))
        return;
      stored |= pointsTo.originsOf(store->getOperand(0));
    }
    table.holdsViews =
        !stored.empty() && llvm::all_of(stored, [&](unsigned index) {
          return outlasts(originAt(index), table);
        });
    if (!table.holdsViews)
      return;
    for (unsigned index : stored) {
      pointsTo.allOrigins[index].usedUnseenAt = table.stores.front();
      llvm::append_range(pointsTo.infoOf(originAt(index).value).waits, users);
    }
  }

  void follow(MemRefTable table) {
    for (Operation *access :
         llvm::concat<Operation *>(table.stores, table.loads))
      pointsTo.tableIndices[access] = pointsTo.allTables.size();
    for (Operation *load : table.loads) {
      ValueInfo &info = pointsTo.infoOf(load->getResult(0));
      info.isSource = info.isOwnedSource = !table.holdsViews;
      // Only Berth's own loads see the sentinel that it puts in an unset entry.
      for (Operation *store : table.stores)
        if (marks::free.isOn(load) || !marks::free.isOn(store))
          pointsTo.addFlow(store->getOperand(0), load->getResult(0));
    }
    pointsTo.allTables.push_back(std::move(table));
  }

  PointsTo &pointsTo;
  const FlowGraph &graph;
};

void PointsTo::findTables() { TableFinder(*this).run(); }

bool berth::mayTakeEntries(unsigned argument, const PointsTo &pointsTo,
                           const OriginSet &freed) {
  if (!isTable(pointsTo.origins()[argument].value) || freed.test(argument))
    return true;
  MemRefTable table;
  for (Value value : pointsTo.values())
    if (pointsTo.originsOf(value).test(argument) &&
        !collectAccesses(value, pointsTo, table))
      return true;
  if (!table.stores.empty())
    return true;

  OriginSet entries;
  for (Operation *load : table.loads)
    entries |= pointsTo.originsOf(load->getResult(0));
  for (unsigned index : entries) {
    const Origin &entry = pointsTo.origins()[index];
    if (entry.escapesAt || entry.freedByCall || !entry.tables.empty() ||
        !entry.tasks.empty() || freed.test(index))
      return true;
  }
  auto isEntry = [&](Value value) {
    return isMemRef(value) && pointsTo.originsOf(value).intersects(entries);
  };
  const FlowGraph &graph = pointsTo.flowGraph();
  return llvm::any_of(graph.ops(), [&](Operation *op) {
    return graph.isReturn(op) && llvm::any_of(op->getOperands(), isEntry);
  });
}
