#include "Analysis/FlowGraph.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace berth;

bool berth::endsBlock(Operation *op) {
  return op->getBlock() && !op->getNextNode() &&
         op->mightHaveTrait<OpTrait::IsTerminator>();
}

bool berth::isRepetitive(Region &region) {
  Operation *op = region.getParentOp();
  return isa<LoopLikeOpInterface>(op) ||
         cast<RegionBranchOpInterface>(op).isRepetitiveRegion(
             region.getRegionNumber());
}

static SmallVector<Edge, 0> regionEdges(RegionBranchOpInterface parent,
                                        RegionBranchPoint from) {
  Operation *terminator = from.getTerminatorPredecessorOrNull();
  Operation *op = terminator ? terminator : parent.getOperation();
  SmallVector<RegionSuccessor> successors;
  parent.getSuccessorRegions(from, successors);

  SmallVector<Edge, 0> edges;
  for (const RegionSuccessor &successor : successors) {
    Edge &edge = edges.emplace_back();
    if (!successor.isParent() && !successor.getSuccessor()->empty())
      edge.block = &successor.getSuccessor()->front();
    OperandRange operands = parent.getSuccessorOperands(from, successor);
    if (operands.empty())
      continue;
    auto uses = op->getOpOperands().slice(operands.getBeginOperandIndex(),
                                          operands.size());
    for (auto [use, input] : llvm::zip(uses, successor.getSuccessorInputs()))
      edge.forwarded.emplace_back(&use, input);
  }
  return edges;
}

static SmallVector<Edge, 0> branchEdges(Operation *op) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  SmallVector<Edge, 0> edges;
  for (auto [index, block] : llvm::enumerate(op->getSuccessors())) {
    Edge &edge = edges.emplace_back();
    edge.block = block;
    if (!branch)
      continue;
    SuccessorOperands operands = branch.getSuccessorOperands(index);
    for (BlockArgument argument : block->getArguments()) {
      unsigned number = argument.getArgNumber();
      if (!operands.isOperandProduced(number))
        edge.forwarded.emplace_back(
            &op->getOpOperand(operands.getOperandIndex(number)), argument);
    }
  }
  return edges;
}

/// Whether all `edges` forward the same operands. Nothing can be inserted on an
/// edge between regions, so a buffer that one drops and another passes on could
/// not be freed.
static bool forwardAlike(ArrayRef<Edge> edges) {
  return llvm::all_of(edges, [&](const Edge &edge) {
    return llvm::equal(llvm::make_first_range(edge.forwarded),
                       llvm::make_first_range(edges.front().forwarded));
  });
}

bool berth::runsSequentially(Operation *op) {
  if (!op->getNumRegions())
    return false;
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  // These dialects run regions concurrently without saying so by a trait.
  if (!branch || op->hasTrait<OpTrait::HasParallelRegion>() ||
      llvm::is_contained({"acc", "async", "gpu"},
                         op->getName().getDialectNamespace()))
    return false;
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      if (block.empty())
        return false;
      if (block.back().getNumSuccessors())
        continue;
      auto exit = dyn_cast<RegionBranchTerminatorOpInterface>(block.back());
      if (!exit || !forwardAlike(regionEdges(branch, exit)))
        return false;
    }
  }
  return forwardAlike(regionEdges(branch, RegionBranchPoint::parent()));
}

static SmallVector<Edge, 0> edgesOf(Operation *op, bool isSequential,
                                    bool endsSequential) {
  if (isSequential)
    return regionEdges(cast<RegionBranchOpInterface>(op),
                       RegionBranchPoint::parent());
  if (op->getNumSuccessors())
    return branchEdges(op);
  if (endsSequential)
    return regionEdges(cast<RegionBranchOpInterface>(op->getParentOp()),
                       cast<RegionBranchTerminatorOpInterface>(op));
  return {};
}

SmallVector<Edge, 0> berth::findEdges(Operation *op) {
  return edgesOf(op, runsSequentially(op),
                 !op->getNextNode() && runsSequentially(op->getParentOp()));
}

SmallVector<Edge, 0> berth::findEdgesWithin(Operation *op) {
  bool isSequential = runsSequentially(op);
  SmallVector<Edge, 0> edges;
  if (isSequential)
    edges = edgesOf(op, isSequential, /*endsSequential=*/false);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.empty())
        edges.append(
            edgesOf(&block.back(), /*isSequential=*/false, isSequential));
  return edges;
}

FlowGraph::FlowGraph(FunctionOpInterface function) : root(function) {
  number(function.getFunctionBody(), /*inSequential=*/false, nullptr);
  connectFlowBlocks();
}

void FlowGraph::startFlowBlock() {
  if (!allFlowBlocks.empty())
    allFlowBlocks.back().points.last = next - 1;
  allFlowBlocks.emplace_back().points.first = next;
}

void FlowGraph::number(Region &region, bool inSequential,
                       Operation *unorderedParent) {
  if (!region.empty() && !region.hasOneBlock())
    for (auto scc = llvm::scc_begin(&region.front()); !scc.isAtEnd(); ++scc)
      if (scc.hasCycle())
        inCycles.insert_range(*scc);
  for (Block &block : region) {
    if (!unorderedParent)
      startFlowBlock();
    Point entry = next++;
    for (Operation &op : block) {
      order.push_back(&op);
      OpInfo info;
      info.points.first = next++;
      info.unorderedParent = unorderedParent;
      info.sequential = runsSequentially(&op);
      info.edges =
          edgesOf(&op, info.sequential, inSequential && &op == &block.back());

      for (Region &nested : op.getRegions())
        number(nested, info.sequential,
               unorderedParent || info.sequential ? unorderedParent : &op);
      if (info.sequential && !unorderedParent)
        startFlowBlock();
      info.points.last = op.getNumRegions() ? next++ : info.points.first;
      infos.try_emplace(&op, std::move(info));
    }
    blocks[&block] = {entry, next - 1};
  }
}

void FlowGraph::connectFlowBlocks() {
  allFlowBlocks.back().points.last = next - 1;
  for (Operation *op : order) {
    if (unorderedParentOf(op))
      continue;
    Operation *left = isSequential(op) ? op : op->getParentOp();
    auto connect = [&](Block *block) {
      unsigned from = flowBlockAt(pointsOf(op).first);
      unsigned to =
          flowBlockAt(block ? pointsOf(block).first : pointsOf(left).last);
      allFlowBlocks[from].successors.push_back(to);
      allFlowBlocks[to].predecessors.push_back(from);
    };
    for (const Edge &edge : edgesFrom(op))
      connect(edge.block);
    // A loop that says it never runs is taken to run, so that what lives
    // across it also lives in its body.
    if (isSequential(op) &&
        llvm::none_of(edgesFrom(op), std::mem_fn(&Edge::block)))
      for (Region &region : op->getRegions())
        if (!region.empty())
          connect(&region.front());
  }
}

unsigned FlowGraph::flowBlockAt(Point point) const {
  auto isBefore = [&](const FlowBlock &s) { return s.points.last < point; };
  return llvm::partition_point(allFlowBlocks, isBefore) - allFlowBlocks.begin();
}

Point FlowGraph::definitionOf(Value value) const {
  if (Operation *op = value.getDefiningOp())
    return pointsOf(op).last;
  return pointsOf(value.getParentBlock()).first;
}

PointRange FlowGraph::stepOf(Operation *op) const {
  Operation *unordered = unorderedParentOf(op);
  return pointsOf(unordered ? unordered : op);
}

bool FlowGraph::isReturn(Operation *op) const {
  return op->getParentOp() == root && op->hasTrait<OpTrait::ReturnLike>();
}

bool FlowGraph::precedes(Value a, Value b) const {
  Block *from = a.getParentBlock();
  Block *to =
      a.getParentRegion()->findAncestorBlockInRegion(*b.getParentBlock());
  if (!to)
    return false;
  if (from == to)
    return definitionOf(a) < definitionOf(b);
  return dominance.properlyDominates(from, to);
}

SmallVector<Block *> FlowGraph::dominatedBy(Block *block) const {
  SmallVector<Block *> dominated;
  if (!block->getParent()->hasOneBlock())
    dominance.getDomTree(block->getParent()).getDescendants(block, dominated);
  if (dominated.empty())
    dominated.push_back(block);
  return dominated;
}

bool FlowGraph::mayRepeat(Operation *op, Region *scope) const {
  for (; !inCycles.contains(op->getBlock()); op = op->getParentOp()) {
    if (op->getParentRegion() == scope)
      return false;
    Operation *parent = op->getParentOp();
    if (!isSequential(parent) || isRepetitive(*op->getParentRegion()))
      return true;
  }
  return true;
}

Operation *FlowGraph::lastDominatorOf(Block *block) const {
  if (!block->isEntryBlock())
    return &dominance.getDomTree(block->getParent())
                .getNode(block)
                ->getIDom()
                ->getBlock()
                ->back();
  return block->getParentOp() == root ? nullptr : block->getParentOp();
}

Operation *FlowGraph::commonDominatorOf(ArrayRef<Operation *> ops) const {
  Block *block = ops.front()->getBlock();
  for (Operation *op : ops)
    block = dominance.findNearestCommonDominator(block, op->getBlock());
  Operation *first = &block->back();
  for (Operation *op : ops)
    if (Operation *inBlock = block->findAncestorOpInBlock(*op);
        inBlock && pointsOf(inBlock).first < pointsOf(first).first)
      first = inBlock;
  return first;
}

bool FlowGraph::isReachable(Operation *op) const {
  for (; op != root; op = op->getParentOp())
    if (!dominance.isReachableFromEntry(op->getBlock()))
      return false;
  return true;
}

Operation *FlowGraph::nearestUnorderedParentOf(Operation *op) const {
  while ((op = op->getParentOp()) != root)
    if (!isSequential(op))
      return op;
  return nullptr;
}
