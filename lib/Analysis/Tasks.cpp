// The rules of each dialect. docs/concurrency.md states them for users.

#include "Analysis/Tasks.h"

#include "Analysis/FlowGraph.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/OpenACC/OpenACC.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace berth;

bool Signals::includes(const Signals &other) const {
  return !(other.implicit & ~implicit) &&
         llvm::all_of(other.values, [&](Value value) { return has(value); });
}

Signals ReturnedSignals::after(CallOpInterface call) const {
  Signals signals;
  signals.implicit = implicit;
  for (unsigned number : arguments)
    signals.add(call.getArgOperands()[number]);
  for (unsigned number : results)
    signals.add(call->getResult(number));
  return signals;
}

bool berth::isSignal(Type type) {
  return isa<async::TokenType, async::ValueType, async::GroupType,
             gpu::AsyncTokenType, nvgpu::DeviceAsyncTokenType>(type);
}

static std::optional<Signals> signalsOfOmp(Operation *op) {
  bool isDeferred =
      llvm::TypeSwitch<Operation *, bool>(op)
          .Case([](omp::TaskOp) { return true; })
          .Case([](omp::TaskloopOp loop) { return loop.getNogroup(); })
          .Case<omp::TargetOp, omp::TargetEnterDataOp, omp::TargetExitDataOp,
                omp::TargetUpdateOp>(
              [](auto target) { return target.getNowait(); })
          .Default(false);
  if (isDeferred)
    return Signals{{}, OmpTaskwait | OmpBarrier};
  return std::nullopt;
}

static std::optional<Signals> signalsOfAcc(Operation *op) {
  auto onQueue = [](ValueRange queues, bool isAsync) -> std::optional<Signals> {
    if (queues.empty() && !isAsync)
      return std::nullopt;
    Signals signals{{}, AccWait};
    // Among several queues the device chooses, so none is known.
    if (queues.size() == 1 && !isAsync)
      signals.add(queues.front());
    return signals;
  };
  return llvm::TypeSwitch<Operation *, std::optional<Signals>>(op)
      .Case<ACC_COMPUTE_CONSTRUCT_OPS, ACC_DATA_CLAUSE_OPS, acc::DataOp,
            acc::KernelEnvironmentOp, acc::UpdateOp>([&](auto typed) {
        ArrayAttr devices = typed.getAsyncOnlyAttr();
        return onQueue(typed.getAsyncOperands(), devices && !devices.empty());
      })
      .Case<acc::EnterDataOp, acc::ExitDataOp>([&](auto typed) {
        Value queue = typed.getAsyncOperand();
        return onQueue(queue ? ValueRange(queue) : ValueRange(),
                       typed.getAsync());
      })
      .Default([](Operation *) { return std::nullopt; });
}

std::optional<Signals> berth::signalsOf(Operation *op) {
  if (isa_and_nonnull<omp::OpenMPDialect>(op->getDialect()))
    return signalsOfOmp(op);
  if (isa_and_nonnull<acc::OpenACCDialect>(op->getDialect()))
    return signalsOfAcc(op);
  Signals signals;
  for (Value result : op->getResults())
    if (isSignal(result.getType()))
      signals.add(result);
  if (!signals.empty()) {
    // These only pass on the signals of tasks within them.
    bool isPlainCall = isa<CallOpInterface>(op) && !isa<async::CallOp>(op);
    if (isPlainCall || runsSequentially(op))
      return std::nullopt;
    return signals;
  }
  // A stream or a barrier in memory tells when these end.
  auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
  // NVIDIA's dialects have dozens of such copies, and no interface for them.
  StringRef name = op->getName().getStringRef();
  if ((launch && launch.getAsyncObject()) ||
      (name.starts_with("nv") && name.contains(".async.")))
    return signals;
  return std::nullopt;
}

bool berth::runsOnce(Operation *op) {
  return isa<async::ExecuteOp, omp::TaskOp>(op);
}

SmallVector<ReturnedSignals, 0> berth::tasksOfExternal(CallOpInterface call) {
  SmallVector<ReturnedSignals, 0> tasks;
  for (OpResult result : call->getResults())
    if (isSignal(result.getType()))
      tasks.emplace_back().results.push_back(result.getResultNumber());
  // A token that is given to a function which returns one is a dependency.
  bool returnsAny = !tasks.empty();
  for (auto [number, operand] : llvm::enumerate(call.getArgOperands()))
    if (isa<async::GroupType>(operand.getType()) ||
        (isa<gpu::AsyncTokenType>(operand.getType()) && !returnsAny))
      tasks.emplace_back().arguments.push_back(number);
  return tasks;
}

bool berth::isImplicitWait(Operation *op) {
  return isa<acc::WaitOp, omp::TaskwaitOp, omp::BarrierOp>(op);
}

static bool hasAny(const Signals &signals, ValueRange values) {
  return llvm::any_of(values, [&](Value value) { return signals.has(value); });
}

static bool endsQueue(acc::WaitOp wait, const Signals &signals) {
  if (!(signals.implicit & AccWait) || wait.getAsync() ||
      wait.getAsyncOperand() || wait.getIfCond() || wait.getWaitDevnum())
    return false;
  return wait.getWaitOperands().empty() ||
         llvm::any_of(wait.getWaitOperands(), [&](Value awaited) {
           return llvm::any_of(signals.values, [&](Value queue) {
             return isEqualConstantIntOrValue(awaited, queue);
           });
         });
}

bool berth::endsTask(Operation *op, const Signals &signals) {
  if (auto wait = dyn_cast<acc::WaitOp>(op))
    return endsQueue(wait, signals);
  if (auto wait = dyn_cast<omp::TaskwaitOp>(op))
    return (signals.implicit & OmpTaskwait) && !op->getNumOperands() &&
           !wait.getNowait();
  if (isa<omp::BarrierOp>(op))
    return signals.implicit & OmpBarrier;
  if (auto device = dyn_cast<gpu::AsyncOpInterface>(op))
    return !isTask(op) && hasAny(signals, device.getAsyncDependencies());
  // `numGroups` is how many groups may still be running after the wait.
  if (auto wait = dyn_cast<nvgpu::DeviceAsyncWaitOp>(op))
    return wait.getNumGroups().value_or(0) == 0 &&
           hasAny(signals, op->getOperands());
  return isa<async::AwaitOp, async::AwaitAllOp>(op) &&
         hasAny(signals, op->getOperands());
}

ValueRange berth::signalsAddedBy(Operation *op, const Signals &signals) {
  // The group is the last operand, and the token the last result.
  if (auto add = dyn_cast<async::AddToGroupOp>(op);
      add && signals.has(add.getOperand()))
    return op->getOperands().take_back();
  if (auto device = dyn_cast<gpu::AsyncOpInterface>(op);
      device && device.getAsyncToken() &&
      hasAny(signals, device.getAsyncDependencies()))
    return op->getResults().take_back();
  if (isa<async::ExecuteOp, nvgpu::DeviceAsyncCreateGroupOp>(op) &&
      hasAny(signals, op->getOperands()))
    return op->getResults();
  return {};
}

/// Whether the OpenMP tasks that are made within `op` end with it.
static bool endsInnerTasks(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<omp::ParallelOp, omp::TaskgroupOp>([](auto) { return true; })
      .Case([](omp::TaskloopOp loop) { return !loop.getNogroup(); })
      .Case<omp::SingleOp, omp::SectionsOp, omp::WsloopOp>(
          [](auto work) { return !work.getNowait(); })
      .Default(false);
}

std::optional<Signals> berth::signalsAfterParentOf(Operation *inner,
                                                   Signals signals) {
  Operation *parent = inner->getParentOp();
  if (isa<gpu::LaunchOp>(parent) ||
      ((signals.implicit & OmpBarrier) && endsInnerTasks(parent)))
    return std::nullopt;
  bool isLater = isTask(parent);
  uint8_t kept = 0;
  if (isa_and_nonnull<omp::OpenMPDialect>(parent->getDialect()))
    kept = isLater ? OmpBarrier : OmpBarrier | OmpTaskwait;
  else if (isa_and_nonnull<acc::OpenACCDialect>(parent->getDialect()))
    kept = AccWait;
  signals.implicit &= kept;
  // A task may not yet have added to a group when that is awaited.
  llvm::erase_if(signals.values, [&](Value value) {
    return isLater || parent->isAncestor(value.getParentBlock()->getParentOp());
  });
  return signals;
}

bool berth::registersMemory(Operation *op) {
  return isa<acc::DeclareEnterOp, acc::EnterDataOp, async::ReturnOp,
             async::RuntimeStoreOp, gpu::HostRegisterOp,
             omp::TargetEnterDataOp>(op);
}

Value berth::awaitedAs(Operation *op, Value output) {
  if (auto await = dyn_cast<async::AwaitOp>(op))
    return await.getOperand();
  auto task = dyn_cast<async::ExecuteOp>(op);
  auto argument = dyn_cast<BlockArgument>(output);
  return task && argument ? task.getBodyOperands()[argument.getArgNumber()]
                          : Value();
}

bool berth::isOnlyAwaited(OpOperand &use) {
  auto task = dyn_cast<async::ExecuteOp>(use.getOwner()->getParentOp());
  return task && contentsOf(task.getBodyResults()[use.getOperandNumber()]);
}

Value berth::contentsOf(Value value) {
  auto task = value.getDefiningOp<async::ExecuteOp>();
  if (!task || !isa<async::ValueType>(value.getType()) ||
      !llvm::all_of(
          value.getUsers(),
          llvm::IsaPred<async::AwaitOp, async::ExecuteOp, async::AddToGroupOp>))
    return {};
  return task.getBody()->getTerminator()->getOperand(
      cast<OpResult>(value).getResultNumber() - 1);
}

bool berth::suspends(Operation *op) {
  return isa<async::CoroSuspendOp, LLVM::CoroSuspendOp>(op);
}
