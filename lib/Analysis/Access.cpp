#include "Analysis/Access.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace berth;

/// Linalg declares each write to cover its whole operand, even one to a
/// diagonal or under a reduction over nothing, so the indexing map decides.
static bool overwrites(linalg::LinalgOp op, OpOperand &use) {
  if (!op.isDpsInit(&use) || op.payloadUsesValueFromOperand(&use))
    return false;
  AffineMap map = op.getMatchingIndexingMap(&use);
  auto runs = [](int64_t range) { return range > 0; };
  return map.isPermutation() || (map.isProjectedPermutation() &&
                                 llvm::all_of(op.getStaticLoopRanges(), runs));
}

static bool isStored(OpOperand &use) {
  return use.getOwner()->getName().getStringRef() == "berth.tape.push" ||
         takesMemRefOf(use.getOwner(), use.get().getType());
}

static bool isForwarded(OpOperand &use, const FlowGraph &graph) {
  return llvm::any_of(graph.edgesFrom(use.getOwner()), [&](const Edge &edge) {
    return llvm::is_contained(llvm::make_first_range(edge.forwarded), &use);
  });
}

static Access declaredAccess(MemoryEffectOpInterface op, Value memref) {
  SmallVector<MemoryEffects::EffectInstance> effects;
  op.getEffects(effects);
  if (effects.empty())
    return op->getNumRegions() ? Access::Touch : Access::None;

  bool whole = false, partial = false, writesSymbol = false, named = false;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    bool writes = isa<MemoryEffects::Write>(effect.getEffect());
    writesSymbol |= writes && effect.getSymbolRef();
    if (effect.getValue() != memref) {
      partial |= !effect.getValue();
      continue;
    }
    if (isa<MemoryEffects::Free>(effect.getEffect()))
      return Access::Free;
    named = true;
    (writes && effect.getEffectOnFullRegion() ? whole : partial) = true;
  }
  if (writesSymbol && !named)
    return Access::Store;
  bool trusted = !isa<linalg::LinalgDialect>(op->getDialect());
  return whole && !partial && trusted ? Access::Overwrite : Access::Touch;
}

Access berth::accessOf(OpOperand &use, const FlowGraph &graph) {
  Operation *op = use.getOwner();
  if (isForwarded(use, graph))
    return Access::None;
  if (endsBlock(op) && op->isRegistered())
    return Access::Touch;
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op)) {
    unsigned number = use.getOperandNumber();
    return number < dealloc.getMemrefs().size() &&
                   !matchPattern(dealloc.getConditions()[number], m_Zero())
               ? Access::Free
               : Access::None;
  }
  if (!isa<CallOpInterface>(op) && isStored(use))
    return Access::Store;
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
    return overwrites(linalgOp, use) ? Access::Overwrite : Access::Touch;
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    return declaredAccess(effects, use.get());
  return Access::Touch;
}

Value berth::stripViews(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  return memref;
}

Block *berth::scopeOfAlloca(Operation *alloca) {
  Region *region = alloca->getParentRegion();
  // The region of an opaque op may be all that a thread runs.
  while (runsSequentially(region->getParentOp()) &&
         !region->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
    region = region->getParentRegion();
  return &region->front();
}

bool berth::takesMemRefOf(Operation *op, Type element) {
  return llvm::any_of(op->getOperandTypes(), [&](Type type) {
    auto memref = dyn_cast<BaseMemRefType>(type);
    return memref && memref.getElementType() == element;
  });
}

bool berth::isTable(Value value) {
  auto type = dyn_cast<BaseMemRefType>(value.getType());
  auto entry = type ? dyn_cast<MemRefType>(type.getElementType()) : nullptr;
  return entry && entry.isStrided() &&
         !isa<BaseMemRefType>(entry.getElementType());
}

bool berth::loadsEntry(Operation *op) {
  return isa<memref::LoadOp, affine::AffineLoadOp>(op) &&
         isTable(op->getOperand(0));
}
