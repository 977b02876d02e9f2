#include "Schedule/Batch/Batch.h"

#include "Analysis/Labels.h"
#include "Builders/AllocOps.h"
#include "Schedule/Batch/BatchRegions.h"
#include "Schedule/Graph/Time.h"
#include "Schedule/Lower/Erase.h"
#include "Schedule/Raise/RaiseOp.h"
#include "Support/Interval.h"
#include "Support/LiveBytes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-batch"

using namespace mlir;
using namespace berth;
using namespace berth::batch;

/// The buffers that stay whole must be less than this share of the max load.
constexpr double maxWholeShare = 0.75;

static bool isCopyOrCast(const schedule::GraphNode &node) {
  return node.isElementwise() && node.reads.size() == 1 &&
         node.outputs.size() == 1 && node.arithmetic.cycles <= 1;
}

namespace {
class BatchSplitter {
public:
  BatchSplitter(BatchRegion &region, const Policy &policy)
      : region(region), policy(policy),
        layout(DataLayout::closest(region.ops.front())),
        builder(region.ops.back()->getLoc(), region.ops.back()->getContext()) {
    moved.insert_range(region.ops);
    // A copy of a weight goes along, so that its readers can absorb it.
    for (Operation *op : llvm::reverse(region.staticOps)) {
      std::optional<schedule::RaisedOp> found = schedule::raiseOp(op, layout);
      Value output = outputsOf(op).front();
      if (!found || !isCopyOrCast(found->node) ||
          batchRootOf(output) != output ||
          !op->isBeforeInBlock(region.ops.back()))
        continue;
      moved.insert(op);
      if (isUsedElsewhere(output))
        moved.erase(op);
      else
        local.insert(output);
    }
    for (Operation *op : region.ops)
      for (Value output : outputsOf(op))
        if (local.insert(batchRootOf(output)) &&
            isUsedElsewhere(batchRootOf(output)))
          wholeBuffers.insert(batchRootOf(output));
    llvm::copy_if(region.staticOps, std::back_inserter(ops),
                  [&](Operation *op) { return moved.contains(op); });
    llvm::append_range(ops, region.ops);
  }

  /// Returns whether the buffers that stay whole are a small enough part of the
  /// max load. Both are measured for one item.
  bool savesMemory() {
    auto count = int64_t(region.ops.size());
    llvm::MapVector<Value, Interval> lifetimes;
    for (auto [position, op] : llvm::enumerate(region.ops)) {
      for (Value memref : memRefsOf(op)) {
        Value root = batchRootOf(memref);
        bool isLocal = local.contains(root);
        if (!root.getDefiningOp<memref::AllocOp>() ||
            (!isLocal && !region.rows.rowsOf(root)))
          continue;
        Interval first{isLocal ? int64_t(position) : 0, 0};
        lifetimes.try_emplace(root, first).first->second.end =
            wholeBuffers.contains(root) ? count : position + 1;
      }
    }
    LiveBytes live;
    int64_t whole = 0;
    for (auto [root, lifetime] : lifetimes) {
      int64_t bytes =
          estimateBytes(region.rows.itemShapeOf(root),
                        layout.getTypeSize(getElementTypeOrSelf(root)));
      live.add(lifetime.begin, lifetime.end, bytes);
      if (wholeBuffers.contains(root) || !local.contains(root))
        whole += bytes;
    }
    int64_t maxLoad = live.peak().load;
    LDBG() << "batch region from " << labelOf(region.ops.front()) << ": "
           << whole << " of " << maxLoad
           << " bytes for an item would stay whole";
    return double(whole) < maxWholeShare * double(maxLoad);
  }

  /// Writes the loop, and returns whether it is fast enough. Adds to `dead` the
  /// region's ops if it is, and otherwise the loop.
  bool write(double slowdown, double &addedCycles,
             SmallVectorImpl<Operation *> &dead) {
    builder.setInsertionPointAfter(region.ops.back());
    Value zero = constant(0), one = constant(1);
    auto loop = scf::ForOp::create(builder, zero,
                                   region.rows.writeSize(builder, 1), one);
    builder.setInsertionPointToStart(loop.getBody());
    index = loop.getInductionVar();
    double cycles = 0, overhead = 0;
    for (Operation *op : ops) {
      builder.setLoc(op->getLoc());
      overhead += overheadCycles(/*starts=*/1, /*elements=*/0);
      for (Value memref : memRefsOf(op))
        if (Value item = itemOf(memref); hasStaticShape(memref))
          overhead += overheadCycles(
              0, double(cast<ShapedType>(item.getType()).getNumElements()));
      if (auto found = schedule::raiseOp(builder.clone(*op, items), layout))
        cycles += schedule::nominalCycles(found->node);
    }
    for (Value buffer : wholeBuffers)
      memref::CopyOp::create(builder, itemOf(buffer), sliceOf(buffer));
    if (overhead > slowdown * cycles) {
      LDBG() << "not split: an item would add " << overhead << " cycles to "
             << cycles;
      dead.push_back(loop);
      return false;
    }
    addedCycles += overhead;
    for (Value buffer : local)
      replaceDimOps(buffer);
    llvm::append_range(dead, ops);
    return true;
  }

private:
  /// Returns whether anything but the ops that move needs the elements of
  /// `memref`.
  bool isUsedElsewhere(Value memref) const {
    return llvm::any_of(memref.getUsers(), [&](Operation *user) {
      if (user->getNumResults() == 1 &&
          batchRootOf(user->getResult(0)) == batchRootOf(memref))
        return hasStaticShape(user->getResult(0)) != hasStaticShape(memref) ||
               isUsedElsewhere(user->getResult(0));

      return !moved.contains(user) && !isa<memref::DeallocOp>(user) &&
             !region.rows.rowsMeasuredBy(user);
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

  /// Computes the sizes of `memref` from the batch size, so that nothing needs
  /// the buffer for its size alone.
  void replaceDimOps(Value memref) {
    for (Operation *user : llvm::to_vector(memref.getUsers())) {
      if (user->getNumResults() != 1)
        continue;
      Value result = user->getResult(0);
      if (batchRootOf(result) == batchRootOf(memref)) {
        replaceDimOps(result);
      } else if (std::optional<int64_t> rows =
                     region.rows.rowsMeasuredBy(user)) {
        builder.setInsertionPoint(user);
        result.replaceAllUsesWith(region.rows.writeSize(builder, *rows));
        ops.push_back(user);
      }
    }
  }

  /// Returns a view of the current item of a memref that stays whole.
  Value sliceOf(Value memref) {
    SmallVector<int64_t> shape = region.rows.itemShapeOf(memref);
    unsigned dimension = *batchDimensionOf(memref.getType());
    SmallVector<OpFoldResult> offsets(shape.size(), builder.getIndexAttr(0));
    offsets[dimension] = times(index, shape[dimension]);
    return memref::SubViewOp::create(
        builder, memref, offsets,
        getAsIndexOpFoldResult(builder.getContext(), shape),
        SmallVector<OpFoldResult>(shape.size(), builder.getIndexAttr(1)));
  }

  /// Writes the buffer or the view that stands for `memref` in the loop.
  Value makeItem(Value memref) {
    if (!local.contains(batchRootOf(memref)))
      return hasStaticShape(memref) ? memref : sliceOf(memref);
    Operation *op = memref.getDefiningOp();
    Value source =
        memref == batchRootOf(memref) ? Value() : itemOf(op->getOperand(0));
    if (hasStaticShape(memref))
      return builder.clone(*op, items)->getResult(0);
    SmallVector<int64_t> shape = region.rows.itemShapeOf(memref);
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
    llvm::replace(sizes, ShapedType::kDynamic, *region.rows.rowsOf(memref));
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

  BatchRegion &region;
  const Policy &policy;
  DataLayout layout;
  ImplicitLocOpBuilder builder;
  /// The ops that go into the loop, in order and as a set.
  SmallVector<Operation *> ops;
  DenseSet<Operation *> moved;
  /// The buffers that each item has its own of, and those among them that are
  /// then copied out.
  SetVector<Value> local, wholeBuffers;
  /// The number of the current item.
  Value index;
  /// The memref in the loop for each memref outside it.
  IRMapping items;
};
} // namespace

bool berth::splitBatches(FunctionOpInterface function, const Policy &policy,
                         double slowdown, double &addedCycles) {
  SetVector<Block *> blocks;
  function.walk([&](memref::AllocOp alloc) {
    if (batchDimensionOf(alloc.getType()) &&
        !alloc->getParentOfType<linalg::LinalgOp>())
      blocks.insert(alloc->getBlock());
  });
  SymbolicSizes sizes(function.getContext());
  bool changed = false;
  SmallVector<Operation *> dead;
  for (Block *block : blocks)
    for (Operation *next = &block->front();
         std::optional<BatchRegion> region = findBatchRegion(sizes, next);)
      if (BatchSplitter splitter(*region, policy); splitter.savesMemory())
        changed |= splitter.write(slowdown, addedCycles, dead);
  schedule::eraseWithOperands(dead);
  return changed;
}

#undef DEBUG_TYPE
