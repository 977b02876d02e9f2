#include "Schedule/Raise/FusionRegions.h"

#include "Analysis/Access.h"
#include "Analysis/Labels.h"
#include "Schedule/Graph/PrintGraph.h"
#include "Schedule/Raise/RegionBuilder.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-raise"

using namespace mlir;
using namespace berth;
using namespace berth::schedule;

/// Returns whether the ops before `op` may as well run after it.
static bool isTransparent(Operation *op) {
  return isa<memref::AllocOp, memref::AllocaOp, cf::AssertOp>(op) ||
         (!op->getNumRegions() && !endsBlock(op) && isMemoryEffectFree(op));
}

namespace {
/// Splits a function's ops into regions, in the order of the text.
class RegionFinder {
public:
  RegionFinder(const FunctionModel &model, const BufferAliasAnalysis &aliases,
               const Policy &policy)
      : model(model), aliases(aliases), memory(model, policy),
        target(targetOf(model.function)), isCovered(memory.liveBytes.size()) {
    builder.emplace(model, aliases, memory, target);
  }

  FunctionRegions run() {
    for (Operation *op : memory.flow.ops())
      visit(op);
    endRegion({});
    for (auto [point, bytes] : llvm::enumerate(memory.liveBytes))
      if (!isCovered.test(point))
        found.loadOutsideRegions = std::max(found.loadOutsideRegions, bytes);
    return std::move(found);
  }

private:
  /// Returns why `op` cannot be in a region, whatever op it is.
  RefusalText checkSurroundings(Operation *op) const {
    if (memory.isHuge)
      return "the function's buffers are too large to plan";
    if (memory.pointsTo.usesSharedMemory())
      return "the function shares memory with other threads";
    if (memory.flow.unorderedParentOf(op))
      return "it is in an unordered region";
    return {};
  }

  void visit(Operation *op) {
    RefusalText refusal = checkSurroundings(op);
    if (!refusal.empty()) {
      if (isa<linalg::LinalgOp, memref::CopyOp>(op))
        leaveOut({op, refusal});
      return;
    }
    if (std::optional<RaisedOp> raised = raiseOp(op, memory.layout, &refusal))
      return addToRegion(std::move(*raised));
    if (isa<memref::DeallocOp>(op))
      return builder->addFree(op);
    if (isTransparent(op))
      return;
    if (endsBlock(op))
      return endRegion({op, "it ends the block"});
    endRegion({op, refusal});
    leaveOut({op, refusal});
  }

  void addToRegion(RaisedOp raised) {
    Operation *op = raised.node.sourceOp;
    RefusalText refusal = builder->check(raised);
    if (!refusal.empty()) {
      endRegion({op, refusal});
      refusal = builder->check(raised);
    }
    if (refusal.empty())
      builder->add(std::move(raised));
    else
      leaveOut({op, refusal});
  }

  void leaveOut(RegionBarrier barrier) {
    LDBG() << labelOf(barrier.op) << " is not raised: " << barrier.reason;
    found.unraisedOps.push_back(barrier);
  }

  void endRegion(RegionBarrier barrier) {
    if (!builder->empty()) {
      Interval points = builder->points();
      isCovered.set(points.begin, points.end);
      found.regions.push_back(builder->finish(barrier));
      LDBG_OS([&](raw_ostream &os) { found.regions.back().print(os); });
    }
    builder.emplace(model, aliases, memory, target);
  }

  const FunctionModel &model;
  const BufferAliasAnalysis &aliases;
  FunctionMemory memory;
  Target target;
  /// The program points that lie in a region.
  BitVector isCovered;
  std::optional<RegionBuilder> builder;
  FunctionRegions found;
};
} // namespace

FunctionRegions schedule::findFusionRegions(const FunctionModel &model,
                                            const BufferAliasAnalysis &aliases,
                                            const Policy &policy) {
  return RegionFinder(model, aliases, policy).run();
}

bool schedule::isOneFusionRegion(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  DataLayout layout = DataLayout::closest(function);
  return function.getFunctionBody().hasOneBlock() &&
         llvm::all_of(
             function.front().without_terminator(), [&](Operation &op) {
               return isTransparent(&op) || isa<memref::DeallocOp>(op) ||
                      raiseOp(&op, layout);
             });
}

void FusionRegion::print(raw_ostream &os) const {
  os << "fusion region from " << labelOf(ops.front()) << "\n";
  if (barrier.op)
    os << "  ends at " << labelOf(barrier.op) << ": " << barrier.reason << "\n";
  printGraph(graph, os, /*indent=*/2);
}

#undef DEBUG_TYPE
