// Groups the tables that may be one another, and decides which groups can be
// slots.

#include "Conversion/Import/Krnl/Tables.h"
#include "Analysis/Access.h"
#include "Analysis/ForwardAliases.h"
#include "Dialect/Containers.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace berth;
using namespace berth::krnl;

/// Whether slots can hold, or give, a memref of this type.
static bool fitsSlots(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getLayout().isIdentity() &&
         !memref.getMemorySpace() &&
         isa<IntegerType, IndexType, FloatType, ComplexType, VectorType>(
             memref.getElementType());
}

static bool storesEntry(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp>(op) &&
         isTable(op->getOperand(1));
}

namespace {
class TableGrouping {
public:
  explicit TableGrouping(ModuleOp module)
      : program(module), forward(program, [](Operation *op) {
          return nameOf(op).starts_with("seq");
        }) {
    for (const FunctionModel *model : program.calleesFirst())
      if (model->recursive || llvm::any_of(model->graph->ops(), movesOut) ||
          llvm::any_of(model->callees,
                       [&](auto *callee) { return moving.contains(callee); }))
        moving.insert(model);
    for (const FunctionModel &model : program.functions())
      for (Value value : model.pointsTo->values())
        if (isTable(value))
          link(value, model);
    for (const FunctionModel &model : program.functions())
      for (Value value : model.pointsTo->values())
        if (isTable(value))
          classify(value, model);
  }

  TableGroup &groupOf(Value table) {
    return groups[classes.getOrInsertLeaderValue(table)];
  }
  auto all() { return llvm::make_second_range(groups); }

private:
  /// Joins `table` with the tables that it may be, or may share a buffer with.
  void link(Value table, const FunctionModel &model) {
    for (Value next : model.pointsTo->flowsOutOf(table))
      if (isTable(next))
        classes.unionSets(table, next);
    for (OpOperand &use : table.getUses()) {
      Operation *op = use.getOwner();
      if (const FunctionModel *callee = program.calleeOf(op))
        classes.unionSets(table, callee->graph->function().getArgument(
                                     use.getOperandNumber()));
      if (model.graph->isReturn(op)) {
        for (Operation *call : model.calls)
          classes.unionSets(table, call->getResult(use.getOperandNumber()));
        Value &first = returned[{model.function, use.getOperandNumber()}];
        first = first ? first : table;
        classes.unionSets(table, first);
      }
      if (nameOf(op) == "seqinsert")
        classes.unionSets(table, op->getResult(0));
      if (!storesEntry(op))
        continue;
      for (Value buffer : buffersIn(op->getOperand(0), model)) {
        Operation *maker = buffer.getDefiningOp();
        bool wasInTable = maker && (loadsEntry(maker) || movesOut(maker));
        classes.unionSets(table, wasInTable ? maker->getOperand(0) : buffer);
      }
    }
  }

  /// Returns where the buffers of `memref` enter the function, globals aside.
  static SmallVector<Value> buffersIn(Value memref,
                                      const FunctionModel &model) {
    SmallVector<Value> buffers;
    for (unsigned index : model.pointsTo->originsOf(memref))
      if (Value value = model.pointsTo->origins()[index].value)
        buffers.push_back(value);
    return buffers;
  }

  /// Whether all that may write to `buffer` is known.
  bool staysInSight(Value buffer) {
    const ForwardAliases &aliases = forward.aliasesOf(buffer);
    return !aliases.isLost && llvm::all_of(aliases.stores, storesEntry) &&
           !forward.mayChangeInCaller(buffer);
  }

  bool isNeverWritten(Value buffer) {
    return staysInSight(buffer) && forward.aliasesOf(buffer).writers.empty();
  }

  /// Whether the buffer that a plain `store` puts in a table never changes.
  bool isFinal(Operation *store, const FunctionModel &model) {
    const PointsTo &pointsTo = *model.pointsTo;
    return llvm::all_of(
        pointsTo.originsOf(store->getOperand(0)), [&](unsigned index) {
          const Origin &origin = pointsTo.origins()[index];
          if (origin.global)
            return origin.isConstant();
          Operation *maker = origin.value.getDefiningOp();
          if (origin.kind == Origin::Kind::Argument)
            return !model.isReferenced() && isNeverWritten(origin.value);
          bool isOwn =
              origin.isOwned() ||
              (maker && (loadsEntry(maker) || nameOf(maker) == "seqextract"));
          return isOwn && staysInSight(origin.value) &&
                 forward.isSettledAt(origin.value, store);
        });
  }

  /// Returns the last op in the block of `buffer` that uses it or has a use
  /// within. Null if it is used elsewhere.
  Operation *lastUserOf(Value buffer) {
    Operation *last = buffer.getDefiningOp();
    for (Value value : forward.aliasesOf(buffer).values) {
      for (Operation *user : value.getUsers()) {
        user = last->getBlock()->findAncestorOpInBlock(*user);
        if (!user)
          return nullptr;
        if (last->isBeforeInBlock(user))
          last = user;
      }
    }
    return last;
  }

  /// Whether the slot is all that has the buffer, once `store` has run.
  bool isHandedOver(Operation *store) {
    Value buffer = store->getOperand(0);
    if (!buffer.getDefiningOp<memref::AllocOp>())
      return false;
    const ForwardAliases &aliases = forward.aliasesOf(buffer);
    return aliases.stores.size() == 1 && lastUserOf(buffer) == store;
  }

  /// Whether no buffer that has moved out of a table is written while what
  /// `load` gives is in use.
  bool isUnaffectedByMoves(Operation *load, const FunctionModel &model) {
    const PointsTo &pointsTo = *model.pointsTo;
    auto mayHaveMoved = [&](unsigned index) {
      const Origin &origin = pointsTo.origins()[index];
      Operation *maker = origin.value ? origin.value.getDefiningOp() : nullptr;
      return !origin.global &&
             !isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(maker) &&
             !(maker && nameOf(maker) == "seqextract" && !movesOut(maker));
    };
    auto isHarmless = [&](OpOperand &use) {
      Operation *op = use.getOwner();
      if (isTable(use.get()))
        return !isa<CallOpInterface>(op) ||
               (program.calleeOf(op) && !moving.contains(program.calleeOf(op)));
      return !isMemRef(use.get()) || !signatureOf(op).empty() ||
             !mayWrite(use) ||
             llvm::none_of(pointsTo.originsOf(use.get()), mayHaveMoved);
    };
    Operation *last = lastUserOf(load->getResult(0));
    if (!last || !forward.aliasesOf(load->getResult(0)).isConfined)
      return false;
    return llvm::none_of(
        llvm::make_range(load->getIterator(), std::next(last->getIterator())),
        [&](Operation &op) {
          return op
              .walk([&](Operation *nested) {
                return WalkResult(
                    success(llvm::all_of(nested->getOpOperands(), isHarmless)));
              })
              .wasInterrupted();
        });
  }

  /// Whether the op or the caller that makes `table` can make slots instead.
  bool isMadeInSight(Value table, const FunctionModel &model,
                     TableGroup &group) {
    Operation *maker = table.getDefiningOp();
    if (isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(maker) ||
        (maker && !signatureOf(maker).empty()))
      return true;
    group.isSeenByC |=
        isa_and_nonnull<CallOpInterface>(maker) && !program.calleeOf(maker);
    if (!maker && table.getParentBlock() == &model.graph->function().front())
      return isa<func::FuncOp>(*model.function) && !model.referencedOtherwise;
    return isa_and_nonnull<memref::CastOp, arith::SelectOp>(maker) ||
           program.calleeOf(maker) ||
           (!model.pointsTo->isSource(table) &&
            llvm::all_of(model.pointsTo->flowsInto(table),
                         [](const Flow &flow) { return flow.edge; }));
  }

  /// Whether `use` of a table would do the same with slots.
  bool isUsedInSight(OpOperand &use, const FunctionModel &model,
                     TableGroup &group) {
    Operation *op = use.getOwner();
    if (nameOf(op) == "seqextract") {
      group.writesMoved |= movesOut(op) && !isNeverWritten(op->getResult(0));
      return fitsSlots(op->getResultTypes()[0]);
    }
    if (!signatureOf(op).empty())
      return true;
    if (loadsEntry(op)) {
      group.hasAliasedEntries |= !isUnaffectedByMoves(op, model);
      return isNeverWritten(op->getResult(0));
    }
    if (storesEntry(op)) {
      group.hasAliasedEntries |= !isHandedOver(op);
      return isFinal(op, model);
    }
    if (model.graph->isReturn(op))
      return isa<func::FuncOp>(*model.function) && !model.referencedOtherwise;
    return isa<memref::DimOp, memref::DeallocOp, memref::CastOp,
               arith::SelectOp>(op) ||
           program.calleeOf(op) ||
           (!model.graph->edgesFrom(op).empty() &&
            describeAccess(use, *model.graph).isNone());
  }

  /// Adds `table` to its group, and records whether that can still be slots.
  void classify(Value table, const FunctionModel &model) {
    TableGroup &group = groupOf(table);
    group.tables.push_back(table);
    auto type = dyn_cast<MemRefType>(table.getType());
    group.canBeSlots &= type && type.getRank() == 1 &&
                        type.getLayout().isIdentity() &&
                        !type.getMemorySpace() && fitsSlots(entryTypeOf(table));
    group.canBeSlots &= isMadeInSight(table, model, group);
    for (OpOperand &use : table.getUses())
      group.canBeSlots &= isUsedInSight(use, model, group);
    group.canBeSlots &= !(group.hasAliasedEntries && group.writesMoved);
    bool isGiven = isa<BlockArgument>(table) && isExported(model.function) &&
                   table.getParentBlock() == &model.graph->function().front();
    // A caller from outside would not see what is done to the slots.
    group.canBeSlots &= !(isGiven && mayChange(table));
    group.isSeenByC |=
        isGiven || llvm::any_of(table.getUsers(), [&](Operation *op) {
          return model.graph->isReturn(op)
                     ? isExported(model.function)
                     : isa<CallOpInterface>(op) && !program.calleeOf(op);
        });
  }

  /// Whether the function or a callee may change or free the table `given`.
  bool mayChange(Value given) {
    SetVector<Value> tables;
    tables.insert(given);
    for (size_t i = 0; i < tables.size(); ++i) {
      const FunctionModel *model = program.modelAround(tables[i]);
      for (Value next : model->pointsTo->flowsOutOf(tables[i]))
        if (Operation *op = next.getDefiningOp();
            isTable(next) && (!op || signatureOf(op).empty()))
          tables.insert(next);
      for (OpOperand &use : tables[i].getUses()) {
        Operation *op = use.getOwner();
        if (storesEntry(op) || movesOut(op) || isa<memref::DeallocOp>(op) ||
            llvm::is_contained({"seqstore", "seqdealloc"}, nameOf(op)))
          return true;
        if (const FunctionModel *callee = program.calleeOf(op))
          tables.insert(
              callee->graph->function().getArgument(use.getOperandNumber()));
      }
    }
    return false;
  }

  Program program;
  ForwardAliasAnalysis forward;
  /// The functions of which a call may move an element out.
  DenseSet<const FunctionModel *> moving;
  DenseMap<std::pair<Operation *, unsigned>, Value> returned;
  llvm::EquivalenceClasses<Value> classes;
  llvm::MapVector<Value, TableGroup> groups;
};
} // namespace

LogicalResult krnl::importTables(ModuleOp module, const Policy &policy) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (!signatureOf(op).empty() && !importUnranked(op))
      ops.push_back(op);
  });
  if (ops.empty() || !llvm::all_of(ops, [](Operation *op) {
        return succeeded(checkSignature(op));
      }))
    return success(ops.empty());

  std::vector<TableGroup> slots, plain;
  {
    TableGrouping grouping(module);
    for (Operation *op : ops)
      grouping.groupOf(tableOf(op)).ops.push_back(op);
    for (const TableGroup &group : grouping.all()) {
      if (group.ops.empty())
        continue;
      if (group.canBeSlots && !group.tables.empty())
        slots.push_back(group);
      else
        plain.push_back(group);
    }
  }
  for (const TableGroup &group : slots)
    turnIntoSlots(group.tables);
  if (!plain.empty())
    writeAsPlainOps(module, plain, policy);
  return success();
}
