#include "Schedule/Batch/Runs.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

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

SmallVector<Value> batch::targetsOf(Operation *op) {
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return {copy.getTarget()};
  return cast<linalg::LinalgOp>(op).getDpsInits();
}

bool batch::isStatic(Value memref) {
  return cast<BaseMemRefType>(memref.getType()).hasStaticShape();
}

/// Whether `op` is a copy, or a linalg op that only loads, computes and
/// asserts.
static bool isPlain(Operation *op) {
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

/// Whether one loop of `op` is the batch dimension of each operand that has
/// one, and is nothing else.
static bool treatsRowsAlike(linalg::LinalgOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  OpOperand *output = op.getDpsInitOperand(0);
  auto loop =
      dyn_cast<AffineDimExpr>(maps[output->getOperandNumber()].getResult(
          *batchDimensionOf(output->get().getType())));
  if (!loop)
    return false;
  for (auto [type, map] : llvm::zip(op->getOperandTypes(), maps))
    for (auto [dimension, index] : llvm::enumerate(map.getResults()))
      if (batchDimensionOf(type) == dimension
              ? index != loop
              : index.isFunctionOfDim(loop.getPosition()))
        return false;
  return !op->walk([&](linalg::IndexOp index) {
              return WalkResult(success(index.getDim() != loop.getPosition()));
            }).wasInterrupted() &&
         llvm::all_of(
             op.getBlock()->getOps<memref::LoadOp>(),
             [](memref::LoadOp load) { return isStatic(load.getMemRef()); });
}

namespace {
class Finder {
public:
  /// Says whether the run goes on past `op`.
  bool add(Operation *op) {
    if (auto alloc = dyn_cast<memref::AllocOp>(op))
      return addBuffer(alloc);
    if (isPlain(op))
      return llvm::all_of(memRefsOf(op), isStatic) ? addOther(op) : addOp(op);
    if (op->getNumRegions() || op->mightHaveTrait<OpTrait::IsTerminator>())
      return false;
    // Any other memref could be one of the run's under another name.
    return isa<cf::AssertOp, memref::GetGlobalOp>(op) ||
           (isMemoryEffectFree(op) &&
            llvm::all_of(op->getResults(), [](Value result) {
              return !isa<BaseMemRefType>(result.getType()) ||
                     rootOf(result) != result;
            }));
  }

  std::optional<Run> finish() {
    if (!run || run->ops.empty())
      return std::nullopt;
    run->others = std::move(others);
    return std::move(run);
  }

private:
  bool addBuffer(memref::AllocOp alloc) {
    if (isStatic(alloc)) {
      writable.insert(alloc);
      return true;
    }
    if (!batchDimensionOf(alloc.getType()) ||
        !alloc.getType().getLayout().isIdentity())
      return true;
    if (!run)
      run.emplace(alloc.getDynamicSizes().front());
    if (run->rows.of(alloc))
      run->buffers.insert(alloc);
    return true;
  }

  bool isOwn(Value memref) const {
    return run && run->buffers.contains(rootOf(memref));
  }

  bool addOther(Operation *op) {
    if (llvm::any_of(memRefsOf(op),
                     [&](Value memref) { return isOwn(memref); }) ||
        !llvm::all_of(targetsOf(op), [&](Value target) {
          return writable.contains(rootOf(target));
        }))
      return false;
    others.push_back(op);
    noteReads(op);
    return true;
  }

  bool addOp(Operation *op) {
    SmallVector<Value> targets = targetsOf(op);
    if (!llvm::all_of(targets, [&](Value target) {
          return isOwn(target) && run->rows.of(target);
        }))
      return false;
    std::optional<int64_t> rows = run->rows.of(targets.front());
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (structured && !treatsRowsAlike(structured))
      return false;
    for (Value memref : memRefsOf(op)) {
      if (isStatic(memref) && structured && !isOwn(memref))
        continue;
      if (!batchDimensionOf(memref.getType()) ||
          (!structured && batchDimensionOf(memref.getType()) !=
                              batchDimensionOf(targets.front().getType())))
        return false;
      if (!isOwn(memref) && !run->rows.of(memref))
        run->rows.assume(memref, *rows);
      if (run->rows.of(memref) != rows)
        return false;
    }
    run->ops.push_back(op);
    noteReads(op);
    return true;
  }

  void noteReads(Operation *op) {
    SmallVector<Value> read = memRefsOf(op);
    for (Value target : targetsOf(op))
      read.erase(llvm::find(read, target));
    for (Value memref : read)
      writable.erase(rootOf(memref));
  }

  std::optional<Run> run;
  std::vector<Operation *> others;
  /// The static buffers that are new, and that nothing has read.
  DenseSet<Value> writable;
};
} // namespace

std::optional<Run> batch::findRun(Operation *&next) {
  while (next) {
    Finder finder;
    for (bool goesOn = true; next && goesOn; next = next->getNextNode())
      goesOn = finder.add(next);
    if (std::optional<Run> run = finder.finish())
      return run;
  }
  return std::nullopt;
}
