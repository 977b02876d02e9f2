// Follows buffers into memrefs of memrefs, and out again.

#include "Analysis/Access.h"
#include "Analysis/Addresses.h"
#include "Analysis/PointsTo.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace berth;

/// Says whether nothing else gets at the entries through `value`.
bool PointsTo::addAccesses(Value value, Table &table) const {
  if (!isTable(value) || hasOffsetBase(value))
    return false;
  return llvm::all_of(value.getUses(), [&](OpOperand &use) {
    Operation *op = use.getOwner();
    if (loadsEntry(op)) {
      table.loads.push_back(op);
      return true;
    }
    if (isa<memref::StoreOp, affine::AffineStoreOp>(op)) {
      table.stores.push_back(op);
      // Stores that may run at once would race with our look at the entries.
      return use.getOperandNumber() != 0 &&
             llvm::all_of(originsOf(value), [&](unsigned index) {
               Value made = allOrigins[index].value;
               return made && made.getDefiningOp() &&
                      graph.nearestUnorderedParentOf(made.getDefiningOp()) ==
                          graph.nearestUnorderedParentOf(op);
             });
    }
    if (auto call = dyn_cast<CallOpInterface>(op))
      return !calls.at(op)
                  .arguments[use.getOperandNumber() -
                             call.getArgOperands().getBeginOperandIndex()]
                  .takesEntries;
    if (isa<memref::ExtractAlignedPointerAsIndexOp>(op))
      return marks::compare.isOn(op) ||
             llvm::all_of(op->getUsers(), dropsAddress);
    return isa<memref::DeallocOp>(op) || accessOf(use, graph) == Access::None;
  });
}

/// The ops that start a task with one of the `users` of `table` in it, or that
/// give the table to one.
SmallVector<Operation *> PointsTo::tasksOn(const Table &table,
                                           ArrayRef<Operation *> users) const {
  Region *scope = table.moves
                      ? &graph.function().getFunctionBody()
                      : Value(table.allocations.front()).getParentRegion();
  auto leavesTask = [](const CallEffects::Argument &may) {
    return !may.tasks.empty();
  };
  SmallVector<Operation *> tasks;
  for (Operation *user : users) {
    if (auto call = calls.find(user);
        call != calls.end() && llvm::any_of(call->second.arguments, leavesTask))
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
static bool isWrittenUnder(Operation *task, const Table &table,
                           const FlowGraph &graph) {
  Region *scope = Value(table.allocations.front()).getParentRegion();
  return !table.stores.empty() &&
         (!scope->hasOneBlock() || graph.mayRepeat(task, scope) ||
          graph.pointsOf(task).first <
              graph.pointsOf(table.stores.back()).first);
}

/// No address could tell which buffer a `memref.view` in a table is of. So if
/// all those buffers outlast the table, each is kept until its last use.
void PointsTo::lendEntries(Table &table, ArrayRef<Operation *> users) {
  OriginSet stored;
  for (Operation *store : table.stores) {
    if (!hasOffsetBase(store->getOperand(0)))
      return;
    stored |= originsOf(store->getOperand(0));
  }
  auto outlastsTable = [&](unsigned index) {
    Value buffer = allOrigins[index].value;
    auto isInScope = [&](Value other) { return graph.precedes(buffer, other); };
    return allOrigins[index].kind == Origin::Kind::Allocation &&
           llvm::all_of(table.allocations,
                        [&](Value made) {
                          return isInScope(made) || made.getParentBlock() ==
                                                        buffer.getParentBlock();
                        }) &&
           llvm::all_of(table.loads, [&](Operation *load) {
             return isInScope(load->getResult(0));
           });
  };
  if (stored.empty() || !llvm::all_of(stored, outlastsTable))
    return;
  table.holdsViews = true;
  for (unsigned index : stored) {
    allOrigins[index].usedUnseenAt = table.stores.front();
    llvm::append_range(infoOf(allOrigins[index].value).waits, users);
  }
}

/// Whether a loop over `value` comes to all the entries of what flows into it.
static bool isWhole(Value value) {
  Operation *op = value.getDefiningOp();
  return isa<MemRefType>(value.getType()) &&
         (!op || isa<memref::AllocOp, memref::CastOp, SelectLikeOpInterface,
                     RegionBranchOpInterface>(op));
}

void PointsTo::findTables() {
  OriginSet ofTables;
  for (auto [index, origin] : llvm::enumerate(allOrigins))
    if (origin.kind == Origin::Kind::Allocation && isTable(origin.value))
      ofTables.set(index);
  if (ofTables.empty())
    return;

  llvm::IntEqClasses families(allOrigins.size());
  SmallVector<Value> members;
  for (Value value : order) {
    const OriginSet &origins = originsOf(value);

    if (!origins.intersects(ofTables))
      continue;
    members.push_back(value);
    for (unsigned index : origins)
      families.join(origins.front(), index);
  }

  llvm::MapVector<unsigned, std::optional<Table>> found;
  DenseMap<unsigned, SmallVector<Operation *>> users;
  for (Value value : members) {
    llvm::copy_if(
        value.getUsers(),
        std::back_inserter(
            users[families.findLeader(originsOf(value).front())]),
        [](Operation *user) { return !isa<memref::DeallocOp>(user); });
    std::optional<Table> &table =
        found
            .try_emplace(families.findLeader(originsOf(value).front()), Table())
            .first->second;
    auto isAllocation = [&](unsigned index) {
      return allOrigins[index].kind == Origin::Kind::Allocation;
    };
    if (table && (!llvm::all_of(originsOf(value), isAllocation) ||
                  !addAccesses(value, *table)))
      table.reset();
    if (!table)
      continue;
    table->moves |= llvm::any_of(originsOf(value), [&](unsigned index) {
      Value made = allOrigins[index].value;
      return made != value && !graph.precedes(made, value);
    });
    table->keepers.push_back(value);
    if (isSource(value))
      table->allocations.push_back(value);
  }

  for (auto &[family, table] : found) {
    if (!table || (table->moves && !llvm::all_of(table->keepers, isWhole)))
      continue;
    if (!table->moves)
      table->keepers = table->allocations;
    for (SmallVector<Operation *> *accesses : {&table->stores, &table->loads})
      llvm::sort(*accesses, [&](Operation *a, Operation *b) {
        return graph.pointsOf(a).first < graph.pointsOf(b).first;
      });
    SmallVector<Operation *> tasks = tasksOn(*table, users[family]);
    if (llvm::any_of(tasks, [&](Operation *task) {
          return table->moves || isWrittenUnder(task, *table, graph);
        }))
      continue;
    if (tasks.empty() && !table->moves)
      lendEntries(*table, users[family]);
    for (Operation *access :
         llvm::concat<Operation *>(table->stores, table->loads))
      tableIndices[access] = allTables.size();
    for (Operation *load : table->loads) {
      ValueInfo &info = infoOf(load->getResult(0));
      info.source = info.owned = !table->holdsViews;
      // Only our own loads see the blank that we put in an unset entry.
      for (Operation *store : table->stores)
        if (marks::free.isOn(load) || !marks::free.isOn(store))
          addFlow(store->getOperand(0), load->getResult(0));
    }
    allTables.push_back(std::move(*table));
  }
}

const Table *PointsTo::tableAt(Operation *op) const {
  auto found = tableIndices.find(op);
  return found == tableIndices.end() ? nullptr : &allTables[found->second];
}

bool PointsTo::takesEntries(unsigned argument, const OriginSet &freed) const {
  Table table;
  if (!isTable(allOrigins[argument].value) || freed.test(argument) ||
      !llvm::all_of(order,
                    [&](Value value) {
                      return !originsOf(value).test(argument) ||
                             addAccesses(value, table);
                    }) ||
      !table.stores.empty())
    return true;
  OriginSet entries;
  for (Operation *load : table.loads)
    entries |= originsOf(load->getResult(0));
  for (unsigned index : entries) {
    const Origin &entry = allOrigins[index];
    if (entry.escapesAt || entry.freedByCall || !entry.tables.empty() ||
        !entry.tasks.empty() || freed.test(index))
      return true;
  }
  return llvm::any_of(graph.ops(), [&](Operation *op) {
    return graph.isReturn(op) &&
           llvm::any_of(op->getOperands(), [&](Value value) {
             return isMemRef(value) && originsOf(value).intersects(entries);
           });
  });
}
