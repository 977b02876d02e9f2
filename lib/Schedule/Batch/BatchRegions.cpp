#include "Schedule/Batch/BatchRegions.h"

#include "Analysis/Labels.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "berth-batch"

using namespace mlir;
using namespace berth;
using namespace berth::batch;

SmallVector<Value> batch::memRefsOf(Operation *op) {
  SmallVector<Value> all;
  op->walk([&](Operation *inner) {
    llvm::copy_if(
        inner->getOperands(), std::back_inserter(all),
        [](Value value) { return isa<BaseMemRefType>(value.getType()); });
  });
  return all;
}

SmallVector<Value> batch::outputsOf(Operation *op) {
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return {copy.getTarget()};
  return cast<linalg::LinalgOp>(op).getDpsInits();
}

bool batch::hasStaticShape(Value memref) {
  return cast<BaseMemRefType>(memref.getType()).hasStaticShape();
}

/// Returns whether `op` is a copy, or a linalg op that only loads, computes and
/// asserts.
static bool isPureComputation(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return isa<memref::CopyOp>(op);
  auto generic = dyn_cast<linalg::GenericOp>(op);
  return structured.hasPureBufferSemantics() && structured.getNumDpsInits() &&
         !(generic && generic.getLibraryCall()) &&
         llvm::all_of(*structured.getBlock(), [](Operation &inner) {
           return isa<memref::LoadOp, cf::AssertOp>(inner) ||
                  (isMemoryEffectFree(&inner) && memRefsOf(&inner).empty());
         });
}

/// Returns whether one loop of `op` is the batch dimension of each operand that
/// has one, and is nothing else.
static bool treatsRowsAlike(linalg::LinalgOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  OpOperand *output = op.getDpsInitOperand(0);
  auto loop =
      dyn_cast<AffineDimExpr>(maps[output->getOperandNumber()].getResult(
          *batchDimensionOf(output->get().getType())));
  if (!loop)
    return false;
  for (auto [type, map] : llvm::zip(op->getOperandTypes(), maps))
    for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
      bool isAllowed = batchDimensionOf(type) == dimension
                           ? index == loop
                           : !index.isFunctionOfDim(loop.getPosition());
      if (!isAllowed)
        return false;
    }
  bool usesRowNumber = false;
  op->walk([&](linalg::IndexOp index) {
    usesRowNumber |= index.getDim() == loop.getPosition();
  });
  return !usesRowNumber &&
         llvm::all_of(op.getBlock()->getOps<memref::LoadOp>(),
                      [](memref::LoadOp load) {
                        return hasStaticShape(load.getMemRef());
                      });
}

namespace {
class BatchRegionFinder {
public:
  explicit BatchRegionFinder(SymbolicSizes &sizes) : sizes(sizes) {}

  /// Returns whether the region goes on past `op`.
  bool add(Operation *op) {
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      return addBuffer(alloc);
    if (isPureComputation(op))
      return llvm::all_of(memRefsOf(op), hasStaticShape) ? addStaticOp(op)
                                                         : addBatchedOp(op);
    if (op->getNumRegions() || op->mightHaveTrait<OpTrait::IsTerminator>())
      return false;
    // Any other memref could be one of the region's under another name.
    return isa<cf::AssertOp, memref::GetGlobalOp>(op) ||
           (isMemoryEffectFree(op) &&
            llvm::all_of(op->getResults(), [](Value result) {
              return !isa<BaseMemRefType>(result.getType()) ||
                     batchRootOf(result) != result;
            }));
  }

  std::optional<BatchRegion> finish() {
    if (!region || region->ops.empty())
      return std::nullopt;
    region->staticOps = std::move(staticOps);
    return std::move(region);
  }

private:
  /// Ends the region at `op`.
  bool refuse(Operation *op, StringRef reason) const {
    if (region) {
      LDBG() << "a batch region ends at " << labelOf(op) << ": " << reason;
    }
    return false;
  }

  bool addBuffer(memref::AllocOp alloc) {
    if (hasStaticShape(alloc)) {
      writable.insert(alloc);
      return true;
    }
    if (!batchDimensionOf(alloc.getType()) ||
        !alloc.getType().getLayout().isIdentity())
      return true;
    if (!region)
      region.emplace(sizes, alloc.getDynamicSizes().front());
    if (region->rows.rowsOf(alloc))
      region->buffers.insert(alloc);
    return true;
  }

  /// Returns whether `memref` is, or is a view of, a buffer of the region.
  bool isOwn(Value memref) const {
    return region && region->buffers.contains(batchRootOf(memref));
  }

  bool addStaticOp(Operation *op) {
    if (llvm::any_of(memRefsOf(op),
                     [&](Value memref) { return isOwn(memref); }) ||
        !llvm::all_of(outputsOf(op), [&](Value output) {
          return writable.contains(batchRootOf(output));
        }))
      return refuse(op, "it has static shapes, and writes a buffer that is in "
                        "use or uses one of the batch");
    staticOps.push_back(op);
    noteReads(op);
    return true;
  }

  bool addBatchedOp(Operation *op) {
    SmallVector<Value> outputs = outputsOf(op);
    if (!llvm::all_of(outputs, [&](Value output) {
          return isOwn(output) && region->rows.rowsOf(output);
        }))
      return refuse(
          op, "it writes no new buffer with a multiple of the batch size");
    std::optional<int64_t> rows = region->rows.rowsOf(outputs.front());
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (structured && !treatsRowsAlike(structured))
      return refuse(op, "an item depends on other items, or on its number");
    for (Value memref : memRefsOf(op)) {
      if (hasStaticShape(memref) && structured && !isOwn(memref))
        continue;
      if (!batchDimensionOf(memref.getType()) ||
          (!structured && batchDimensionOf(memref.getType()) !=
                              batchDimensionOf(outputs.front().getType())))
        return refuse(op, "an operand has no batch dimension, or another one");
      if (!isOwn(memref) && !region->rows.rowsOf(memref))
        region->rows.assume(memref, *rows);
      if (region->rows.rowsOf(memref) != rows)
        return refuse(op, "its operands differ in their rows for an item");
    }
    region->ops.push_back(op);
    noteReads(op);
    return true;
  }

  void noteReads(Operation *op) {
    SmallVector<Value> read = memRefsOf(op);
    for (Value output : outputsOf(op))
      read.erase(llvm::find(read, output));
    for (Value memref : read)
      writable.erase(batchRootOf(memref));
  }

  SymbolicSizes &sizes;
  std::optional<BatchRegion> region;
  std::vector<Operation *> staticOps;
  /// The static buffers that are new, and that nothing has read.
  DenseSet<Value> writable;
};
} // namespace

std::optional<BatchRegion> batch::findBatchRegion(SymbolicSizes &sizes,
                                                  Operation *&next) {
  while (next) {
    BatchRegionFinder finder(sizes);
    for (bool goesOn = true; next && goesOn; next = next->getNextNode())
      goesOn = finder.add(next);
    if (std::optional<BatchRegion> region = finder.finish())
      return region;
  }
  return std::nullopt;
}

#undef DEBUG_TYPE
