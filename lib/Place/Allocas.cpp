// Keeps stack buffers from overflowing the stack.
//
// A large one becomes an allocation, which is then placed like any other. A
// small one never costs a call of `malloc`. Where a loop makes it, it is made
// once before the loop instead, or in a parallel loop given back by each
// iteration:
//
//   scf.parallel ... {             scf.parallel ... {
//     scf.for ... {                  %top = llvm.intr.stacksave
//       %t = memref.alloca    =>     %t = memref.alloca
//       ...                          scf.for ... { ... }
//     }                              llvm.intr.stackrestore %top
//   }                              }
//
// A `memref.alloca_scope` would say the same, but stock lowering fails on one
// that has control flow.

#include "Analysis/Access.h"
#include "Analysis/Sizes.h"
#include "Place/Steps.h"
#include "Plan/Marks.h"
#include "Policy/StockOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

/// A stack buffer up to this size is left to LLVM, which may need no memory
/// for it at all.
constexpr int64_t maxStackBytes = 1024;

namespace {
/// A `memref.alloca` that Berth may move.
struct StackBuffer {
  unsigned origin;
  memref::AllocaOp alloca;
  bool isSmall;
  bool repeats;
};
} // namespace

static bool isSmall(memref::AllocaOp alloca, Facts &facts) {
  MemRefType type = alloca.getType();
  SmallVector<int64_t> most(type.getShape());
  for (auto [i, size] : llvm::enumerate(most))
    if (ShapedType::isDynamic(size))
      if (std::optional<int64_t> bound =
              facts.extents.limits.maximumOf({alloca, i}))
        size = std::max<int64_t>(*bound, 0);
  return staticBytes(MemRefType::get(most, type.getElementType()), facts.layout)
             .value_or(maxBytes) <= maxStackBytes;
}

/// On a device, or in an op that we do not know, the stack may be all there is.
static bool isInForeignRegion(Operation *op, const FlowGraph &graph) {
  while ((op = graph.nearestOpaqueParentOf(op)))
    if (!isa<LoopLikeOpInterface>(op) || op->hasAttr("mapping") ||
        !llvm::is_contained({"affine", "scf"},
                            op->getName().getDialectNamespace()))
      return true;
  return false;
}

static SmallVector<StackBuffer> findStackBuffers(Facts &facts) {
  const FlowGraph &graph = facts.graph;
  OriginSet freed = facts.aliases.freedOrigins();
  SmallVector<StackBuffer> buffers;
  for (auto [index, origin] : llvm::enumerate(facts.aliases.origins())) {
    auto alloca =
        origin.value ? origin.value.getDefiningOp<memref::AllocaOp>() : nullptr;
    if (alloca && !freed.test(index) && !origin.freedByCall &&
        origin.escape != Origin::Escape::SharedMemory &&
        !facts.lifetimes.isReturned(index) && graph.isReachable(alloca) &&
        !isInForeignRegion(alloca, graph))
      buffers.push_back(
          {unsigned(index), alloca, isSmall(alloca, facts),
           graph.mayRepeat(alloca, &graph.function().getFunctionBody())});
  }
  return buffers;
}

/// Has `body` give back its stack as it ends. Says whether that is new.
static bool restoreStackIn(Block &body) {
  if (llvm::any_of(body.getOps<LLVM::StackSaveOp>(), [](Operation *op) {
        return op->hasAttr(marks::stackScope);
      }))
    return false;
  Location location = body.getParentOp()->getLoc();
  auto builder = OpBuilder::atBlockBegin(&body);
  auto top = LLVM::StackSaveOp::create(
      builder, location, LLVM::LLVMPointerType::get(builder.getContext()));
  builder.setInsertionPoint(body.getTerminator());
  for (Operation *op :
       {top.getOperation(),
        LLVM::StackRestoreOp::create(builder, location, top).getOperation()})
    op->setAttr(marks::stackScope, builder.getUnitAttr());
  return true;
}

bool berth::scopeAllocas(Facts &facts, const Decision &) {
  bool changed = false;
  for (auto [origin, alloca, isSmall, repeats] : findStackBuffers(facts)) {
    bool isScoped = alloca->getParentOfType<memref::AllocaScopeOp>();
    if (!isSmall || (!repeats && !isScoped) ||
        facts.aliases.origins()[origin].escapesAt)
      continue;
    Operation *loop = facts.graph.nearestOpaqueParentOf(alloca);
    Block &home =
        loop ? loop->getRegion(0).front() : facts.graph.function().front();
    if (loop)
      changed |= restoreStackIn(home);
    if (alloca->getBlock() == &home || alloca->getNumOperands() ||
        facts.lifetimes.outlivesNextInstance(origin))
      continue;
    Operation *around = home.findAncestorOpInBlock(*alloca);
    alloca->moveBefore(around ? around : &home.back());
    changed = true;
  }
  return changed;
}

/// Whether buffers that Berth could manage escape into `table`. Its entries are
/// followed only if it is an allocation.
static bool holdsAllocations(unsigned table, const Aliases &aliases) {
  auto isInTable = [&](Value operand) {
    return isMemRef(operand) && aliases.originsOf(operand).test(table);
  };
  return isTable(aliases.origins()[table].value) &&
         llvm::any_of(aliases.origins(), [&](const Origin &origin) {
           return origin.isOwned() && origin.escapesAt &&
                  llvm::any_of(origin.escapesAt->getOperands(), isInTable);
         });
}

/// Whether a small buffer that would grow the stack is sure of a place in the
/// arena.
static bool fitsArena(const StackBuffer &buffer, const Facts &facts) {
  return facts.usesArena && !facts.graph.opaqueParentOf(buffer.alloca) &&
         facts.aliases.origins()[buffer.origin].tables.empty() &&
         facts.holders.takersOf(buffer.origin).size() < maxSlots;
}

bool berth::moveAllocas(Facts &facts, const Decision &) {
  SmallVector<memref::AllocaOp> moving;
  for (StackBuffer &buffer : findStackBuffers(facts)) {
    memref::AllocaOp alloca = buffer.alloca;
    Operation *escape = facts.aliases.origins()[buffer.origin].escapesAt;
    bool grows = buffer.repeats || !alloca.getType().hasStaticShape();
    if (escape && buffer.repeats)
      (emitRemark(alloca.getLoc()) << "this " << alloca.getType()
                                   << " stays on the stack, which grows each "
                                      "time it is made, since it escapes")
              .attachNote(escape->getLoc())
          << "because of this '" << escape->getName() << "'";
    if (!escape && (!buffer.isSmall || (grows && fitsArena(buffer, facts)) ||
                    holdsAllocations(buffer.origin, facts.aliases)))
      moving.push_back(alloca);
  }

  for (memref::AllocaOp alloca : moving) {
    OpBuilder builder(alloca);
    auto alloc = writeAlloc(builder, alloca.getLoc(), facts.options.policy,
                            alloca.getType(), alloca.getDynamicSizes(),
                            alloca.getAlignment().value_or(1));
    alloc.getSymbolOperandsMutable().assign(alloca.getSymbolOperands());
    alloca.replaceAllUsesWith(alloc.getResult());
    alloca.erase();
  }
  return !moving.empty();
}
