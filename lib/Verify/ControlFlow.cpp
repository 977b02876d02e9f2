#include "Verify/ControlFlow.h"

#include "Verify/UseModel.h"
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

ControlFlow::ControlFlow(FunctionOpInterface function) : root(function) {
  PointIndex next = 0;
  number(function.getFunctionBody(), next);
}

static bool reachesExit(Block &entry) {
  return llvm::any_of(llvm::depth_first(&entry),
                      [](Block *block) { return block->hasNoSuccessors(); });
}

void ControlFlow::number(Region &region, PointIndex &next) {
  for (Block &block : region) {
    for (Operation &op : block) {
      PointIndex before = next;
      next += 2;
      for (Region &nested : op.getRegions())
        number(nested, next);
      indices[&op] = {before, next - 1};
      if (op.getNumSuccessors() && block.isEntryBlock() &&
          op.getParentOp() != root && !reachesExit(block))
        allDeadEnds.push_back(&op);
    }
    ends[&block] = next++;
  }
}

PointIndex ControlFlow::indexOf(BlockPoint point) const {
  return point.op ? indices.at(point.op).first : ends.at(point.block);
}

bool ControlFlow::isOrdered(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  return isa<RegionBranchOpInterface>(op) &&
         !op->hasTrait<OpTrait::HasParallelRegion>() && dialect != "async" &&
         dialect != "gpu" && dialect != "acc";
}

Operation *ControlFlow::unorderedParent(Operation *op) const {
  Operation *outermost = nullptr;
  while ((op = op->getParentOp()) != root)
    if (!isOrdered(op))
      outermost = op;
  return outermost;
}

static ControlEdge edgeTo(Operation *parent, Region *region) {
  bool enters = region && !region->empty();
  ControlEdge edge;
  edge.to = enters ? BlockPoint::startOf(&region->front())
                   : BlockPoint::after(parent);
  edge.defined = enters ? ValueRange(region->getArguments())
                        : ValueRange(parent->getResults());
  edge.owner = parent;
  return edge;
}

static SmallVector<ControlEdge, 2> orderedEdges(Operation *parent,
                                                RegionBranchPoint from) {
  auto branch = cast<RegionBranchOpInterface>(parent);
  SmallVector<RegionSuccessor> successors;
  branch.getSuccessorRegions(from, successors);
  SmallVector<ControlEdge, 2> edges;
  for (const RegionSuccessor &successor : successors) {
    ControlEdge &edge =
        edges.emplace_back(edgeTo(parent, successor.getSuccessor()));
    for (auto [operand, input] :
         llvm::zip(branch.getSuccessorOperands(from, successor),
                   successor.getSuccessorInputs()))
      edge.passed.emplace_back(operand, input);
    if (auto ifOp = dyn_cast<scf::IfOp>(parent); ifOp && from.isParent()) {
      edge.condition = ifOp.getCondition();
      edge.when = successor.getSuccessor() == &ifOp.getThenRegion();
    }
  }
  return edges;
}

static SmallVector<ControlEdge, 2> unorderedEdges(Operation *parent) {
  SmallVector<ControlEdge, 2> edges = {edgeTo(parent, nullptr)};
  for (Region &region : parent->getRegions())
    if (!region.empty())
      edges.push_back(edgeTo(parent, &region));
  return edges;
}

static bool runsOnce(Operation *op) {
  return isExecute(op) || op->getName().getStringRef() == "omp.task";
}

/// Returns the edge into or out of a task that runs once. For an
/// `async.execute`, the last operands of `from` go to the last values that it
/// defines.
static ControlEdge taskEdge(Operation *from, Operation *task, Region *region) {
  ControlEdge edge = edgeTo(task, region);
  if (!isExecute(task))
    return edge;
  size_t count = std::min<size_t>(from->getNumOperands(), edge.defined.size());
  for (auto [operand, input] : llvm::zip(from->getOperands().take_back(count),
                                         edge.defined.take_back(count)))
    edge.passed.emplace_back(operand, input);
  return edge;
}

SmallVector<ControlEdge, 2> ControlFlow::edgesFromEnd(Block *block) const {
  Operation *parent = block->getParentOp();
  return parent == root ? SmallVector<ControlEdge, 2>()
                        : unorderedEdges(parent);
}

SmallVector<ControlEdge, 2> ControlFlow::edgesFrom(Operation *op) const {
  if (runsOnce(op))
    return {taskEdge(op, op, &op->getRegion(0))};
  if (isTerminator(op) && !op->getNumSuccessors() &&
      runsOnce(op->getParentOp()))
    return {taskEdge(op, op->getParentOp(), nullptr)};
  if (!isTerminator(op) && isOrdered(op))
    return orderedEdges(op, RegionBranchPoint::parent());
  if (!isTerminator(op)) {
    SmallVector<ControlEdge, 2> edges = unorderedEdges(op);
    edges.front().skips = true;
    return edges;
  }
  if (!op->getNumSuccessors()) {
    auto exit = dyn_cast<RegionBranchTerminatorOpInterface>(op);
    return exit && isOrdered(op->getParentOp())
               ? orderedEdges(op->getParentOp(), exit)
               : edgesFromEnd(op->getBlock());
  }

  SmallVector<ControlEdge, 2> edges;
  for (auto [index, block] : llvm::enumerate(op->getSuccessors())) {
    ControlEdge &edge = edges.emplace_back();
    edge.to = BlockPoint::startOf(block);
    edge.defined = block->getArguments();
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      for (BlockArgument argument : block->getArguments())
        if (Value operand =
                branch.getSuccessorOperands(index)[argument.getArgNumber()])
          edge.passed.emplace_back(operand, argument);
    if (auto branch = dyn_cast<cf::CondBranchOp>(op)) {
      edge.condition = branch.getCondition();
      edge.when = index == 0;
    }
  }
  return edges;
}

const ControlFlow::LastLivePoints &
ControlFlow::lastLivePoints(Value value) const {
  auto [entry, isNew] = liveness.try_emplace(value);
  LastLivePoints &last = entry->second;
  if (!isNew)
    return last;

  SmallVector<Block *> work;
  auto extend = [&](Block *block, PointIndex index) {
    auto [slot, isFirst] = last.try_emplace(block, index);
    slot->second = std::max(slot->second, index);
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

bool ControlFlow::isLive(Value value, BlockPoint point) const {
  Block *block =
      value.getParentRegion()->findAncestorBlockInRegion(*point.block);
  if (!block)
    return false;
  PointIndex now = indexOf(point);
  if (Operation *op = value.getDefiningOp();
      op && op->getBlock() == block && now <= endOf(op))
    return false;
  const LastLivePoints &last = lastLivePoints(value);
  auto found = last.find(block);
  return found != last.end() && now <= found->second;
}
