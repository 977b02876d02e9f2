#include "Conversion/Tapes/Replay.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// An op within `root` that does more than work on the memrefs that it is
/// given.
static Operation *findEffect(Operation *root, DenseSet<Operation *> &callees) {
  Operation *found = nullptr;
  root->walk([&](Operation *op) {
    bool isPlain = op == root || isa<cf::AssertOp, CreateOp, PushOp>(op) ||
                   (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
                    !isa<MemoryEffectOpInterface>(op));
    if (auto pop = dyn_cast<PopOp>(op)) {
      isPlain = isDirect(pop.getTape()) &&
                root->isAncestor(pop.getTape().getDefiningOp());
    } else if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
          op, call.getCalleeAttr());
      isPlain =
          callee && !callee.isExternal() &&
          !containsTape(callee.getFunctionType()) &&
          (!callees.insert(callee).second || !findEffect(callee, callees));
    } else if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
      auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
          op, get.getNameAttr());
      isPlain = global && global.getConstant();
    } else if (auto declaring = dyn_cast<MemoryEffectOpInterface>(op);
               declaring && !isPlain) {
      SmallVector<MemoryEffects::EffectInstance> effects;
      declaring.getEffects(effects);
      isPlain = !loadsEntry(op) &&
                llvm::all_of(effects, [](MemoryEffects::EffectInstance effect) {
                  return effect.getValue() && isMemRef(effect.getValue());
                });
    }
    found = isPlain ? nullptr : op;
    return WalkResult(success(isPlain));
  });
  return found;
}

namespace {
/// What one iteration does with a memref and its views.
struct Touch {
  SmallVector<Operation *> writers;
  Operation *push = nullptr, *lost = nullptr;
  bool isRead = false, isYielded = false;
  /// Whether one of its values may also be another buffer.
  bool isMerged = false;
};

class Checker {
public:
  Checker(const Sweep &sweep, const FunctionModel &model, Spreads &spreads,
          Trips &trips)
      : loop(sweep.forward), model(model), pointsTo(*model.pointsTo),
        spreads(spreads), trips(trips) {
    replay.sweep = sweep;
  }

  Replay run() {
    DenseSet<Operation *> callees;
    if (Operation *op = findEffect(loop, callees))
      refuse(op, "it has an effect that cannot be repeated");
    else if (checkPopped() && checkCarried())
      checkOuter();
    return std::move(replay);
  }

private:
  bool refuse(Operation *op, StringRef reason) {
    replay.sweep.obstacle = op;
    replay.sweep.reason = reason;
    return false;
  }

  bool writes(OpOperand &use) {
    Operation *op = use.getOwner();
    if (const FunctionModel *callee = spreads.calleeOf(op)) {
      const Spread &inner = spreads.of(
          callee->graph->function().getArgument(use.getOperandNumber()));
      if (inner.isLost || !inner.writers.empty() || !inner.frees.empty())
        return true;
      replay.onlyRead.insert(
          {cast<func::CallOp>(op).getCalleeAttr(), use.getOperandNumber()});
      return false;
    }
    Access access = accessOf(use, *model.graph);
    return (access == Access::Touch || access == Access::Overwrite) &&
           mayWrite(use);
  }

  Touch touchOf(Value memref) {
    Touch touch;
    SetVector<Value> values;
    values.insert(memref);
    for (size_t i = 0; i < values.size(); ++i) {
      touch.isMerged |= i && pointsTo.flowsInto(values[i]).size() > 1;
      for (Value next : pointsTo.flowsOutOf(values[i]))
        if (!loop.isDefinedOutsideOfLoop(next) &&
            !llvm::is_contained(loop.getRegionIterArgs(), next))
          values.insert(next);
      for (OpOperand &use : values[i].getUses()) {
        Operation *op = use.getOwner();
        if (!loop->isProperAncestor(op))
          continue;
        Access access = accessOf(use, *model.graph);
        auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
        bool onlyWrites = isa<memref::StoreOp>(op) ||
                          access == Access::Overwrite ||
                          (linalgOp && linalgOp.isDpsInit(&use) &&
                           !linalgOp.payloadUsesValueFromOperand(&use));
        touch.isYielded |= op == loop.getBody()->getTerminator();
        if (access == Access::Store)
          (isa<PushOp>(op) ? touch.push : touch.lost) = op;
        else if (writes(use))
          touch.writers.push_back(op);
        touch.isRead |= access != Access::None && !onlyWrites;
      }
    }
    return touch;
  }

  bool mayOverlap(Value a, Value b) const {
    FunctionOpInterface function = model.function;
    auto has = [&](Value value, function_ref<bool(const Origin &)> test) {
      return llvm::any_of(pointsTo.originsOf(value), [&](unsigned index) {
        return test(pointsTo.origins()[index]);
      });
    };
    auto isUnknown = [](const Origin &origin) {
      return origin.kind == Origin::Kind::Unknown;
    };
    auto mayBeLost = [&](const Origin &origin) {
      return origin.escapesAt || !origin.tables.empty() || !origin.isOwned();
    };
    auto isGiven = [&](const Origin &origin) {
      if (origin.kind != Origin::Kind::Argument)
        return origin.global && !origin.isConstant();
      return !function.getArgAttr(origin.argumentNumber(), "llvm.noalias");
    };
    return pointsTo.originsOf(a).intersects(pointsTo.originsOf(b)) ||
           (has(a, isUnknown) && has(b, mayBeLost)) ||
           (has(b, isUnknown) && has(a, mayBeLost)) ||
           (has(a, isGiven) && has(b, isGiven));
  }

  /// An op after the loop, up to the end of its reverse, that may change
  /// `memref`.
  Operation *laterWriterOf(Value memref) {
    Operation *found = nullptr;
    for (Operation *later = loop; !found && later != replay.sweep.reverse;) {
      later = later->getNextNode();
      later->walk([&](Operation *op) {
        for (OpOperand &use : op->getOpOperands())
          if (isMemRef(use.get()) && !popped.contains(use.get()) &&
              (writes(use) || accessOf(use, *model.graph) == Access::Free) &&
              mayOverlap(use.get(), memref))
            found = op;
      });
    }
    return found;
  }

  /// Whether each iteration pushes only buffers that no other iteration has.
  bool pushesOnlyItsOwn(Value tape) {
    return llvm::all_of(tape.getUsers(), [&](Operation *op) {
      if (!isa<PushOp>(op) || !loop->isAncestor(op))
        return true;
      return llvm::all_of(pointsTo.originsOf(op->getOperand(1)),
                          [&](unsigned index) {
                            Value made = pointsTo.origins()[index].value;
                            return made && !loop.isDefinedOutsideOfLoop(made) &&
                                   pointsTo.origins()[index].isOwned() &&
                                   !touchOf(made).isYielded;
                          });
    });
  }

  bool checkPopped() {
    for (Value tape : replay.sweep.tapes) {
      if (!isa<MemRefType>(valueTypeOf(tape)))
        continue;
      bool areItsOwn = pushesOnlyItsOwn(tape);
      for (Operation *op : tape.getUsers()) {
        if (!replay.sweep.reverse->isAncestor(op))
          continue;
        const Spread &spread = spreads.of(op->getResult(0));
        if (!areItsOwn && !spread.writers.empty())
          return refuse(
              spread.writers.front(),
              "a popped buffer is written, which other iterations have");
        if (!areItsOwn && !spread.isConfined)
          return refuse(op, "a popped buffer outlives its iteration");
        for (Value value : spread.values)
          if (pointsTo.originsOf(value).count() == 1)
            popped.insert(value);
        if (!areItsOwn)
          replay.frees.insert_range(spread.frees);
      }
    }
    return true;
  }

  bool canBeCopied(Value value) {
    auto type = dyn_cast<MemRefType>(value.getType());
    Type scalar = type ? type.getElementType() : value.getType();
    return !isa<BaseMemRefType>(scalar) &&
           elementLayout(scalar, DataLayout::closest(loop)) &&
           (!type || type.getLayout().isIdentity());
  }

  /// Whether any iteration pushes a buffer from the same origin.
  bool isPushed(Value memref) const {
    return llvm::any_of(opsIn<PushOp>(loop), [&](PushOp push) {
      return isMemRef(push.getValue()) &&
             pointsTo.originsOf(push.getValue())
                 .intersects(pointsTo.originsOf(memref));
    });
  }

  /// Whether the buffer that an iteration yields may have been pushed by then.
  bool mayBeOnTape(Value next) {
    SetVector<Value> values;
    values.insert(next);
    for (size_t i = 0; i < values.size(); ++i) {
      if (touchOf(values[i]).push)
        return true;
      if (!loop.isDefinedOutsideOfLoop(values[i]))
        for (const Flow &flow : pointsTo.flowsInto(values[i]))
          values.insert(flow.from);
    }
    return false;
  }

  bool checkCarried() {
    Operation *yield = loop.getBody()->getTerminator();
    bool pushesCarried = false;
    for (auto [first, current, next, last] :
         llvm::zip(loop.getInits(), loop.getRegionIterArgs(),
                   loop.getYieldedValues(), loop.getResults())) {
      if (!canBeCopied(current))
        return refuse(yield, "it carries a value that cannot be copied");
      auto type = dyn_cast<MemRefType>(current.getType());
      if (!type)
        continue;
      for (int64_t i = 0; i < type.getRank(); ++i)
        if (!trips.limits.of({current, i}).exact)
          return refuse(yield, "it carries a buffer whose size may change");
      Touch touch = touchOf(current);
      if (touch.lost)
        return refuse(touch.lost, "its state is put in memory");
      if (!touch.writers.empty())
        writesCarried = touch.writers.front();
      pushesCarried |= isPushed(current);
      carried.push_back(first);
      // The first state is among the origins of the last.
      if (Operation *writer = mayBeOnTape(next) ? laterWriterOf(last)
                              : isPushed(first) ? laterWriterOf(first)
                                                : nullptr)
        return refuse(writer, "a buffer is written while it is on the tape");
    }
    if (!writesCarried)
      return true;
    if (pushesCarried)
      return refuse(writesCarried,
                    "a buffer is written while it is on the tape");
    // Copies of two buffers would not show a write to one in the other.
    DenseSet<Value> seen;
    for (Value next :
         llvm::make_filter_range(loop.getYieldedValues(), isMemRef))
      if (!seen.insert(next).second || loop.isDefinedOutsideOfLoop(next) ||
          !(isa<BlockArgument>(next) || next.getDefiningOp<memref::AllocOp>()))
        return refuse(yield, "it writes to buffers that it carries, which may "
                             "overlap");
    return true;
  }

  bool checkOuter() {
    SetVector<Value> outer;
    getUsedValuesDefinedAbove(loop.getRegion(), outer);
    outer.remove_if(std::not_fn(isMemRef));
    SmallVector<Value> all = carried;
    llvm::append_range(all, outer);
    for (auto [i, value] : llvm::enumerate(all)) {
      bool isCarried = i < carried.size();
      Touch touch = isCarried ? Touch() : touchOf(value);
      Operation *writer = isCarried               ? writesCarried
                          : touch.writers.empty() ? nullptr
                                                  : touch.writers.front();
      for (auto [j, other] : llvm::enumerate(all))
        if (writer && i != j && mayOverlap(value, other))
          return refuse(writer,
                        "it writes to a buffer that may overlap another "
                        "that it uses; give arguments 'llvm.noalias'");
      if (!isCarried && !checkOuter(value, touch, writer))
        return false;
    }
    return true;
  }

  bool checkOuter(Value value, const Touch &touch, Operation *writer) {
    if (touch.lost || (writer && touch.isYielded))
      return refuse(touch.lost ? touch.lost : writer,
                    "a buffer from outside is passed on");
    Operation *changer = writer ? writer : laterWriterOf(value);
    if (!changer)
      return true;
    if (touch.push)
      return refuse(changer, "a buffer is written while it is on the tape");
    auto writesOnlyThis = [](Operation *op) {
      auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
      return isa<memref::StoreOp, memref::CopyOp>(op) ||
             (linalgOp && linalgOp.getNumDpsInits() == 1);
    };
    if (!touch.isRead && llvm::all_of(touch.writers, writesOnlyThis) &&
        !touch.isMerged) {
      replay.outputs.insert_range(touch.writers);
      return true;
    }
    if (!canBeCopied(value))
      return refuse(changer,
                    "a buffer that it needs changes, and has a layout");
    (writer ? replay.changed : replay.saved).push_back(value);
    return true;
  }

  scf::ForOp loop;
  const FunctionModel &model;
  const PointsTo &pointsTo;
  Spreads &spreads;
  Trips &trips;
  Replay replay;
  /// The first values of the memrefs that it carries.
  SmallVector<Value> carried;
  Operation *writesCarried = nullptr;
  DenseSet<Value> popped;
};
} // namespace

SmallVector<Replay, 0> tape::findReplays(const FunctionModel &model,
                                         Spreads &spreads) {
  Trips trips(model.function);
  SmallVector<Replay, 0> replays;
  SmallVector<Operation *> taken;
  for (const Sweep &sweep : findSweeps(trips)) {
    auto meets = [&](Operation *loop) {
      return loop && llvm::any_of(taken, [&](Operation *other) {
               return other->isAncestor(loop) || loop->isAncestor(other);
             });
    };
    if (meets(sweep.forward) || meets(sweep.reverse))
      continue;
    Replay &replay = replays.emplace_back();
    replay.sweep = sweep;
    if (!sweep.obstacle)
      replay = Checker(sweep, model, spreads, trips).run();
    if (!replay.sweep.obstacle)
      taken.append({sweep.forward, sweep.reverse});
  }
  return replays;
}
