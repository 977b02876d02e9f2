#include "Conversion/Tapes/Replay.h"

#include "Analysis/Access.h"
#include "Analysis/AliasAnalysis.h"
#include "Analysis/ForwardAliases.h"
#include "Analysis/Labels.h"
#include "Analysis/Sizes/ByteSize.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

void Replay::print(raw_ostream &out) const {
  out << "  " << labelOf(sweep.forward);
  if (sweep.obstacle) {
    out << " cannot be checkpointed: " << sweep.obstacle->reason
        << ", because of " << labelOf(sweep.obstacle->op) << '\n';
    return;
  }
  out << " can be checkpointed, for " << labelOf(sweep.reverse) << '\n';
  for (Value buffer : stateBuffers)
    out << "    " << labelOf(buffer) << " is part of its state\n";
  for (Value buffer : savedBuffers)
    out << "    " << labelOf(buffer) << " is saved once\n";
}

static Operation *findUnrepeatableEffect(Operation *root,
                                         DenseSet<Operation *> &seenCallees);

/// Whether `op` itself, within `root`, only works on the memrefs that it is
/// given and on tapes.
static bool isRepeatable(Operation *op, Operation *root,
                         DenseSet<Operation *> &seenCallees) {
  if (op == root || isa<cf::AssertOp, CreateOp, PushOp>(op))
    return true;
  if (auto pop = dyn_cast<PopOp>(op))
    return isDirect(pop.getTape()) &&
           root->isAncestor(pop.getTape().getDefiningOp());
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        op, call.getCalleeAttr());
    if (!callee || callee.isExternal() ||
        containsTape(callee.getFunctionType()))
      return false;
    return !seenCallees.insert(callee).second ||
           !findUnrepeatableEffect(callee, seenCallees);
  }
  if (auto get = dyn_cast<memref::GetGlobalOp>(op)) {
    auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
        op, get.getNameAttr());
    return global && global.getConstant();
  }
  auto declaring = dyn_cast<MemoryEffectOpInterface>(op);
  if (!declaring)
    return op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  SmallVector<MemoryEffects::EffectInstance> effects;
  declaring.getEffects(effects);
  return !loadsEntry(op) &&
         llvm::all_of(effects, [](MemoryEffects::EffectInstance effect) {
           return effect.getValue() && isMemRef(effect.getValue());
         });
}

/// The first op within `root` that is not repeatable, if any.
static Operation *findUnrepeatableEffect(Operation *root,
                                         DenseSet<Operation *> &seenCallees) {
  Operation *found = nullptr;
  root->walk([&](Operation *op) {
    if (isRepeatable(op, root, seenCallees))
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

namespace {
constexpr StringLiteral writtenOnTape =
    "a buffer is written while it is on the tape";

/// What one iteration does with a memref and its views.
struct IterationUses {
  Operation *firstWriter() const {
    return writers.empty() ? nullptr : writers.front();
  }

  SmallVector<Operation *> writers;
  /// An op that pushes the memref, and one that stores it in any other way.
  Operation *push = nullptr, *otherStore = nullptr;
  bool isRead = false, isYielded = false;
  /// Whether one of its values may also be another buffer.
  bool isMerged = false;
};

struct ReplayAnalyses {
  explicit ReplayAnalyses(ModuleOp module)
      : program(module), forward(program), overlap(program) {}

  Program program;
  ForwardAliasAnalysis forward;
  BufferAliasAnalysis overlap;
};

/// Decides for one sweep. Each `check` returns false once it has refused.
class ReplayChecker {
public:
  ReplayChecker(const Sweep &sweep, const FunctionModel &model,
                ReplayAnalyses &analyses, SizeAnalysis &sizes)
      : loop(sweep.forward), model(model), pointsTo(*model.pointsTo),
        analyses(analyses), sizes(sizes) {
    replay.sweep = sweep;
  }

  Replay run() {
    DenseSet<Operation *> callees;
    if (Operation *op = findUnrepeatableEffect(loop, callees))
      refuse(op, "it has an effect that cannot be repeated");
    else if (checkPopped() && checkCarried())
      checkOuterBuffers();
    return std::move(replay);
  }

private:
  bool refuse(Operation *op, StringRef reason) {
    replay.sweep.obstacle = {op, reason};
    return false;
  }

  /// Whether the owner of `use` may write to that memref. Notes the arguments
  /// of callees for which it does not.
  bool writes(OpOperand &use) {
    Operation *op = use.getOwner();
    if (const FunctionModel *callee = analyses.program.calleeOf(op)) {
      const CallSummary::Argument &argument =
          callee->summary.arguments[use.getOperandNumber()];
      if (argument.writes || argument.exposed || argument.isKeptOrFreed())
        return true;
      replay.readOnlyArguments.insert(
          {cast<func::CallOp>(op).getCalleeAttr(), use.getOperandNumber()});
      return false;
    }
    OperandAccess access = describeAccess(use, *model.graph);
    return access.writes && !access.stores;
  }

  void addUse(OpOperand &use, IterationUses &uses) {
    Operation *op = use.getOwner();
    OperandAccess access = describeAccess(use, *model.graph);
    auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
    bool onlyWrites = isa<memref::StoreOp>(op) || access.overwrites ||
                      (linalgOp && linalgOp.isDpsInit(&use) &&
                       !linalgOp.payloadUsesValueFromOperand(&use));
    uses.isRead |= !access.isNone() && !onlyWrites;
    uses.isYielded |= op == loop.getBody()->getTerminator();
    if (access.stores && isa<PushOp>(op))
      uses.push = op;
    else if (access.stores)
      uses.otherStore = op;
    else if (writes(use))
      uses.writers.push_back(op);
  }

  IterationUses usesOf(Value memref) {
    IterationUses uses;
    SetVector<Value> values;
    values.insert(memref);
    for (size_t i = 0; i < values.size(); ++i) {
      uses.isMerged |= i && pointsTo.flowsInto(values[i]).size() > 1;
      for (Value next : pointsTo.flowsOutOf(values[i]))
        if (!loop.isDefinedOutsideOfLoop(next) &&
            !llvm::is_contained(loop.getRegionIterArgs(), next))
          values.insert(next);
      for (OpOperand &use : values[i].getUses())
        if (loop->isProperAncestor(use.getOwner()))
          addUse(use, uses);
    }
    return uses;
  }

  bool mayOverlap(Value a, Value b) const {
    return !analyses.overlap.alias(a, b).isNo();
  }

  /// An op after the loop, up to the end of its reverse, that may change
  /// `memref`.
  Operation *laterWriterOf(Value memref) {
    Operation *found = nullptr;
    for (Operation *later = loop; !found && later != replay.sweep.reverse;) {
      later = later->getNextNode();
      later->walk([&](Operation *op) {
        // A callee may reach the buffer through a global or a kept address.
        if (isa<CallOpInterface>(op) &&
            analyses.overlap.getModRef(op, memref).isMod())
          found = op;
        for (OpOperand &use : op->getOpOperands())
          if (isMemRef(use.get()) && !popped.contains(use.get()) &&
              (writes(use) || describeAccess(use, *model.graph).frees) &&
              mayOverlap(use.get(), memref))
            found = op;
      });
    }
    return found;
  }

  /// Whether each iteration pushes only buffers that no other iteration has.
  bool pushesOnlyOwnBuffers(Value tape) {
    return llvm::all_of(tape.getUsers(), [&](Operation *op) {
      if (!isa<PushOp>(op) || !loop->isAncestor(op))
        return true;
      return llvm::all_of(
          pointsTo.originsOf(op->getOperand(1)), [&](unsigned index) {
            Value buffer = pointsTo.origins()[index].value;
            return buffer && !loop.isDefinedOutsideOfLoop(buffer) &&
                   pointsTo.origins()[index].isOwned() &&
                   !usesOf(buffer).isYielded;
          });
    });
  }

  /// A replay pushes other instances than the forward loop did. So what is done
  /// to a popped buffer must not reach another iteration.
  bool checkPopped() {
    for (Value tape : replay.sweep.tapes) {
      if (!isa<MemRefType>(valueTypeOf(tape)))
        continue;
      bool ownsBuffers = pushesOnlyOwnBuffers(tape);
      for (Operation *op : tape.getUsers()) {
        if (!replay.sweep.reverse->isAncestor(op))
          continue;
        const ForwardAliases &aliases =
            analyses.forward.aliasesOf(op->getResult(0));
        if (!ownsBuffers && !aliases.writers.empty())
          return refuse(
              aliases.writers.front(),
              "a popped buffer is written, which other iterations have");
        if (!ownsBuffers && !aliases.isConfined)
          return refuse(op, "a popped buffer outlives its iteration");
        for (Value value : aliases.values)
          if (pointsTo.originsOf(value).count() == 1)
            popped.insert(value);
        if (!ownsBuffers)
          replay.frees.insert_range(aliases.frees);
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
      if (usesOf(values[i]).push)
        return true;
      if (!loop.isDefinedOutsideOfLoop(values[i]))
        for (const Flow &flow : pointsTo.flowsInto(values[i]))
          values.insert(flow.from);
    }
    return false;
  }

  /// An op that may write to the first or the last buffer of a carried value
  /// after the loop, while that is on a tape.
  Operation *writerOfTapedState(Value first, Value next, Value last) {
    // The first buffer is among the origins of the last.
    if (mayBeOnTape(next))
      return laterWriterOf(last);
    return isPushed(first) ? laterWriterOf(first) : nullptr;
  }

  /// The values that the loop carries must fit in a checkpoint, and behave the
  /// same as copies.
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
        if (!sizes.boundsOf({current, i}).exact)
          return refuse(yield, "it carries a buffer whose size may change");
      IterationUses uses = usesOf(current);
      if (uses.otherStore)
        return refuse(uses.otherStore, "its state is put in memory");
      if (Operation *writer = uses.firstWriter())
        carriedWriter = writer;
      pushesCarried |= isPushed(current);
      carried.push_back(first);
      if (Operation *writer = writerOfTapedState(first, next, last))
        return refuse(writer, writtenOnTape);
    }
    if (!carriedWriter)
      return true;
    if (pushesCarried)
      return refuse(carriedWriter, writtenOnTape);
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

  /// What the loop writes must overlap nothing else that it uses, since each is
  /// copied on its own.
  bool checkOuterBuffers() {
    SetVector<Value> outer;
    getUsedValuesDefinedAbove(loop.getRegion(), outer);
    outer.remove_if(std::not_fn(isMemRef));
    SmallVector<Value> all = carried;
    llvm::append_range(all, outer);
    for (auto [i, value] : llvm::enumerate(all)) {
      bool isCarried = i < carried.size();
      IterationUses uses = isCarried ? IterationUses() : usesOf(value);
      Operation *writer = isCarried ? carriedWriter : uses.firstWriter();
      for (auto [j, other] : llvm::enumerate(all))
        if (writer && i != j && mayOverlap(value, other))
          return refuse(writer,
                        "it writes to a buffer that may overlap another "
                        "that it uses; give arguments 'llvm.noalias'");
      if (!isCarried && !classifyOuterBuffer(value, uses))
        return false;
    }
    return true;
  }

  /// Notes whether a buffer from outside is state, is saved once, is an output,
  /// or needs nothing.
  bool classifyOuterBuffer(Value value, const IterationUses &uses) {
    Operation *writer = uses.firstWriter();
    if (uses.otherStore || (writer && uses.isYielded))
      return refuse(uses.otherStore ? uses.otherStore : writer,
                    "a buffer from outside is passed on");
    Operation *changer = writer ? writer : laterWriterOf(value);
    if (!changer)
      return true;
    if (uses.push)
      return refuse(changer, writtenOnTape);
    auto writesOnlyThis = [](Operation *op) {
      auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
      return isa<memref::StoreOp, memref::CopyOp>(op) ||
             (linalgOp && linalgOp.getNumDpsInits() == 1);
    };
    if (!uses.isRead && llvm::all_of(uses.writers, writesOnlyThis) &&
        !uses.isMerged) {
      replay.outputWrites.insert_range(uses.writers);
      return true;
    }
    if (!canBeCopied(value))
      return refuse(changer,
                    "a buffer that it needs changes, and has a layout");
    if (writer)
      replay.stateBuffers.push_back(value);
    else
      replay.savedBuffers.push_back(value);
    return true;
  }

  scf::ForOp loop;
  const FunctionModel &model;
  const PointsTo &pointsTo;
  ReplayAnalyses &analyses;
  SizeAnalysis &sizes;
  Replay replay;
  /// The initial values of the memrefs that the loop carries.
  SmallVector<Value> carried;
  /// An op that writes to one of those.
  Operation *carriedWriter = nullptr;
  /// The values that can only be what the reverse loop pops.
  DenseSet<Value> popped;
};
} // namespace

static SmallVector<Replay, 0> findReplaysIn(const FunctionModel &model,
                                            ReplayAnalyses &analyses) {
  SizeAnalysis sizes(model.function);
  SmallVector<Replay, 0> replays;
  SmallVector<Operation *> chosenLoops;
  auto nestsWithChosen = [&](Operation *loop) {
    return loop && llvm::any_of(chosenLoops, [&](Operation *other) {
             return other->isAncestor(loop) || loop->isAncestor(other);
           });
  };
  for (const Sweep &sweep : findSweeps(model.function, sizes)) {
    if (nestsWithChosen(sweep.forward) || nestsWithChosen(sweep.reverse))
      continue;
    Replay &replay = replays.emplace_back();
    replay.sweep = sweep;
    if (!sweep.obstacle)
      replay = ReplayChecker(sweep, model, analyses, sizes).run();
    if (replay.isPossible())
      chosenLoops.append({sweep.forward, sweep.reverse});
  }
  return replays;
}

std::vector<FunctionReplays> tape::findReplays(ModuleOp module) {
  ReplayAnalyses analyses(module);
  std::vector<FunctionReplays> functions;
  for (const FunctionModel &model : analyses.program.functions())
    if (llvm::any_of(model.graph->ops(), llvm::IsaPred<PushOp>))
      functions.push_back({model.function, findReplaysIn(model, analyses)});
  return functions;
}
