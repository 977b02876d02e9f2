#include "Analysis/Access.h"

#include "Dialect/Marks.h"
#include "berth/Dialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace berth;

using EffectList = SmallVector<MemoryEffects::EffectInstance>;

static EffectList effectsDeclaredBy(MemoryEffectOpInterface op) {
  EffectList effects;
  op.getEffects(effects);
  return effects;
}

/// Whether `effect` may be on the bytes of any memref, since it names none.
static bool isUnnamed(const MemoryEffects::EffectInstance &effect) {
  return !isa<MemoryEffects::Allocate>(effect.getEffect()) &&
         !(effect.getValue() && isMemRef(effect.getValue()));
}

/// Linalg declares each write to cover its whole operand, even one to a
/// diagonal or under a reduction over nothing, so the indexing map decides.
static OperandAccess linalgAccess(linalg::LinalgOp op, OpOperand &use) {
  if (!op.isDpsInit(&use))
    return {.reads = true};
  if (op.payloadUsesValueFromOperand(&use))
    return {.reads = true, .writes = true};
  AffineMap map = op.getMatchingIndexingMap(&use);
  auto runs = [](int64_t range) { return range > 0; };
  return {.writes = true,
          .overwrites = map.isPermutation() ||
                        (map.isProjectedPermutation() &&
                         llvm::all_of(op.getStaticLoopRanges(), runs))};
}

static OperandAccess deallocAccess(bufferization::DeallocOp op,
                                   OpOperand &use) {
  unsigned number = use.getOperandNumber();
  return {.frees = number < op.getMemrefs().size() &&
                   !matchPattern(op.getConditions()[number], m_Zero())};
}

/// `isStored` says whether the types of the operands show a store of the
/// memref.
static OperandAccess interfaceAccess(MemoryEffectOpInterface op, OpOperand &use,
                                     bool isStored) {
  EffectList effects = effectsDeclaredBy(op);
  if (effects.empty())
    return {.reads = op->getNumRegions() != 0};

  OperandAccess access;
  bool isNamed = false, writesPart = false, writesSymbol = false;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    bool isRead = isa<MemoryEffects::Read>(effect.getEffect());
    bool isWrite = isa<MemoryEffects::Write>(effect.getEffect());
    writesSymbol |= isWrite && effect.getSymbolRef();
    if (isUnnamed(effect)) {
      access.reads = true;
      access.writes |= !isRead;
    } else if (effect.getValue() == use.get()) {
      if (isa<MemoryEffects::Free>(effect.getEffect()))
        return {.frees = true};
      isNamed = true;
      access.reads |= !isWrite;
      access.writes |= isWrite;
      writesPart |= isWrite && !effect.getEffectOnFullRegion();
    }
  }
  access.stores = writesSymbol && !isNamed;
  // An op that leaves an operand out of its effects is not taken at its word.
  if (!isNamed && !isStored && !viewThrough(use))
    access.reads = access.writes = true;
  access.overwrites = access.writes && !access.reads && !writesPart &&
                      !isa<linalg::LinalgDialect>(op->getDialect());
  return access;
}

/// What `use` does if control flow does not forward it.
static OperandAccess declaredAccess(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op))
    return deallocAccess(dealloc, use);
  // A tape keeps the memref itself, and a sequence what it holds at the time.
  if (isa_and_nonnull<BerthDialect>(op->getDialect()))
    return {.reads = true, .stores = isa<PushOp>(op)};

  bool isStored =
      !isa<CallOpInterface>(op) && takesMemRefOf(op, use.get().getType());
  OperandAccess access{.reads = true, .writes = true};
  if (auto linalgOp = dyn_cast<linalg::LinalgOp>(op))
    access = linalgAccess(linalgOp, use);
  else if (auto declaring = dyn_cast<MemoryEffectOpInterface>(op))
    access = interfaceAccess(declaring, use, isStored);
  if (isStored)
    return {.reads = true, .writes = access.writes, .stores = true};
  return access;
}

static bool isForwarded(OpOperand &use, const FlowGraph &graph) {
  return llvm::any_of(graph.edgesFrom(use.getOwner()), [&](const Edge &edge) {
    return llvm::is_contained(llvm::make_first_range(edge.forwarded), &use);
  });
}

OperandAccess berth::describeAccess(OpOperand &use, const FlowGraph &graph) {
  assert(isMemRef(use.get()) && "only a memref is accessed");
  Operation *op = use.getOwner();
  if (isForwarded(use, graph))
    return {};
  // Whatever else a terminator is given leaves the region for an unknown use.
  if (endsBlock(op) && op->isRegistered())
    return {.reads = true, .writes = !graph.isReturn(op)};
  return declaredAccess(use);
}

bool berth::mayWrite(OpOperand &use) { return declaredAccess(use).writes; }

UnnamedEffects berth::unnamedEffectsOf(Operation *op) {
  if (isa<linalg::LinalgOp, cf::AssertOp>(op))
    return {};
  UnnamedEffects unnamed;
  if (auto declaring = dyn_cast<MemoryEffectOpInterface>(op)) {
    for (const auto &effect : effectsDeclaredBy(declaring)) {
      unnamed.reads |= isUnnamed(effect);
      unnamed.writes |=
          isUnnamed(effect) && !isa<MemoryEffects::Read>(effect.getEffect());
    }
  } else if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>()) {
    unnamed.reads = unnamed.writes = true;
    unnamed.synchronizes =
        !op->hasTrait<OpTrait::IsTerminator>() && !marks::counted.isOn(op);
  }
  // A transfer touches its buffers until the wait.
  if (isa<memref::DmaWaitOp, affine::AffineDmaWaitOp>(op))
    unnamed.reads = unnamed.writes = true;
  return unnamed;
}

bool berth::onlyAccessesOperands(Operation *op) {
  auto declaring = dyn_cast<MemoryEffectOpInterface>(op);
  return declaring &&
         llvm::all_of(effectsDeclaredBy(declaring), [](const auto &effect) {
           return !isUnnamed(effect) &&
                  isa<MemoryEffects::Read, MemoryEffects::Write>(
                      effect.getEffect());
         });
}

Block *berth::scopeOfAlloca(Operation *alloca) {
  Region *region = alloca->getParentRegion();
  // The region of an unordered op may be all that a thread runs.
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
