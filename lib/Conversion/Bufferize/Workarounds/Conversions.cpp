#include "Conversion/Bufferize/Workarounds/Conversions.h"

#include "Analysis/Views.h"
#include "Conversion/Bufferize/Copies.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace berth;

using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

static bool isOnlyConverted(Value tensor) {
  return llvm::all_of(tensor.getUsers(), llvm::IsaPred<ToBufferOp>);
}

namespace {
/// The ops that touch an allocation, directly or through a view.
struct AllocationAccesses {
  SmallVector<Operation *> readsAndWrites, frees;
};
} // namespace

/// Returns the accesses to the memref of `op`, if it is a new allocation and
/// all of them come after `op`.
static std::optional<AllocationAccesses>
laterAccesses(ToTensorOp op, DominanceInfo &dominance) {
  Value root = stripViews(op.getBuffer());
  // In a loop, the accesses of an earlier iteration would come before it.
  Operation *outer = op;
  while (outer->getBlock() != root.getParentBlock() &&
         isa<scf::IfOp, scf::IndexSwitchOp>(outer->getParentOp()))
    outer = outer->getParentOp();
  if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          root.getDefiningOp()) ||
      outer->getBlock() != root.getParentBlock())
    return std::nullopt;
  AllocationAccesses accesses;
  SmallVector<Value> names = {root};
  while (!names.empty()) {
    for (Operation *user : names.pop_back_val().getUsers()) {
      bool isAccess =
          !isa<ViewLikeOpInterface, ToTensorOp, memref::DimOp>(user);
      if (isAccess && !dominance.properlyDominates(op.getOperation(), user))
        return std::nullopt;
      if (isa<memref::DeallocOp>(user))
        accesses.frees.push_back(user);
      else if (isAccess)
        accesses.readsAndWrites.push_back(user);
      if (isa<ViewLikeOpInterface, RegionBranchOpInterface, CallOpInterface,
              arith::SelectOp>(user))
        llvm::copy_if(
            user->getResults(), std::back_inserter(names),
            [](Value result) { return isa<BaseMemRefType>(result.getType()); });
    }
  }
  return accesses;
}

/// torch-mlir converts a new memref first and fills it afterwards. A snapshot
/// of bytes that nothing has written means nothing, so this takes it later:
/// after the last access, or at each use that comes before that.
///
///   %t = to_tensor %m              memref.store %v, %m[%i]
///   memref.store %v, %m[%i]   ->   %t = to_tensor %m
static void sinkIfUnwritten(ToTensorOp op, DominanceInfo &dominance) {
  if (op.getRestrict() || isOnlyConverted(op.getResult()))
    return;
  std::optional<AllocationAccesses> accesses = laterAccesses(op, dominance);
  if (!accesses || accesses->readsAndWrites.empty())
    return;
  Block *block = op->getBlock();
  Operation *last = op;
  for (Operation *access : accesses->readsAndWrites) {
    Operation *outer = block->findAncestorOpInBlock(*access);
    if (!outer || last->isBeforeInBlock(outer))
      last = outer ? outer : block->getTerminator();
  }
  auto mayBeFreedAt = [&](Operation *point) {
    return llvm::any_of(accesses->frees, [&](Operation *free) {
      Operation *sibling = point;
      while (sibling &&
             !sibling->getParentRegion()->isAncestor(free->getParentRegion()))
        sibling = sibling->getParentOp();
      return !dominance.properlyDominates(sibling, free,
                                          /*enclosingOpOk=*/false);
    });
  };

  bool canSink = last != block->getTerminator() && !mayBeFreedAt(last);
  for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
    Operation *user = use.getOwner();
    if (isa<ToBufferOp>(user) &&
        user->getResult(0).getType() == op.getBuffer().getType()) {
      user->replaceAllUsesWith(ValueRange(op.getBuffer()));
      use.set(cast<ToTensorOp>(OpBuilder(user).clone(*op)));
      continue;
    }
    if (canSink &&
        dominance.properlyDominates(last, user, /*enclosingOpOk=*/false))
      continue;
    if (mayBeFreedAt(user)) {
      canSink &=
          dominance.properlyDominates(last, user, /*enclosingOpOk=*/false);
      continue;
    }
    OpBuilder builder(
        isa<ParallelCombiningOpInterface>(user) ? user->getParentOp() : user);
    auto own = cast<ToTensorOp>(builder.clone(*op));
    // These are done with the tensor at once, and so need no copy.
    own.setRestrict(isa<tensor::ExtractOp, tensor::DimOp>(user));
    use.set(own);
  }
  if (canSink)
    op->moveAfter(last);
}

/// Workaround to-tensor-snapshot: upstream refuses a `to_tensor` without
/// `restrict`. The tensor is what the memref holds now. A way there and back is
/// the memref itself, as upstream folds it.
static void guard(ToTensorOp op) {
  Value tensor = op.getResult();
  if (op.getRestrict() || !isa<RankedTensorType>(tensor.getType()))
    return;
  for (Operation *user : tensor.getUsers())
    if (auto back = dyn_cast<ToBufferOp>(user);
        back && back.getType() == op.getBuffer().getType())
      back.replaceAllUsesWith(op.getBuffer());
  op.setRestrict(true);
  if (isOnlyConverted(tensor))
    return op.setWritable(true);
  giveUsersCopy(tensor);
}

/// Whether no op on tensors can write to the buffer of `tensor`.
static bool isLeftAlone(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  Block *home = tensor.getParentBlock();
  bool isGiven = op ? isa<ToTensorOp>(op)
                    : home->isEntryBlock() &&
                          isa<FunctionOpInterface>(home->getParentOp());
  return (op && op->hasTrait<OpTrait::ConstantLike>()) ||
         (isGiven && isOnlyConverted(tensor));
}

void berth::guardConversions(ModuleOp module) {
  // Workaround dealloc-tensor: upstream may give the freed buffer to a tensor
  // that is read later.
  module.walk([](bufferization::DeallocTensorOp op) { op.erase(); });
  SmallVector<ToTensorOp> conversions;
  module.walk([&](ToTensorOp op) { conversions.push_back(op); });
  DominanceInfo dominance;
  for (ToTensorOp op : conversions)
    sinkIfUnwritten(op, dominance);
  module.walk([](ToTensorOp op) { guard(op); });
  // Workaround to-buffer-overwritten: upstream writes in place to a tensor
  // whose memref is still read.
  module.walk([](ToBufferOp op) {
    Value tensor = op.getTensor();
    if (op->use_empty())
      return op.erase();
    if (!isa<RankedTensorType>(tensor.getType()) || isLeftAlone(tensor))
      return;
    OpBuilder builder(op);
    op.getTensorMutable().set(copyOfTensor(builder, tensor));
  });
}
