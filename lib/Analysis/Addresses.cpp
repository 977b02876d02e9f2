#include "Analysis/Addresses.h"

#include "Analysis/Access.h"
#include "Plan/Marks.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

static bool isOpaque(Type type) {
  return !isa<BaseMemRefType, IntegerType, IndexType, FloatType, ComplexType,
              VectorType>(type) &&
         type.getDialect().getNamespace() != "berth";
}

SmallVector<Value> berth::addressesFrom(Operation *op) {
  if (op->hasAttr(marks::compare))
    return {};
  if (isa<memref::ExtractAlignedPointerAsIndexOp>(op))
    return {op->getResult(0)};
  SmallVector<Value> addresses;
  for (Value result : op->getResults()) {
    Type type = result.getType();
    if (isOpaque(type) && !takesMemRefOf(op, type))
      addresses.push_back(result);
  }
  return addresses;
}

bool berth::dropsAddress(Operation *op) {
  APInt mask;
  if (isa<arith::AndIOp>(op))
    return matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
           mask.isIntN(24);
  return isa<arith::RemUIOp, arith::RemSIOp>(op) ||
         (op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1));
}

/// Whether `use` is the value that its op writes, rather than the place.
static bool isWritten(OpOperand &use) {
  auto op = dyn_cast<MemoryEffectOpInterface>(use.getOwner());
  return op && op.hasEffect<MemoryEffects::Write>() &&
         !op.getEffectOnValue<MemoryEffects::Write>(use.get()) &&
         !op.getEffectOnValue<MemoryEffects::Read>(use.get()) &&
         op->getNumOperands() > 1;
}

/// Whether the op may keep a token in another of its operands, as in a group.
static bool isCollected(OpOperand &use) {
  Operation *op = use.getOwner();
  return isOpaque(use.get().getType()) && !isMemoryEffectFree(op) &&
         llvm::any_of(op->getOperandTypes(), [&](Type type) {
           return type != use.get().getType() && isOpaque(type);
         });
}

bool berth::isDeferred(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name == "omp.task" || name == "omp.taskloop" ||
         (name.starts_with("omp.target") && op->hasAttr("nowait")) ||
         (name == "async.execute" && op->use_empty());
}

Reach berth::reachOf(ArrayRef<Value> addresses, const FlowGraph &graph) {
  Reach reach;
  llvm::SetVector<Value> found(addresses.begin(), addresses.end());
  for (size_t i = 0; i < found.size(); ++i) {
    reach.lost |= isMemRef(found[i]);
    for (OpOperand &use : found[i].getUses()) {
      Operation *op = use.getOwner();
      for (const Edge &edge : graph.edgesFrom(op)) {
        for (auto [operand, input] : edge.forwarded) {
          if (operand != &use)
            continue;
          reach.forwarded = true;
          found.insert(input);
        }
      }
      reach.forwarded |= isCollected(use);
      if (graph.isReturn(op))
        reach.returned = true;
      else if (!graph.edgesFrom(op).empty())
        continue;
      else if (endsBlock(op) || isWritten(use))
        reach.lost = true;
      else if (isMemoryEffectFree(op) && !dropsAddress(op))
        found.insert_range(op->getResults());
      else if (isa<CallOpInterface>(op) || op->getNumRegions())
        found.insert_range(addressesFrom(op));
    }
  }
  return reach;
}

namespace {
struct Tag {
  Value memref;
  AffineMap map;
  SmallVector<Value> indices;

  bool operator==(const Tag &) const = default;
};
} // namespace

static Tag tagOf(Operation *op) {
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

bool berth::isAwaited(Operation *start, Value buffer, const FlowGraph &graph) {
  Tag tag = tagOf(start);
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
  Tag tag = tagOf(start);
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
