#include "Verify/Step.h"

#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// More results than this that each may be the buffer are not followed.
constexpr unsigned maxForks = 6;

Role berth::verify::outcomeOf(Value condition, const State &state) {
  if (!condition.getType().isInteger(1))
    return Role::None;
  APInt constant;
  if (matchPattern(condition, m_ConstantInt(&constant)))
    return roleOf(constant.isOne());
  return state[condition];
}

ValueRange berth::verify::derivedBy(Operation *op) {
  APInt mask;
  if (op->getNumRegions() || !isMemoryEffectFree(op) ||
      isa<arith::RemUIOp, arith::RemSIOp>(op) ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<FloatType>) ||
      (isa<arith::AndIOp>(op) && !op->getResult(0).getType().isInteger(1) &&
       matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
       mask.isIntN(24)))
    return {};
  return op->getResults();
}

/// The address of this instance differs from that of any other buffer.
static Role compare(arith::CmpIOp op, const State &state) {
  bool wantsEqual = op.getPredicate() == arith::CmpIPredicate::eq;
  if (!wantsEqual && op.getPredicate() != arith::CmpIPredicate::ne)
    return Role::None;
  Value mine = op.getLhs(), other = op.getRhs();
  if (state[mine] != Role::Address)
    std::swap(mine, other);
  if (state[mine] != Role::Address)
    return Role::None;
  if (state[other] == Role::Address)
    return roleOf(wantsEqual);
  if (state[other] == Role::None &&
      (marks::compare.isOn(op) ||
       other.getDefiningOp<memref::ExtractAlignedPointerAsIndexOp>()))
    return roleOf(!wantsEqual);
  return Role::None;
}

static Role evaluateCondition(Operation *op, const State &state) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compare(comparison, state);
  if (!isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
    return Role::None;
  Role a = outcomeOf(op->getOperand(0), state);
  Role b = outcomeOf(op->getOperand(1), state);
  if (isa<arith::XOrIOp>(op))
    return a == Role::None || b == Role::None ? Role::None : roleOf(a != b);
  Role decisive = roleOf(isa<arith::OrIOp>(op));
  if (a == decisive || b == decisive)
    return decisive;
  return a == b ? a : Role::None;
}

static void stepSelect(SelectLikeOpInterface select, const State &state,
                       bool merges, Step &step) {
  Value condition = select.getCondition();
  Role known = outcomeOf(condition, state);
  auto roleAt = [&](Value value) {
    return value.getType().isInteger(1) ? outcomeOf(value, state)
                                        : state[value];
  };
  Role ifTrue = roleAt(select.getTrueValue());
  Role ifFalse = roleAt(select.getFalseValue());
  if (merges && isMemRef(select->getResult(0))) {
    step.states.emplace_back(state).set(select->getResult(0),
                                        std::max(ifTrue, ifFalse));
    return;
  }
  for (bool outcome : {true, false}) {
    if (known == roleOf(!outcome))
      continue;
    State &next = step.states.emplace_back(state);
    next.set(select->getResult(0), outcome ? ifTrue : ifFalse);
    if (ifTrue == ifFalse)
      return;
    if (condition.getType().isInteger(1))
      next.set(condition, roleOf(outcome));
  }
}

/// A dense view with the offset and as many elements as its buffer is all of
/// it.
static bool isWhole(Value view, Value buffer) {
  auto count =
      [](Value value) -> std::optional<std::tuple<int64_t, int64_t, Type>> {
    auto type = dyn_cast<MemRefType>(value.getType());
    if (!type || !type.hasStaticShape())
      return std::nullopt;
    // Asking for the strides of the identity layout is slow.
    bool isDense = type.getLayout().isIdentity();
    if (!isDense &&
        (!type.isStrided() || !type.areTrailingDimsContiguous(type.getRank())))
      return std::nullopt;
    int64_t offset = isDense ? 0 : type.getStridesAndOffset().second;
    if (ShapedType::isDynamic(offset))
      return std::nullopt;
    return std::tuple(offset, type.getNumElements(), type.getElementType());
  };
  return view == buffer || (count(view) && count(view) == count(buffer));
}

/// Whether a result of a call can be nothing but the traced instance.
static bool isCertain(Value result, const State &state, const Uses &uses) {
  auto call = result.getDefiningOp<CallOpInterface>();
  if (!call)
    return false;
  Returned returned = uses.of(cast<OpResult>(result));
  return !returned.fresh && !returned.foreign &&
         llvm::all_of(returned.arguments, [&](unsigned number) {
           return isView(state[call.getArgOperands()[number]]);
         });
}

static Role roleOfMaybeView(Value view, Role from, const Uses &uses) {
  bool keepsAddress = view.getDefiningOp<CallOpInterface>() &&
                      !uses.of(cast<OpResult>(view)).moved;
  return keepsAddress ? from : Role::MovedView;
}

static bool isWait(Operation *op) {
  auto role = op->getAttrOfType<StringAttr>(marks::allocator);
  return isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op) ||
         (role && role == marks::waits);
}

/// Whether `wait` comes after every other wait on `tag`, all in one block.
static bool endsTransfers(Operation *wait, Value tag) {
  return llvm::all_of(tag.getUsers(), [&](Operation *user) {
    return user == wait || !isWait(user) ||
           (user->getBlock() == wait->getBlock() &&
            user->isBeforeInBlock(wait));
  });
}

/// Whether a guard of a free turns on something that a trace does not follow.
static bool isUndecidable(Operation *op, const State &state) {
  if (isa<arith::CmpIOp>(op))
    return marks::compare.isOn(op) &&
           llvm::any_of(op->getOperands(), [&](Value address) {
             return state[address] == Role::Handle;
           });
  // It looks through the entries of a table.
  return op->getNumRegions() && op->getNumResults() && marks::free.isOn(op);
}

static bool isKeptClear(const Renewal &rivals, const State &state) {
  return llvm::any_of(rivals, [&](const Rival &rival) {
    return rival.byRange ? isView(state[rival.value])
                         : state[rival.value] == Role::View;
  });
}

static void useHandle(OpOperand &operand, State &next, Step &step) {
  Operation *op = operand.getOwner();
  if (isMemRef(operand.get())) {
    // The tag of a transfer that involves the buffer.
    if (!isWait(op))
      return;
    step.reads = true;
    if (endsTransfers(op, operand.get()))
      next.set(operand.get(), Role::None);
    return;
  }
  if (isTerminator(op) || Control::isOrdered(op))
    return;
  step.reads |= !isMemoryEffectFree(op);
  for (Value result : derivedBy(op))
    if (!result.getType().isInteger(1) && !isMemRef(result))
      next.set(result, Role::Handle);
}

static bool isCallOfFree(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto name =
      call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) : nullptr;
  return name && name.getLeafReference() == "free" &&
         !marks::allocator.isOn(op);
}

/// The tasks that `op` starts on the traced instance.
static RunningTasks tasksStarted(Operation *op, const State &state,
                                 const Tasks &tasks) {
  // A memref that is a handle is the tag of a transfer.
  auto reachesBytes = [&](Value value) {
    return isView(state[value]) || (reaches(state[value]) && !isMemRef(value));
  };
  RunningTasks started;
  for (OpOperand &operand : op->getOpOperands())
    if (reachesBytes(operand.get()))
      llvm::append_range(started, tasks.startedOn(operand));
  if (std::optional<Running> running = taskOf(op)) {
    SetVector<Value> used(op->operand_begin(), op->operand_end());
    getUsedValuesDefinedAbove(op->getRegions(), used);
    if (llvm::any_of(used, reachesBytes))
      started.push_back(std::move(*running));
  }
  return started;
}

Step berth::verify::step(Operation *op, State state, Source source,
                         const Uses &uses) {
  Step step;
  auto fail = [&](Mishap::Kind kind) {
    step.mishap = kind;
    return step;
  };
  if (!op->getNumRegions())
    state.forget(op->getResults());
  if (source.kind == Source::Kind::Placed && op == source.value.getDefiningOp())
    state.renewed = true;
  if (const Renewal *rivals =
          source.renewals ? source.renewals->lookup(op) : nullptr)
    state.renewed |= !isKeptClear(*rivals, state);
  if (state.renewed && state.activeTask())
    return fail(Mishap::Kind::RenewalUnderTask);
  // Of an arena we only ask that it outlive whatever may be a view of it.
  bool ofArena = isArena(source.value);
  if (!ofArena && source.kind != Source::Kind::Chosen &&
      isUndecidable(op, state))
    return fail(Mishap::Kind::Lost);
  // Each buffer of an arena answers for its own tasks.
  if (!ofArena && uses.tasks().exist()) {
    RunningTasks started = tasksStarted(op, state, uses.tasks());
    step.reads = !started.empty();
    uses.tasks().step(op, state.tasks, started);
  }
  if (auto select = dyn_cast<SelectLikeOpInterface>(op)) {
    stepSelect(select, state, ofArena, step);
    return step;
  }

  State next = state;
  if (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1))
    next.set(op->getResult(0), evaluateCondition(op, state));
  if (auto get = dyn_cast<memref::GetGlobalOp>(op))
    if (auto first = source.value.getDefiningOp<memref::GetGlobalOp>())
      if (first.getName() == get.getName())
        next.set(get, Role::View);

  bool frees = false, loses = false;
  llvm::SmallMapVector<Value, Role, 2> forks;
  for (OpOperand &operand : op->getOpOperands()) {
    Role role = state[operand.get()];
    if (!reaches(role))
      continue;
    if (!isView(role)) {
      useHandle(operand, next, step);
      frees |= !ofArena && isCallOfFree(op);
      continue;
    }
    Use use = uses.of(operand);
    bool whole = use.fills && isWhole(operand.get(), source.value);
    step.fills |= whole;
    step.reads |= use.reads || (use.fills && !whole);
    // A buffer of an arena has a trace of its own, which knows its address.
    // So has the slot of a chosen one.
    bool isTracedElsewhere = (ofArena && role == Role::MovedView) ||
                             source.kind == Source::Kind::Chosen;
    frees |= use.frees && !isTracedElsewhere;
    loses |= use.loses && !isTracedElsewhere;
    for (Value view : use.views)
      next.set(view, movesAddress(view) ? Role::MovedView : role);
    for (Value view : use.maybeViews) {
      if (ofArena || isCertain(view, state, uses))
        next.set(view, roleOfMaybeView(view, role, uses));
      else if (!op->getNumRegions())
        forks[view] = roleOfMaybeView(view, role, uses);
      else
        loses = true;
    }
    bool exact =
        role == Role::View && isa<memref::ExtractAlignedPointerAsIndexOp>(op);
    for (Value address : use.addresses)
      next.set(address, exact ? Role::Address : Role::Handle);
  }
  step.fills &= !step.reads;

  bool works = step.reads || step.fills;
  if (frees && source.kind != Source::Kind::Owned)
    return fail(Mishap::Kind::FreeOfBorrowed);
  if (state.freed && (frees || works))
    return fail(frees ? Mishap::Kind::DoubleFree : Mishap::Kind::UseAfterFree);
  if (frees && state.activeTask())
    return fail(Mishap::Kind::FreeUnderTask);
  if (state.renewed && works)
    return fail(Mishap::Kind::UseAfterRenewal);
  if (loses)
    return fail(Mishap::Kind::Lost);
  if (forks.size() > maxForks)
    return fail(Mishap::Kind::TooManyPaths);

  next.freed |= frees;
  next.written |= works && source.kind == Source::Kind::Placed;
  step.states.push_back(std::move(next));
  for (auto [view, role] : forks) {
    for (size_t i = 0, count = step.states.size(); i < count; ++i) {
      State with = step.states[i];
      with.set(view, role);
      step.states.push_back(std::move(with));
    }
  }
  return step;
}
