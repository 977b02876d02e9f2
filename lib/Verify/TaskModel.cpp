#include "Verify/TaskModel.h"

#include "Verify/Trace.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <set>

using namespace mlir;
using namespace berth::verify;

static bool isNamed(Operation *op, ArrayRef<StringRef> names) {
  return llvm::is_contained(names, op->getName().getStringRef());
}

static bool isOf(Operation *op, StringRef dialect) {
  return op->getName().getDialectNamespace() == dialect;
}

static bool isNamed(Type type, ArrayRef<StringRef> names) {
  return llvm::is_contained(names, type.getAbstractType().getName());
}

static bool comesFirst(Value a, Value b) {
  return std::less<>()(a.getAsOpaquePointer(), b.getAsOpaquePointer());
}

void RunningTask::add(ValueRange values) {
  for (Value value : values)
    if (!has(value))
      handles.insert(llvm::upper_bound(handles, value, comesFirst), value);
}

bool RunningTask::operator<(const RunningTask &other) const {
  if (handles != other.handles)
    return std::ranges::lexicographical_compare(handles, other.handles,
                                                comesFirst);
  return std::tie(isChild, isOfTeam, isQueued, pausedIn, chainEnd) <
         std::tie(other.isChild, other.isOfTeam, other.isQueued, other.pausedIn,
                  other.chainEnd);
}

bool berth::verify::isHandle(Type type) {
  return isNamed(type, {"async.token", "async.value", "async.group",
                        "gpu.async_token", "nvgpu.device.async.token"});
}

static SmallVector<Value> handlesAmong(ValueRange values) {
  return llvm::filter_to_vector(
      values, [](Value value) { return isHandle(value.getType()); });
}

/// Returns the operands of `op` in one of its segments, counted from the last
/// if `segment` is negative.
static ValueRange segmentOf(Operation *op, int segment) {
  ArrayRef<int32_t> sizes =
      op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes").asArrayRef();
  size_t number = segment < 0 ? sizes.size() + segment : segment;
  return op->getOperands().slice(llvm::sum_of(sizes.take_front(number)),
                                 sizes[number]);
}

static bool hasEntries(Operation *op, StringRef name) {
  auto list = op->getAttrOfType<ArrayAttr>(name);
  return list && !list.empty();
}

/// Returns the segment of operands that holds the queues of an OpenACC op.
static int queueSegmentOf(Operation *op) {
  if (isNamed(op, {"acc.parallel", "acc.serial", "acc.kernels"}))
    return 0;
  if (isNamed(op, {"acc.data", "acc.enter_data", "acc.exit_data", "acc.update",
                   "acc.kernel_environment", "acc.wait"}))
    return 1;
  return -1;
}

/// Returns the queues that an OpenACC op runs on, or none if it is synchronous.
static std::optional<ValueRange> queuesOf(Operation *op) {
  bool takesOne = isNamed(op, {"acc.enter_data", "acc.exit_data", "acc.wait"});
  if (takesOne ? op->hasAttr("async") : hasEntries(op, "asyncOnly"))
    return ValueRange();
  if (!takesOne && !hasEntries(op, "asyncOperandsDeviceType"))
    return std::nullopt;
  ValueRange queues = segmentOf(op, queueSegmentOf(op));
  return queues.empty() ? std::nullopt : std::optional(queues);
}

std::optional<RunningTask> berth::verify::taskOf(Operation *op) {
  RunningTask running;
  running.task = op;
  StringRef name = op->getName().getStringRef();
  if (isOf(op, "acc")) {
    std::optional<ValueRange> queues = queuesOf(op);
    if (!queues)
      return std::nullopt;
    running.isQueued = true;
    running.add(queues->take_front(queues->size() == 1));
    return running;
  }
  if (name == "omp.task" ||
      (name == "omp.taskloop" && op->hasAttr("nogroup")) ||
      (name.starts_with("omp.target") && op->hasAttr("nowait"))) {
    running.isChild = running.isOfTeam = true;
    return running;
  }
  if (ControlFlow::isOrdered(op) ||
      (isa<CallOpInterface>(op) && !isOf(op, "async")))
    return std::nullopt;
  running.add(handlesAmong(op->getResults()));
  bool isOnStream = name == "gpu.launch_func" && !segmentOf(op, -1).empty();
  bool isBulkCopy =
      (isOf(op, "nvgpu") || isOf(op, "nvvm")) && name.contains(".async.");
  return !running.handles.empty() || isOnStream || isBulkCopy
             ? std::optional(running)
             : std::nullopt;
}

static bool mentions(Operation *op, const RunningTask &running) {
  return llvm::any_of(op->getOperands(),
                      [&](Value operand) { return running.has(operand); });
}

static bool waitsForQueue(Operation *wait, const RunningTask &running) {
  ValueRange awaited = segmentOf(wait, 0);
  // Any further operand is a queue to wait on, a device or a condition.
  if (queuesOf(wait) || awaited.size() != wait->getNumOperands())
    return false;
  return awaited.empty() || llvm::any_of(running.handles, [&](Value queue) {
           return llvm::any_of(awaited, [&](Value one) {
             return isEqualConstantIntOrValue(one, queue);
           });
         });
}

static bool waitsFor(Operation *op, const RunningTask &running) {
  if (isNamed(op, {"omp.taskwait"}))
    return running.isChild && !op->getNumOperands() && !op->hasAttr("nowait");
  if (isNamed(op, {"omp.barrier"}))
    return running.isOfTeam;
  if (isNamed(op, {"acc.wait"}))
    return running.isQueued && waitsForQueue(op, running);
  if (isNamed(op, {"nvgpu.device_async_wait"})) {
    auto pending = op->getAttrOfType<IntegerAttr>("numGroups");
    return mentions(op, running) && (!pending || pending.getInt() == 0);
  }
  return mentions(op, running) && !running.isQueued &&
         (isNamed(op, {"async.await", "async.await_all"}) ||
          (isOf(op, "gpu") && !taskOf(op)));
}

static void normalize(RunningTasks &tasks) {
  llvm::sort(tasks);
  tasks.erase(llvm::unique(tasks), tasks.end());
}

void berth::verify::dropDeadHandles(RunningTasks &tasks,
                                    function_ref<bool(Value)> isLive) {
  for (RunningTask &running : tasks)
    llvm::erase_if(running.handles, [&](Value handle) {
      Block *block = handle.getParentBlock();
      bool isArgument = !handle.getDefiningOp() && block->isEntryBlock() &&
                        isa<FunctionOpInterface>(block->getParentOp());
      return !running.pausedIn && !running.chainEnd && !isArgument &&
             isHandle(handle.getType()) && !isLive(handle);
    });
  normalize(tasks);
}

/// Returns whether a task that was started within the unordered `op` is
/// complete when that is left. Otherwise leaves it the ways of waiting that
/// still hold.
static bool endsWith(Operation *op, RunningTask &running) {
  bool isTeamEnd =
      isNamed(op, {"omp.parallel", "omp.taskgroup", "omp.single",
                   "omp.sections", "omp.wsloop", "omp.taskloop"}) &&
      !op->hasAttr("nowait") && !op->hasAttr("nogroup");
  if (isNamed(op, {"gpu.launch"}) || (isTeamEnd && running.isOfTeam))
    return true;
  if (taskOf(op)) {
    running.handles.clear();
    running.isChild = false;
    running.isOfTeam &= isOf(op, "omp");
  }
  return false;
}

void berth::verify::followEdge(RunningTasks &tasks, const ControlEdge &edge) {
  if (tasks.empty())
    return;
  Operation *owner = edge.owner;
  bool leaves = owner && edge.to.block == owner->getBlock();
  bool isOrdered = !owner || ControlFlow::isOrdered(owner);
  llvm::erase_if(tasks, [&](RunningTask &running) {
    if (running.pausedIn) {
      if (leaves && running.pausedIn == owner)
        running.pausedIn = nullptr;
      return false;
    }
    if (running.chainEnd)
      return false;
    if (!isOrdered)
      return leaves && !edge.skips && endsWith(owner, running);
    SmallVector<Value> passed;
    for (auto [from, to] : edge.passed)
      if (running.has(from))
        passed.push_back(to);
    llvm::erase_if(running.handles, [&](Value handle) {
      return llvm::is_contained(edge.defined, handle);
    });
    running.add(passed);
    return false;
  });
  normalize(tasks);
}

TaskModel::TaskModel(const UseModel &uses) : uses(uses) {
  for (const std::unique_ptr<ControlFlow> &control : uses.functions()) {
    controls[control->function()] = control.get();
    control->function().walk([&](Operation *op) {
      hasAny = hasAny || taskOf(op) ||
               (isa<CallOpInterface>(op) &&
                (llvm::any_of(op->getOperandTypes(), isHandle) ||
                 llvm::any_of(op->getResultTypes(), isHandle)));
    });
  }
  if (hasAny)
    findImplicitWaits();
}

void TaskModel::findImplicitWaits() {
  DenseMap<Operation *, SmallVector<Operation *>> callsOf;
  SmallVector<Operation *> work;
  for (const std::unique_ptr<ControlFlow> &control : uses.functions())
    control->function().walk([&](Operation *op) {
      if (isNamed(op, {"omp.taskwait", "omp.barrier", "acc.wait"}))
        work.push_back(op);
      else if (FunctionOpInterface callee = calleeOf(op))
        callsOf[callee].push_back(op);
    });
  while (!work.empty()) {
    Operation *op = work.pop_back_val();
    Operation *function = op->getParentOfType<FunctionOpInterface>();
    if (implicitWaits[function].empty())
      work.append(callsOf.lookup(function));
    implicitWaits[function].push_back(op);
  }
}

ArrayRef<Operation *> TaskModel::implicitWaitsIn(Operation *function) const {
  auto found = implicitWaits.find(function);
  return found == implicitWaits.end() ? ArrayRef<Operation *>() : found->second;
}

/// Returns the token of the one task that uses `token`, if that is in the same
/// block.
static Value nextInChain(Value token) {
  Operation *user = token.hasOneUse() ? *token.user_begin() : nullptr;
  return user && user->getBlock() == token.getParentBlock() &&
                 (isExecute(user) || isOf(user, "gpu")) &&
                 user->getNumResults() == 1 &&
                 user->getResult(0).getType() == token.getType()
             ? user->getResult(0)
             : Value();
}

RunningTask TaskModel::skipChain(RunningTask running) const {
  if (running.handles.size() != 1 || running.isImplicit() ||
      running.handles[0].getDefiningOp() != running.task)
    return running;
  SmallVector<Value> chain = {running.handles[0]};
  while (!chainEnds.contains(chain.back())) {
    Value next = nextInChain(chain.back());
    if (!next)
      break;
    chain.push_back(next);
  }
  Value end = chainEnds.lookup_or(chain.back(), chain.back());
  for (Value token : chain)
    chainEnds[token] = end;
  if (end != running.handles[0])
    running.chainEnd = end.getDefiningOp();
  running.handles[0] = end;
  return running;
}

ArrayRef<Operation *> TaskModel::usersOf(Value handle) const {
  auto [entry, isNew] = users.try_emplace(handle.getAsOpaquePointer());
  if (isNew)
    for (OpOperand &use : handle.getUses())
      if (!isNamed(use.getOwner(), {"async.add_to_group"}) ||
          use.getOperandNumber() == 0)
        entry->second.push_back(use.getOwner());
  return entry->second;
}

FunctionOpInterface TaskModel::calleeOf(Operation *op) const {
  auto call = dyn_cast<CallOpInterface>(op);
  Operation *callee = call && isa<SymbolRefAttr>(call.getCallableForCallee())
                          ? call.resolveCallableInTable(&symbols)
                          : nullptr;
  return dyn_cast_if_present<FunctionOpInterface>(callee);
}

/// Returns the handles of `left` as the caller has them after `call`.
static SmallVector<Value> handlesAfter(CallOpInterface call,
                                       const TaskAtExit &left) {
  SmallVector<Value> handles;
  auto callee = cast<FunctionOpInterface>(left.exit->getParentOp());
  for (auto [operand, argument] :
       llvm::zip(call.getArgOperands(), callee.getArguments()))
    if (left.running.has(argument))
      handles.push_back(operand);
  for (auto [result, returned] :
       llvm::zip(call->getResults(), left.exit->getOperands()))
    if (left.running.has(returned))
      handles.push_back(result);
  return handles;
}

RunningTasks TaskModel::startedOn(OpOperand &operand) const {
  auto call = dyn_cast<CallOpInterface>(operand.getOwner());
  if (!hasAny || !call || call.getArgOperands().empty())
    return {};
  FunctionOpInterface callee = calleeOf(call);
  RunningTasks tasks;
  auto start = [&](RunningTask running, ValueRange handles) {
    running.handles.clear();
    running.add(handles);
    running.task = call;
    tasks.push_back(std::move(running));
  };
  if (!callee || callee.isExternal()) {
    for (Value handle : handlesAmong(call->getResults()))
      start({}, handle);
    bool returnsAny = !tasks.empty();
    for (Value given : call->getOperands())
      if (isNamed(given.getType(), {"async.group"}) ||
          (!returnsAny && isNamed(given.getType(), {"gpu.async_token"})))
        start({}, given);
    return tasks;
  }
  unsigned number =
      operand.getOperandNumber() - call.getArgOperands().getBeginOperandIndex();
  if (number >= callee.getNumArguments())
    return {};
  Value argument = callee.getArgument(number);
  if (!controls.contains(callee) || !isMemRef(argument) || isArena(argument))
    return {};
  auto [entry, isNew] = started.try_emplace(argument.getAsOpaquePointer());
  if (isNew)
    entry->second = trace(TraceSource{TraceSource::Kind::Borrowed, argument},
                          *controls.at(callee), uses)
                        .leftRunning;
  for (const TaskAtExit &left : entry->second)
    start(left.running, handlesAfter(call, left));
  return tasks;
}

ArrayRef<TaskAtExit> TaskModel::through(Region &body,
                                        const RunningTask &running) const {
  auto [entry, isNew] = passages.try_emplace({&body, running});
  if (!isNew)
    return entry->second;
  // Until the walk is over, a recursive call changes nothing.
  entry->second.push_back({running, nullptr});
  const ControlFlow &control =
      *controls.at(body.getParentOfType<FunctionOpInterface>());
  SmallVector<TaskAtExit, 0> left;
  std::set<std::pair<Operation *, RunningTask>> seen;
  SmallVector<std::pair<Operation *, RunningTask>> work = {
      {&body.front().front(), running}};
  while (!work.empty()) {
    auto [op, before] = work.pop_back_val();
    if (!seen.insert({op, before}).second)
      continue;
    RunningTasks tasks = afterOp(op, before);
    bool jumps = isTerminator(op) || ControlFlow::isOrdered(op);
    for (RunningTask &after : tasks) {
      if (!jumps) {
        work.emplace_back(op->getNextNode(), std::move(after));
      } else if (op->getParentRegion() == &body && isTerminator(op) &&
                 !op->getNumSuccessors()) {
        left.push_back({std::move(after), op});
      } else {
        for (const ControlEdge &edge : control.edgesFrom(op)) {
          RunningTasks moved = {after};
          followEdge(moved, edge);
          work.emplace_back(edge.to.op, std::move(moved.front()));
        }
      }
    }
  }
  return entry->second = std::move(left);
}

static bool isUsedWithin(Operation *task, const RunningTask &running) {
  return task->getRegion(0)
      .walk([&](Operation *op) {
        return WalkResult(failure(mentions(op, running)));
      })
      .wasInterrupted();
}

RunningTasks TaskModel::afterOp(Operation *op, RunningTask running) const {
  if (running.chainEnd || ControlFlow::isOrdered(op) || isTerminator(op)) {
    running.chainEnd = running.chainEnd == op ? nullptr : running.chainEnd;
    return {running};
  }
  if (waitsFor(op, running))
    return {};
  RunningTask before = running;
  llvm::erase_if(running.handles,
                 [&](Value handle) { return handle.getDefiningOp() == op; });
  bool isBefore = false;
  if (isNamed(op, {"async.add_to_group"})) {
    if (before.has(op->getOperand(0)))
      running.add(op->getOperand(1));
  } else if (isNamed(op, {"async.execute"})) {
    isBefore =
        mentions(op, before) ||
        (isUsedWithin(op, before) && through(op->getRegion(0), before).empty());
  } else if (isOf(op, "gpu") ||
             isNamed(op, {"nvgpu.device_async_create_group"})) {
    isBefore = mentions(op, before);
  } else if (FunctionOpInterface callee = calleeOf(op);
             controls.contains(callee)) {
    auto call = cast<CallOpInterface>(op);
    RunningTask given = before;
    given.handles.clear();
    for (auto [operand, argument] :
         llvm::zip(call.getArgOperands(), callee.getArguments()))
      if (before.has(operand))
        given.add(argument);
    ArrayRef<TaskAtExit> ends = through(callee.getFunctionBody(), given);
    if (!taskOf(op)) {
      RunningTasks outcomes(ends.size(), running);
      for (auto [outcome, end] : llvm::zip(outcomes, ends))
        if (end.exit)
          outcome.add(handlesAfter(call, end));
      return outcomes;
    }
    isBefore = ends.empty();
  }
  if (isBefore)
    running.add(handlesAmong(op->getResults()));
  return {running};
}

void TaskModel::step(Operation *op, RunningTasks &tasks,
                     ArrayRef<RunningTask> starting) const {
  for (RunningTask &running : std::exchange(tasks, {})) {
    if (running.pausedIn)
      tasks.push_back(std::move(running));
    else
      llvm::append_range(tasks, afterOp(op, std::move(running)));
  }
  for (const RunningTask &running : starting)
    tasks.push_back(skipChain(running));
  if (op->getNumRegions() && !tasks.empty() && taskOf(op))
    for (RunningTask &running : tasks)
      running.pausedIn = running.pausedIn ? running.pausedIn : op;
  normalize(tasks);
}
