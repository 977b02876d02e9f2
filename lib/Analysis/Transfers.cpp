#include "Analysis/Transfers.h"

#include "Analysis/Views.h"
#include "Dialect/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace berth;

namespace {
struct DmaTag {
  Value memref;
  AffineMap map;
  SmallVector<Value> indices;

  bool operator==(const DmaTag &) const = default;
};
} // namespace

static DmaTag tagOf(Operation *op) {
  if (auto start = dyn_cast<memref::DmaStartOp>(op))
    return {start.getTagMemRef(), {}, start.getTagIndices()};
  if (auto wait = dyn_cast<memref::DmaWaitOp>(op))
    return {wait.getTagMemRef(), {}, wait.getTagIndices()};
  if (auto start = dyn_cast<affine::AffineDmaStartOp>(op))
    return {start.getTagMemRef(), start.getTagMap(), start.getTagIndices()};
  if (auto wait = dyn_cast<affine::AffineDmaWaitOp>(op))
    return {wait.getTagMemRef(), wait.getTagMap(), wait.getTagIndices()};
  return {};
}

bool berth::startsTransfer(Operation *op) {
  return isa<memref::DmaStartOp, affine::AffineDmaStartOp>(op);
}

bool berth::isTransferOp(Operation *op) {
  if (!isa<CallOpInterface>(op))
    return startsTransfer(op) ||
           isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op);
  std::optional<AllocatorRole> role = marks::allocator.get(op);
  return role == AllocatorRole::DmaStart || role == AllocatorRole::DmaWait;
}

bool berth::isAwaited(Operation *start, Value buffer, const FlowGraph &graph) {
  DmaTag tag = tagOf(start);
  Region *scope = buffer.getParentRegion();
  // A transfer is over before its tag goes out of scope.
  bool tagEndsFirst =
      isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          tag.memref.getDefiningOp()) &&
      (tag.memref.getParentBlock() == buffer.getParentBlock() ||
       graph.precedes(buffer, tag.memref)) &&
      llvm::all_of(tag.memref.getUsers(), [](Operation *user) {
        return !endsBlock(user) && llvm::none_of(user->getResults(), isMemRef);
      });
  bool wholeFunction = scope->getParentOp() == graph.function();
  return llvm::any_of(tag.memref.getUsers(), [&](Operation *wait) {
    if (!isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(wait) ||
        graph.pointsOf(wait).first < graph.pointsOf(start).first)
      return false;
    // In a loop, a wait on another element of the tag may well be for the
    // transfer of an earlier iteration.
    return tagEndsFirst || (wholeFunction && scope->hasOneBlock()) ||
           (tagOf(wait) == tag && wait->getBlock() == start->getBlock());
  });
}

SmallVector<Operation *> berth::waitsFor(Operation *start) {
  DmaTag tag = tagOf(start);
  auto waits = llvm::filter_to_vector(
      tag.memref.getUsers(),
      llvm::IsaPred<memref::DmaWaitOp, affine::AffineDmaWaitOp>);
  if (waits.empty())
    return {};
  // Several transfers may share a tag, so only the last wait is sure.
  if (llvm::all_of(waits, [&](Operation *wait) {
        return wait->getBlock() == start->getBlock();
      })) {
    Operation *last = *llvm::max_element(waits, [](Operation *a, Operation *b) {
      return a->isBeforeInBlock(b);
    });
    if (start->isBeforeInBlock(last) && tagOf(last) == tag)
      return {last};
  }

  // A transfer is over before its tag goes out of scope. So if the tag is
  // younger than the rest and serves nothing else, its waits are all there is.
  Operation *made = tag.memref.getDefiningOp();
  if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(made))
    return {};
  Block *home = made->getBlock();
  auto isOlder = [&](Value operand) {
    Operation *op = operand.getDefiningOp();
    if (op && op->getBlock() == home)
      return op == made || op->isBeforeInBlock(made);
    return operand.getParentBlock() == home ||
           !home->findAncestorOpInBlock(
               *operand.getParentBlock()->getParentOp());
  };
  Operation *outer = home->findAncestorOpInBlock(*start);
  bool isFollowed = false;
  for (Operation *user : tag.memref.getUsers()) {
    Operation *place = home->findAncestorOpInBlock(*user);
    if (!place || !outer)
      return {};
    if (llvm::is_contained(waits, user))
      isFollowed |= !place->isBeforeInBlock(outer);
    else if (!startsTransfer(user) && !isa<memref::DeallocOp>(user))
      return {};
  }
  auto memrefs = llvm::make_filter_range(start->getOperands(), isMemRef);
  return isFollowed && llvm::all_of(memrefs, isOlder)
             ? waits
             : SmallVector<Operation *>();
}
