#include "Transforms/BufferOpt/CopyForms.h"

#include "Transforms/BufferOpt/Effects.h"
#include "Transforms/BufferOpt/Tracing.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::bufferopt;

static bool yieldsInput(linalg::LinalgOp op) {
  if (op->getNumOperands() != 2 || op.getNumDpsInputs() != 1 ||
      !isa<MemRefType>(op->getOperand(0).getType()))
    return false;
  Block &body = *op.getBlock();
  return llvm::hasSingleElement(body) &&
         body.back().getOperand(0) == body.getArgument(0) &&
         readsWhereItWrites(op, op->getOpOperand(0));
}

/// Whether `op` stores what has just been loaded, and its block does no more.
static bool storesLoaded(Operation *op) {
  Operation *load = op->getPrevNode();
  return isa<memref::StoreOp, affine::AffineStoreOp>(op) &&
         isa_and_nonnull<memref::LoadOp, affine::AffineLoadOp>(load) &&
         op->getOperand(0) == load->getResult(0) && !load->getPrevNode() &&
         op->getNextNode() == &op->getBlock()->back();
}

bool bufferopt::mayCopy(Operation *op) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  return linalgOp ? yieldsInput(linalgOp)
                  : isa<memref::CopyOp>(op) || storesLoaded(op);
}

/// Returns the indices of a load or a store; none if it applies an affine map.
static SmallVector<Value> indicesOf(Operation *access) {
  SmallVector<Value> operands(
      access->getOperands().drop_front(access->getNumResults() ? 1 : 2));
  auto map = access->getAttrOfType<AffineMapAttr>("map");
  if (map && !map.getValue().isIdentity())
    operands.clear();
  return operands;
}

/// Returns the upper bound of a loop that counts up from 0 by 1, and carries
/// nothing; or else null.
static OpFoldResult upperBoundOf(Operation *op) {
  if (op->getNumResults())
    return {};
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return isZeroInteger(loop.getLowerBound()) && isOneInteger(loop.getStep())
               ? loop.getUpperBound()
               : OpFoldResult();
  auto loop = dyn_cast<affine::AffineForOp>(op);
  if (!loop || !loop.hasConstantLowerBound() || loop.getConstantLowerBound() ||
      loop.getStepAsInt() != 1)
    return {};
  if (loop.hasConstantUpperBound())
    return Builder(op).getIndexAttr(loop.getConstantUpperBound());
  AffineMap map = loop.getUpperBoundMap();
  return map.getNumInputs() == 1 && map.getNumResults() == 1 &&
                 isa<AffineSymbolExpr, AffineDimExpr>(map.getResult(0))
             ? loop.getUpperBoundOperands().front()
             : OpFoldResult();
}

/// Returns the outermost loop of a nest in which `store` copies all of a
/// memref; or null.
static Operation *nestAround(Operation *store, SymbolicSizes &sizes) {
  Value to = store->getOperand(1);
  SmallVector<Value> indices = indicesOf(store);
  if (indices.empty() ||
      std::ssize(indices) != cast<MemRefType>(to.getType()).getRank() ||
      indices != indicesOf(store->getPrevNode()))
    return nullptr;
  Operation *nest = store;
  for (size_t level = 0; level < indices.size(); ++level) {
    Block *body = nest->getBlock();
    if (level && !llvm::hasNItems(*body, 2))
      return nullptr;
    nest = body->getParentOp();
    OpFoldResult bound = upperBoundOf(nest);
    if (!bound)
      return nullptr;
    const auto *index = llvm::find(indices, body->getArgument(0));
    if (index == indices.end() ||
        sizes.exprOfMixed(bound) != sizes.exprOf({to, index - indices.begin()}))
      return nullptr;
  }
  return nest;
}

CoalescingCandidate bufferopt::endsOf(Operation *copy) {
  if (isa<memref::CopyOp, linalg::LinalgOp>(copy))
    return {copy, copy->getOperand(0), copy->getOperand(1)};
  Operation *load = copy;
  while (load->getNumRegions())
    load = &load->getRegion(0).front().front();
  return {copy, load->getOperand(0), load->getNextNode()->getOperand(1)};
}

/// Replaces the accesses within a nest by two at its outermost loop.
static void collapseAccesses(const CoalescingCandidate &copy,
                             AccessLists &lists) {
  PointRange points = lists.graph.pointsOf(copy.op);
  TrackedBuffer &from = *lists.bufferOf(copy.from),
                &to = *lists.bufferOf(copy.to);
  from.eraseAccesses(points);
  to.eraseAccesses(points);
  from.addAccess(points.first, {copy.op, /*reads=*/true});
  to.addAccess(points.first, {copy.op, /*reads=*/false, /*writes=*/true});
}

static bool isBetweenEqualBuffers(const CoalescingCandidate &copy,
                                  RewriteContext &context) {
  RewriteAttempt attempt{"elide copy", copy.op};
  if (!context.lists.bufferOf(copy.from) || !context.lists.bufferOf(copy.to))
    return attempt.refuse("an operand may be any of several buffers");
  if (!context.sizes.haveEqualShapes(copy.from, copy.to))
    return attempt.refuse("the sizes are not proven equal");
  return true;
}

SmallVector<Operation *> bufferopt::findCopies(RewriteContext &context) {
  SmallVector<Operation *> copies;
  for (Operation *op :
       llvm::make_filter_range(context.lists.graph.ops(), mayCopy)) {
    Operation *outermost =
        storesLoaded(op) ? nestAround(op, context.sizes) : op;
    if (!outermost)
      continue;
    CoalescingCandidate copy = endsOf(outermost);
    if (!isBetweenEqualBuffers(copy, context))
      continue;
    if (outermost != op)
      collapseAccesses(copy, context.lists);
    copies.push_back(outermost);
  }
  return copies;
}
