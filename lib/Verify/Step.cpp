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

/// The most results of one op that are each followed both as the traced
/// instance and as another buffer.
constexpr unsigned maxForks = 6;

ValueRole berth::verify::outcomeOf(Value condition, const TraceState &state) {
  if (!condition.getType().isInteger(1))
    return ValueRole::None;
  APInt constant;
  if (matchPattern(condition, m_ConstantInt(&constant)))
    return roleOf(constant.isOne());
  return state[condition];
}

/// Whether the result of `op` cannot be an address: it is a remainder, a float,
/// or at most the low 24 bits.
static bool endsAddress(Operation *op) {
  if (isa<arith::RemUIOp, arith::RemSIOp>(op) ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<FloatType>))
    return true;
  APInt mask;
  return isa<arith::AndIOp>(op) && !op->getResult(0).getType().isInteger(1) &&
         matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
         mask.isIntN(24);
}

ValueRange berth::verify::derivedBy(Operation *op) {
  if (op->getNumRegions() || !isMemoryEffectFree(op) || endsAddress(op))
    return {};
  return op->getResults();
}

/// Returns the outcome of a comparison of addresses. That of the traced
/// instance differs from that of any other buffer.
static ValueRole compare(arith::CmpIOp op, const TraceState &state) {
  bool wantsEqual = op.getPredicate() == arith::CmpIPredicate::eq;
  if (!wantsEqual && op.getPredicate() != arith::CmpIPredicate::ne)
    return ValueRole::None;
  Value mine = op.getLhs(), other = op.getRhs();
  if (state[mine] != ValueRole::Address)
    std::swap(mine, other);
  if (state[mine] != ValueRole::Address)
    return ValueRole::None;
  if (state[other] == ValueRole::Address)
    return roleOf(wantsEqual);
  if (state[other] == ValueRole::None &&
      (marks::compare.isOn(op) ||
       other.getDefiningOp<memref::ExtractAlignedPointerAsIndexOp>()))
    return roleOf(!wantsEqual);
  return ValueRole::None;
}

static ValueRole evaluateCondition(Operation *op, const TraceState &state) {
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compare(comparison, state);
  if (!isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
    return ValueRole::None;
  ValueRole a = outcomeOf(op->getOperand(0), state);
  ValueRole b = outcomeOf(op->getOperand(1), state);
  if (isa<arith::XOrIOp>(op))
    return a == ValueRole::None || b == ValueRole::None ? ValueRole::None
                                                        : roleOf(a != b);
  ValueRole decisive = roleOf(isa<arith::OrIOp>(op));
  if (a == decisive || b == decisive)
    return decisive;
  return a == b ? a : ValueRole::None;
}

/// Adds a state for each possible outcome, or with `merges` one state in which
/// a memref result has the stronger role of the two operands.
static void stepSelect(SelectLikeOpInterface select, const TraceState &state,
                       bool merges, StepOutcome &step) {
  Value condition = select.getCondition();
  ValueRole known = outcomeOf(condition, state);
  auto roleAt = [&](Value value) {
    return value.getType().isInteger(1) ? outcomeOf(value, state)
                                        : state[value];
  };
  ValueRole ifTrue = roleAt(select.getTrueValue());
  ValueRole ifFalse = roleAt(select.getFalseValue());
  if (merges && isMemRef(select->getResult(0))) {
    step.states.emplace_back(state).set(select->getResult(0),
                                        std::max(ifTrue, ifFalse));
    return;
  }
  for (bool outcome : {true, false}) {
    if (known == roleOf(!outcome))
      continue;
    TraceState &next = step.states.emplace_back(state);
    next.set(select->getResult(0), outcome ? ifTrue : ifFalse);
    if (ifTrue == ifFalse)
      return;
    if (condition.getType().isInteger(1))
      next.set(condition, roleOf(outcome));
  }
}

/// Whether `view` is all of `buffer`: both are dense, with one offset and as
/// many elements.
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
static bool isCertain(Value result, const TraceState &state,
                      const UseModel &uses) {
  auto call = result.getDefiningOp<CallOpInterface>();
  if (!call)
    return false;
  ReturnedBuffer returned = uses.resultOf(cast<OpResult>(result));
  return !returned.fresh && !returned.foreign &&
         llvm::all_of(returned.arguments, [&](unsigned number) {
           return isView(state[call.getArgOperands()[number]]);
         });
}

static ValueRole roleOfMaybeView(Value view, ValueRole from,
                                 const UseModel &uses) {
  bool keepsAddress = view.getDefiningOp<CallOpInterface>() &&
                      !uses.resultOf(cast<OpResult>(view)).offsetBase;
  return keepsAddress ? from : ValueRole::OffsetView;
}

static bool isWait(Operation *op) {
  return isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op) ||
         marks::allocator.get(op) == AllocatorRole::DmaWait;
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
static bool isUndecidable(Operation *op, const TraceState &state) {
  if (isa<arith::CmpIOp>(op))
    return marks::compare.isOn(op) &&
           llvm::any_of(op->getOperands(), [&](Value address) {
             return state[address] == ValueRole::Handle;
           });
  // Such a loop of Berth's searches the entries of a memref table.
  return op->getNumRegions() && op->getNumResults() && marks::free.isOn(op);
}

/// Whether a choice of slot avoids the traced instance, as one of `avoided`.
static bool isAvoided(const AvoidedValues &avoided, const TraceState &state) {
  return llvm::any_of(avoided, [&](const AvoidedValue &other) {
    return other.byRange ? isView(state[other.value])
                         : state[other.value] == ValueRole::View;
  });
}

/// Applies a use of an address, a token or a tag that reaches the instance.
static void useHandle(OpOperand &operand, TraceState &next, StepOutcome &step) {
  Operation *op = operand.getOwner();
  if (isMemRef(operand.get())) {
    // The tag of a transfer that involves the buffer.
    if (!isWait(op))
      return;
    step.reads = true;
    if (endsTransfers(op, operand.get()))
      next.set(operand.get(), ValueRole::None);
    return;
  }
  if (isTerminator(op) || ControlFlow::isOrdered(op))
    return;
  step.reads |= !isMemoryEffectFree(op);
  for (Value result : derivedBy(op))
    if (!result.getType().isInteger(1) && !isMemRef(result))
      next.set(result, ValueRole::Handle);
}

static bool isCallOfFree(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto name =
      call ? dyn_cast<SymbolRefAttr>(call.getCallableForCallee()) : nullptr;
  return name && name.getLeafReference() == "free" &&
         !marks::allocator.isOn(op);
}

/// Returns the tasks that `op` starts on the traced instance.
static RunningTasks tasksStarted(Operation *op, const TraceState &state,
                                 const TaskModel &tasks) {
  // A memref that is a handle is the tag of a transfer.
  auto reachesBytes = [&](Value value) {
    return isView(state[value]) || (reaches(state[value]) && !isMemRef(value));
  };
  RunningTasks started;
  for (OpOperand &operand : op->getOpOperands())
    if (reachesBytes(operand.get()))
      llvm::append_range(started, tasks.startedOn(operand));
  if (std::optional<RunningTask> running = taskOf(op)) {
    SetVector<Value> used(op->operand_begin(), op->operand_end());
    getUsedValuesDefinedAbove(op->getRegions(), used);
    if (llvm::any_of(used, reachesBytes))
      started.push_back(std::move(*running));
  }
  return started;
}

namespace {
/// Runs one op on one state.
class Stepper {
public:
  Stepper(Operation *op, TraceState state, TraceSource source,
          const UseModel &uses)
      : op(op), source(source), uses(uses), ofArena(isArena(source.value)),
        state(std::move(state)) {}

  StepOutcome run() {
    step.violation = enter();
    if (step.violation)
      return std::move(step);
    if (auto select = dyn_cast<SelectLikeOpInterface>(op)) {
      stepSelect(select, state, /*merges=*/ofArena, step);
      return std::move(step);
    }
    next = state;
    defineResults();
    for (OpOperand &operand : op->getOpOperands())
      useOperand(operand);
    step.overwrites &= !step.reads;
    step.violation = findViolation();
    if (!step.violation)
      addNextStates();
    return std::move(step);
  }

private:
  /// Applies what happens before the op works on its operands: a new instance
  /// takes the bytes, or tasks start and end.
  std::optional<PathViolation::Kind> enter() {
    if (!op->getNumRegions())
      state.forget(op->getResults());
    if (source.kind == TraceSource::Kind::Placed &&
        op == source.value.getDefiningOp())
      state.isReused = true;
    if (const AvoidedValues *avoided =
            source.slotChoices ? source.slotChoices->lookup(op) : nullptr)
      state.isReused |= !isAvoided(*avoided, state);
    if (state.isReused && state.activeTask())
      return PathViolation::Kind::ReuseUnderTask;
    // An arena need only outlive whatever may be a view of it. Each of its
    // buffers has a trace of its own, which follows guards and tasks.
    if (ofArena)
      return std::nullopt;
    if (source.kind != TraceSource::Kind::Chosen && isUndecidable(op, state))
      return PathViolation::Kind::Escaped;
    if (uses.tasks().exist()) {
      RunningTasks started = tasksStarted(op, state, uses.tasks());
      step.reads = !started.empty();
      uses.tasks().step(op, state.tasks, started);
    }
    return std::nullopt;
  }

  /// Gives roles to a condition, and to another fetch of the traced global.
  void defineResults() {
    if (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1))
      next.set(op->getResult(0), evaluateCondition(op, state));
    auto get = dyn_cast<memref::GetGlobalOp>(op);
    auto first = source.value.getDefiningOp<memref::GetGlobalOp>();
    if (get && first && first.getName() == get.getName())
      next.set(get, ValueRole::View);
  }

  void useOperand(OpOperand &operand) {
    ValueRole role = state[operand.get()];
    if (isView(role)) {
      useView(operand, role);
    } else if (reaches(role)) {
      useHandle(operand, next, step);
      frees |= !ofArena && isCallOfFree(op);
    }
  }

  void useView(OpOperand &operand, ValueRole role) {
    OperandUse use = uses.useOf(operand);
    bool whole = use.overwrites && isWhole(operand.get(), source.value);
    step.overwrites |= whole;
    step.reads |= use.reads || (use.overwrites && !whole);
    // A buffer of an arena has a trace of its own, which knows its address.
    // So has the slot of a multi-buffered instance.
    bool isTracedElsewhere = (ofArena && role == ValueRole::OffsetView) ||
                             source.kind == TraceSource::Kind::Chosen;
    frees |= use.frees && !isTracedElsewhere;
    escapes |= use.escapes && !isTracedElsewhere;
    for (Value view : use.views)
      next.set(view, hasOffsetBase(view) ? ValueRole::OffsetView : role);
    for (Value view : use.maybeViews) {
      if (ofArena || isCertain(view, state, uses))
        next.set(view, roleOfMaybeView(view, role, uses));
      else if (!op->getNumRegions())
        forks[view] = roleOfMaybeView(view, role, uses);
      else
        escapes = true;
    }
    bool exact = role == ValueRole::View &&
                 isa<memref::ExtractAlignedPointerAsIndexOp>(op);
    for (Value address : use.addresses)
      next.set(address, exact ? ValueRole::Address : ValueRole::Handle);
  }

  bool accessesBytes() const { return step.reads || step.overwrites; }

  std::optional<PathViolation::Kind> findViolation() const {
    if (frees && source.kind != TraceSource::Kind::Owned)
      return PathViolation::Kind::FreeOfBorrowed;
    if (state.freed && frees)
      return PathViolation::Kind::DoubleFree;
    if (state.freed && accessesBytes())
      return PathViolation::Kind::UseAfterFree;
    if (frees && state.activeTask())
      return PathViolation::Kind::FreeUnderTask;
    if (state.isReused && accessesBytes())
      return PathViolation::Kind::UseAfterReuse;
    if (escapes)
      return PathViolation::Kind::Escaped;
    if (forks.size() > maxForks)
      return PathViolation::Kind::TooManyPaths;
    return std::nullopt;
  }

  /// Adds one state for each subset of `forks`.
  void addNextStates() {
    next.freed |= frees;
    next.written |= accessesBytes() && source.kind == TraceSource::Kind::Placed;
    step.states.push_back(std::move(next));
    for (auto [view, role] : forks) {
      for (size_t i : llvm::seq(step.states.size())) {
        TraceState with = step.states[i];
        with.set(view, role);
        step.states.push_back(std::move(with));
      }
    }
  }

  Operation *op;
  TraceSource source;
  const UseModel &uses;
  bool ofArena;
  /// The states before and after the op.
  TraceState state, next;
  StepOutcome step;
  bool frees = false, escapes = false;
  /// The results that may or may not be the traced instance.
  llvm::SmallMapVector<Value, ValueRole, 2> forks;
};
} // namespace

StepOutcome berth::verify::step(Operation *op, TraceState state,
                                TraceSource source, const UseModel &uses) {
  return Stepper(op, std::move(state), source, uses).run();
}
