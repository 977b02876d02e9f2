#include "Transforms/BufferOpt/CopyForms.h"

#include "Transforms/BufferOpt/Effects.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;
using namespace berth::buffers;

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

bool buffers::mayCopy(Operation *op) {
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  return linalgOp ? yieldsInput(linalgOp)
                  : isa<memref::CopyOp>(op) || storesLoaded(op);
}

/// None unless they are plain values.
static SmallVector<Value> indicesOf(Operation *access) {
  SmallVector<Value> operands(
      access->getOperands().drop_front(access->getNumResults() ? 1 : 2));
  auto map = access->getAttrOfType<AffineMapAttr>("map");
  if (map && !map.getValue().isIdentity())
    operands.clear();
  return operands;
}

/// The bound of a loop that counts up from 0 by 1, and carries nothing.
static OpFoldResult tripsOf(Operation *op) {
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

/// The outermost loop of the nest in which `store` copies all of a memref.
static Operation *nestAround(Operation *store, const Shapes &shapes) {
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
    OpFoldResult trips = tripsOf(nest);
    if (!trips)
      return nullptr;
    const auto *index = llvm::find(indices, body->getArgument(0));
    if (index == indices.end() ||
        !shapes.isSizeOf(trips, to, index - indices.begin()))
      return nullptr;
  }
  return nest;
}

Handover buffers::endsOf(Operation *copy) {
  if (isa<memref::CopyOp, linalg::LinalgOp>(copy))
    return {copy, copy->getOperand(0), copy->getOperand(1)};
  Operation *load = copy;
  while (load->getNumRegions())
    load = &load->getRegion(0).front().front();
  return {copy, load->getOperand(0), load->getNextNode()->getOperand(1)};
}

/// Puts the entries of a nest at its outermost loop.
static void enterAsOne(const Handover &copy, Ledger &ledger) {
  PointRange points = ledger.graph.pointsOf(copy.op);
  Buffer &from = *ledger.bufferOf(copy.from), &to = *ledger.bufferOf(copy.to);
  for (Buffer *buffer : {&from, &to}) {
    buffer->entries.erase(buffer->entries.lower_bound(points.first),
                          buffer->entries.upper_bound(points.last));
    buffer->writes.erase(buffer->writes.lower_bound(points.first),
                         buffer->writes.upper_bound(points.last));
  }
  from.enter(points.first, {copy.op, /*reads=*/true});
  to.enter(points.first, {copy.op, /*reads=*/false, /*writes=*/true});
}

SmallVector<Operation *> buffers::findCopies(Workshop &shop) {
  SmallVector<Operation *> copies;
  for (Operation *op :
       llvm::make_filter_range(shop.ledger.graph.ops(), mayCopy)) {
    Operation *outermost = storesLoaded(op) ? nestAround(op, shop.shapes) : op;
    if (!outermost)
      continue;
    Handover copy = endsOf(outermost);
    if (!isa<MemRefType>(copy.from.getType()) ||
        !isa<MemRefType>(copy.to.getType()) ||
        !shop.ledger.bufferOf(copy.from) || !shop.ledger.bufferOf(copy.to) ||
        !shop.shapes.areEqual(copy.from, copy.to))
      continue;
    if (outermost != op)
      enterAsOne(copy, shop.ledger);
    copies.push_back(outermost);
  }
  return copies;
}
