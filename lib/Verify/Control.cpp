#include "Verify/Control.h"

#include "Verify/Uses.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace berth::verify;

bool berth::verify::isTerminator(Operation *op) {
  return op == &op->getBlock()->back() &&
         op->mightHaveTrait<OpTrait::IsTerminator>();
}

bool berth::verify::isExecute(Operation *op) {
  return op->getName().getStringRef() == "async.execute";
}

Control::Control(FunctionOpInterface function) : root(function) {
  Tick next = 0;
  number(function.getFunctionBody(), next);
}

static bool reachesExit(Block &entry) {
  return llvm::any_of(llvm::depth_first(&entry),
                      [](Block *block) { return block->hasNoSuccessors(); });
}

void Control::number(Region &region, Tick &next) {
  for (Block &block : region) {
    for (Operation &op : block) {
      Tick before = next;
      next += 2;
      for (Region &nested : op.getRegions())
        number(nested, next);
      ticks[&op] = {before, next - 1};
      if (op.getNumSuccessors() && block.isEntryBlock() &&
          op.getParentOp() != root && !reachesExit(block))
        allDeadEnds.push_back(&op);
    }
    ends[&block] = next++;
  }
}

Tick Control::at(Position position) const {
  return position.op ? ticks.at(position.op).first : ends.at(position.block);
}

bool Control::isOrdered(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  return isa<RegionBranchOpInterface>(op) &&
         !op->hasTrait<OpTrait::HasParallelRegion>() && dialect != "async" &&
         dialect != "gpu" && dialect != "acc";
}

Operation *Control::unorderedParent(Operation *op) const {
  Operation *outermost = nullptr;
  while ((op = op->getParentOp()) != root)
    if (!isOrdered(op))
      outermost = op;
  return outermost;
}

static Jump jumpTo(Operation *parent, Region *region) {
  bool enters = region && !region->empty();
  Jump jump;
  jump.to =
      enters ? Position::startOf(&region->front()) : Position::after(parent);
  jump.defined = enters ? ValueRange(region->getArguments())
                        : ValueRange(parent->getResults());
  jump.owner = parent;
  return jump;
}

static SmallVector<Jump, 2> orderedJumps(Operation *parent,
                                         RegionBranchPoint from) {
  auto branch = cast<RegionBranchOpInterface>(parent);
  SmallVector<RegionSuccessor> successors;
  branch.getSuccessorRegions(from, successors);
  SmallVector<Jump, 2> jumps;
  for (const RegionSuccessor &successor : successors) {
    Jump &jump = jumps.emplace_back(jumpTo(parent, successor.getSuccessor()));
    for (auto [operand, input] :
         llvm::zip(branch.getSuccessorOperands(from, successor),
                   successor.getSuccessorInputs()))
      jump.passed.emplace_back(operand, input);
    if (auto ifOp = dyn_cast<scf::IfOp>(parent); ifOp && from.isParent()) {
      jump.condition = ifOp.getCondition();
      jump.when = successor.getSuccessor() == &ifOp.getThenRegion();
    }
  }
  return jumps;
}

static SmallVector<Jump, 2> anyJumps(Operation *parent) {
  SmallVector<Jump, 2> jumps = {jumpTo(parent, nullptr)};
  for (Region &region : parent->getRegions())
    if (!region.empty())
      jumps.push_back(jumpTo(parent, &region));
  return jumps;
}

static bool runsOnce(Operation *op) {
  return isExecute(op) || op->getName().getStringRef() == "omp.task";
}

/// A jump into or out of a task that runs once. For an `async.execute`, the
/// last operands of `from` go to the last values that it defines.
static Jump taskJump(Operation *from, Operation *task, Region *region) {
  Jump jump = jumpTo(task, region);
  if (!isExecute(task))
    return jump;
  size_t count = std::min<size_t>(from->getNumOperands(), jump.defined.size());
  for (auto [operand, input] : llvm::zip(from->getOperands().take_back(count),
                                         jump.defined.take_back(count)))
    jump.passed.emplace_back(operand, input);
  return jump;
}

SmallVector<Jump, 2> Control::jumpsFromEnd(Block *block) const {
  Operation *parent = block->getParentOp();
  return parent == root ? SmallVector<Jump, 2>() : anyJumps(parent);
}

SmallVector<Jump, 2> Control::jumpsFrom(Operation *op) const {
  if (runsOnce(op))
    return {taskJump(op, op, &op->getRegion(0))};
  if (isTerminator(op) && !op->getNumSuccessors() &&
      runsOnce(op->getParentOp()))
    return {taskJump(op, op->getParentOp(), nullptr)};
  if (!isTerminator(op) && isOrdered(op))
    return orderedJumps(op, RegionBranchPoint::parent());
  if (!isTerminator(op)) {
    SmallVector<Jump, 2> jumps = anyJumps(op);
    jumps.front().skips = true;
    return jumps;
  }
  if (!op->getNumSuccessors()) {
    auto exit = dyn_cast<RegionBranchTerminatorOpInterface>(op);
    return exit && isOrdered(op->getParentOp())
               ? orderedJumps(op->getParentOp(), exit)
               : jumpsFromEnd(op->getBlock());
  }

  SmallVector<Jump, 2> jumps;
  for (auto [index, block] : llvm::enumerate(op->getSuccessors())) {
    Jump &jump = jumps.emplace_back();
    jump.to = Position::startOf(block);
    jump.defined = block->getArguments();
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      for (BlockArgument argument : block->getArguments())
        if (Value operand =
                branch.getSuccessorOperands(index)[argument.getArgNumber()])
          jump.passed.emplace_back(operand, argument);
    if (auto branch = dyn_cast<cf::CondBranchOp>(op)) {
      jump.condition = branch.getCondition();
      jump.when = index == 0;
    }
  }
  return jumps;
}

const Control::LastTicks &Control::lastTicks(Value value) const {
  auto [entry, isNew] = liveness.try_emplace(value);
  LastTicks &last = entry->second;
  if (!isNew)
    return last;

  SmallVector<Block *> work;
  auto extend = [&](Block *block, Tick tick) {
    auto [slot, isFirst] = last.try_emplace(block, tick);
    slot->second = std::max(slot->second, tick);
    if (isFirst && block != value.getParentBlock())
      work.push_back(block);
  };
  SmallVector<Operation *> users(value.getUsers());
  if (isArena(value))
    for (Operation *view : value.getUsers())
      if (isa<memref::ViewOp>(view))
        llvm::append_range(users, view->getUsers());
  for (Operation *user : users)
    if (Operation *op = value.getParentRegion()->findAncestorOpInRegion(*user))
      extend(op->getBlock(), op == user ? during(op) : endOf(op));
  while (!work.empty())
    for (Block *before : work.pop_back_val()->getPredecessors())
      extend(before, ends.at(before));
  return last;
}

bool Control::isLive(Value value, Position position) const {
  Block *block =
      value.getParentRegion()->findAncestorBlockInRegion(*position.block);
  if (!block)
    return false;
  Tick now = at(position);
  if (Operation *op = value.getDefiningOp();
      op && op->getBlock() == block && now <= endOf(op))
    return false;
  const LastTicks &last = lastTicks(value);
  auto found = last.find(block);
  return found != last.end() && now <= found->second;
}
