#include "Schedule/Batch/Batch.h"

#include "Builders/StockOps.h"
#include "Schedule/Batch/Runs.h"
#include "Schedule/Graph/Costs.h"
#include "Schedule/Lower/Erase.h"
#include "Schedule/Raise/Describe.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

#include <numeric>

using namespace mlir;
using namespace berth;
using namespace berth::batch;

/// What stays whole must be less than this part of the peak.
constexpr double mostKept = 0.75;

static bool isCopyOrCast(const schedule::Node &node) {
  return node.isElementwise() && node.reads.size() == 1 &&
         node.outputs.size() == 1 && node.cost <= 1;
}

namespace {
class Splitter {
public:
  Splitter(Run &run, const Policy &policy)
      : run(run), policy(policy), layout(DataLayout::closest(run.ops.front())),
        builder(run.ops.back()->getLoc(), run.ops.back()->getContext()) {
    moved.insert_range(run.ops);
    // A copy of a weight goes along, so that its readers can absorb it.
    for (Operation *op : llvm::reverse(run.others)) {
      std::optional<schedule::Description> found =
          schedule::describe(op, layout);
      Value target = targetsOf(op).front();
      if (!found || !isCopyOrCast(found->node) || rootOf(target) != target ||
          !op->isBeforeInBlock(run.ops.back()))
        continue;
      moved.insert(op);
      if (isUsedElsewhere(target))
        moved.erase(op);
      else
        local.insert(target);
    }
    for (Operation *op : run.ops)
      for (Value target : targetsOf(op))
        if (local.insert(rootOf(target)) && isUsedElsewhere(rootOf(target)))
          kept.insert(rootOf(target));
    llvm::copy_if(run.others, std::back_inserter(ops),
                  [&](Operation *op) { return moved.contains(op); });
    llvm::append_range(ops, run.ops);
  }

  bool savesMemory() {
    llvm::MapVector<Value, std::pair<size_t, size_t>> lives;
    for (auto [position, op] : llvm::enumerate(run.ops))
      for (Value memref : memRefsOf(op))
        if (Value root = rootOf(memref);
            root.getDefiningOp<memref::AllocOp>() &&
            (local.contains(root) || run.rows.of(root)))
          lives.try_emplace(root, local.contains(root) ? position : 0, 0)
              .first->second.second =
              kept.contains(root) ? run.ops.size() - 1 : position;
    std::vector<double> loads(run.ops.size() + 1);
    double whole = 0;
    for (auto [root, life] : lives) {
      double bytes = double(schedule::product(run.rows.itemShapeOf(root))) *
                     double(layout.getTypeSize(getElementTypeOrSelf(root)));
      loads[life.first] += bytes;
      loads[life.second + 1] -= bytes;
      whole += kept.contains(root) || !local.contains(root) ? bytes : 0;
    }
    std::partial_sum(loads.begin(), loads.end(), loads.begin());
    return whole < mostKept * *llvm::max_element(loads);
  }

  /// Writes the loop. What is then dead is the run's ops, or the loop itself if
  /// it adds too much time.
  bool write(double slack, double &spent, SmallVectorImpl<Operation *> &dead) {
    builder.setInsertionPointAfter(run.ops.back());
    Value zero = constant(0), one = constant(1);
    auto loop =
        scf::ForOp::create(builder, zero, run.rows.write(builder, 1), one);
    builder.setInsertionPointToStart(loop.getBody());
    index = loop.getInductionVar();
    double time = 0, added = 0;
    for (Operation *op : ops) {
      builder.setLoc(op->getLoc());
      added += schedule::timeOfCopies(1, 0);
      for (Value memref : memRefsOf(op))
        if (Value item = itemOf(memref); isStatic(memref))
          added += schedule::timeOfCopies(
              0, double(cast<ShapedType>(item.getType()).getNumElements()) / 2);
      if (auto found = schedule::describe(builder.clone(*op, items), layout))
        time += schedule::timeOf(found->node);
    }
    for (Value buffer : kept)
      memref::CopyOp::create(builder, itemOf(buffer), sliceOf(buffer));
    if (added > slack * time) {
      dead.push_back(loop);
      return false;
    }
    spent += added;
    for (Value buffer : local)
      restateSizes(buffer);
    llvm::append_range(dead, ops);
    return true;
  }

private:
  /// Whether anything but the ops that move needs the elements of `memref`.
  bool isUsedElsewhere(Value memref) const {
    return llvm::any_of(memref.getUsers(), [&](Operation *user) {
      if (user->getNumResults() == 1 &&
          rootOf(user->getResult(0)) == rootOf(memref))
        return isStatic(user->getResult(0)) != isStatic(memref) ||
               isUsedElsewhere(user->getResult(0));
      auto dim = dyn_cast<memref::DimOp>(user);
      return !moved.contains(user) && !isa<memref::DeallocOp>(user) &&
             !(dim && run.rows.of(dim));
    });
  }

  Value constant(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }

  Value times(Value value, int64_t factor) {
    return factor == 1
               ? value
               : arith::MulIOp::create(builder, value, constant(factor));
  }

  /// So that nothing needs a buffer for its size alone.
  void restateSizes(Value memref) {
    for (Operation *user : llvm::to_vector(memref.getUsers())) {
      if (user->getNumResults() != 1)
        continue;
      Value result = user->getResult(0);
      if (rootOf(result) == rootOf(memref)) {
        restateSizes(result);
      } else if (std::optional<int64_t> rows = run.rows.of(result);
                 rows && isa<memref::DimOp>(user)) {
        builder.setInsertionPoint(user);
        result.replaceAllUsesWith(run.rows.write(builder, *rows));
        ops.push_back(user);
      }
    }
  }

  /// The present item of a memref that stays whole.
  Value sliceOf(Value memref) {
    SmallVector<int64_t> shape = run.rows.itemShapeOf(memref);
    unsigned dimension = *batchDimensionOf(memref.getType());
    SmallVector<OpFoldResult> offsets(shape.size(), builder.getIndexAttr(0));
    offsets[dimension] = times(index, shape[dimension]);
    return memref::SubViewOp::create(
        builder, memref, offsets,
        getAsIndexOpFoldResult(builder.getContext(), shape),
        SmallVector<OpFoldResult>(shape.size(), builder.getIndexAttr(1)));
  }

  Value makeItem(Value memref) {

    if (!local.contains(rootOf(memref)))
      return isStatic(memref) ? memref : sliceOf(memref);
    Operation *op = memref.getDefiningOp();
    Value source =
        memref == rootOf(memref) ? Value() : itemOf(op->getOperand(0));
    if (isStatic(memref))
      return builder.clone(*op, items)->getResult(0);
    SmallVector<int64_t> shape = run.rows.itemShapeOf(memref);
    if (!source)
      return writeAlloc(builder, op->getLoc(), policy,
                        MemRefType::get(shape, getElementTypeOrSelf(memref)));
    if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op))
      return memref::CollapseShapeOp::create(
          builder, source, collapse.getReassociationIndices());
    if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
      return memref::ExpandShapeOp::create(builder, ArrayRef(shape), source,
                                           expand.getReassociationIndices());
    auto slice = dyn_cast<memref::SubViewOp>(op);
    if (!slice)
      return source;
    SmallVector<int64_t> sizes(slice.getStaticSizes());
    llvm::replace(sizes, ShapedType::kDynamic, *run.rows.of(memref));
    ArrayRef<int64_t> offsets = slice.getStaticOffsets();
    ArrayRef<int64_t> strides = slice.getStaticStrides();
    return memref::SubViewOp::create(
        builder,
        memref::SubViewOp::inferRankReducedResultType(
            shape, cast<MemRefType>(source.getType()), offsets, sizes, strides),
        source, offsets, sizes, strides);
  }

  Value itemOf(Value memref) {
    if (!items.contains(memref))
      items.map(memref, makeItem(memref));
    return items.lookup(memref);
  }

  Run &run;
  const Policy &policy;
  DataLayout layout;
  ImplicitLocOpBuilder builder;
  /// What goes into the loop.
  SmallVector<Operation *> ops;
  DenseSet<Operation *> moved;
  /// The buffers that each item has its own of, and those among them that are
  /// then copied out.
  SetVector<Value> local, kept;
  Value index;
  IRMapping items;
};
} // namespace

bool berth::splitBatches(FunctionOpInterface function, const Policy &policy,
                         double slack, double &spent) {
  SetVector<Block *> blocks;
  function.walk([&](memref::AllocOp alloc) {
    if (batchDimensionOf(alloc.getType()) &&
        !alloc->getParentOfType<linalg::LinalgOp>())
      blocks.insert(alloc->getBlock());
  });
  bool changed = false;
  SmallVector<Operation *> dead;
  for (Block *block : blocks)
    for (Operation *next = &block->front();
         std::optional<Run> run = findRun(next);)
      if (Splitter splitter(*run, policy); splitter.savesMemory())
        changed |= splitter.write(slack, spent, dead);
  schedule::eraseWithOperands(dead);
  return changed;
}
