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
#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Steps.h"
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
  /// The most elements that it has, if it is small.
  std::optional<int64_t> elements;
  bool repeats;
  bool isForeign;
};
} // namespace

static std::optional<int64_t> elementsIfSmall(memref::AllocaOp alloca,
                                              Facts &facts) {
  SmallVector<int64_t> shape(alloca.getType().getShape());
  for (auto [i, size] : llvm::enumerate(shape))
    if (ShapedType::isDynamic(size))
      if (std::optional<int64_t> bound =
              facts.extents.limits.maximumOf({alloca, i}))
        size = std::max<int64_t>(*bound, 0);
  auto most = MemRefType::get(shape, alloca.getType().getElementType());
  if (staticBytes(most, facts.layout).value_or(maxBytes) > maxStackBytes)
    return std::nullopt;
  return most.getNumElements();
}

/// On a device, or in an op that we do not know, the stack may be all there is.
static bool isInForeignRegion(Operation *op, const FlowGraph &graph) {
  while ((op = graph.nearestUnorderedParentOf(op)))
    if (!isa<LoopLikeOpInterface>(op) || op->hasAttr("mapping") ||
        !llvm::is_contained({"affine", "scf"},
                            op->getName().getDialectNamespace()))
      return true;
  return false;
}

static SmallVector<StackBuffer> findStackBuffers(Facts &facts) {
  const FlowGraph &graph = facts.graph;
  OriginSet freed = facts.pointsTo.freedOrigins();
  SmallVector<StackBuffer> buffers;
  for (auto [index, origin] : llvm::enumerate(facts.pointsTo.origins())) {
    auto alloca =
        origin.value ? origin.value.getDefiningOp<memref::AllocaOp>() : nullptr;
    if (alloca && !freed.test(index) && !origin.freedByCall &&
        origin.escape != Origin::Escape::SharedMemory &&
        !facts.lifetimes.isReturned(index) && graph.isReachable(alloca))
      buffers.push_back(
          {unsigned(index), alloca, elementsIfSmall(alloca, facts),
           graph.mayRepeat(alloca, &graph.function().getFunctionBody()),
           isInForeignRegion(alloca, graph)});
  }
  return buffers;
}

/// Has `body` give back its stack as it ends. Says whether that is new.
static bool restoreStackIn(Block &body) {
  if (llvm::any_of(body.getOps<LLVM::StackSaveOp>(),
                   [](Operation *op) { return marks::stackScope.isOn(op); }))
    return false;
  Location location = body.getParentOp()->getLoc();
  auto builder = OpBuilder::atBlockBegin(&body);
  auto top = LLVM::StackSaveOp::create(
      builder, location, LLVM::LLVMPointerType::get(builder.getContext()));
  builder.setInsertionPoint(body.getTerminator());
  for (Operation *op :
       {top.getOperation(),
        LLVM::StackRestoreOp::create(builder, location, top).getOperation()})
    marks::stackScope.set(op);
  return true;
}

/// Whether a small buffer that would grow the stack is sure of a place in the
/// arena.
static bool fitsArena(const StackBuffer &buffer, const Facts &facts) {
  return facts.usesArena && !facts.graph.unorderedParentOf(buffer.alloca) &&
         facts.pointsTo.origins()[buffer.origin].tables.empty() &&
         facts.ownership.takersOf(buffer.origin).size() < maxSlots;
}

/// Makes a dynamic buffer a view of a static one, which it gives.
static memref::AllocaOp makeStatic(const StackBuffer &buffer) {
  memref::AllocaOp alloca = buffer.alloca;
  OpBuilder builder(alloca);
  auto room = memref::AllocaOp::create(
      builder, alloca.getLoc(),
      MemRefType::Builder(alloca.getType()).setShape(*buffer.elements),
      alloca.getAlignmentAttr());
  foldSizes(alloca, alloca.getDynamicSizes());
  alloca.replaceAllUsesWith(writeDenseView(builder, alloca.getLoc(), room,
                                           alloca.getType(),
                                           alloca.getDynamicSizes()));
  alloca.erase();
  return room;
}

bool berth::scopeAllocas(Facts &facts, const Decision &) {
  bool changed = false;
  SmallVector<std::pair<StackBuffer, Block *>> hoisted;
  for (StackBuffer &buffer : findStackBuffers(facts)) {
    memref::AllocaOp alloca = buffer.alloca;
    bool isScoped = alloca->getParentOfType<memref::AllocaScopeOp>();
    if (!buffer.elements || (!buffer.repeats && !isScoped) ||
        facts.pointsTo.origins()[buffer.origin].escapesAt)
      continue;
    Operation *parent = facts.graph.nearestUnorderedParentOf(alloca);
    Region *region = alloca->getParentRegion();
    while (region->getParentOp() != (parent ? parent : facts.graph.function()))
      region = region->getParentRegion();
    if (parent && !buffer.isForeign)
      changed |= restoreStackIn(region->front());
    bool hasFixedRoom = !alloca->getNumOperands() ||
                        (alloca.getType().getLayout().isIdentity() &&
                         !fitsArena(buffer, facts));
    // The scope of a device's or a thread's region gives back its own stack.
    if (hasFixedRoom && !(buffer.isForeign && isScoped) &&
        (alloca->getBlock() != &region->front() ||
         (alloca->getNumOperands() && !buffer.isForeign)) &&
        !facts.lifetimes.outlivesNextInstance(buffer.origin))
      hoisted.emplace_back(buffer, &region->front());
  }
  for (auto &[buffer, home] : hoisted) {
    Operation *alloca =
        buffer.alloca->getNumOperands() ? makeStatic(buffer) : buffer.alloca;
    Operation *around = home->findAncestorOpInBlock(*alloca);
    if (around != alloca)
      alloca->moveBefore(around ? around : &home->back());
  }
  return changed || !hoisted.empty();
}

/// Whether buffers that Berth could manage escape into `table`. Its entries are
/// followed only if it is an allocation.
static bool holdsAllocations(unsigned table, const PointsTo &pointsTo) {
  auto isInTable = [&](Value operand) {
    return isMemRef(operand) && pointsTo.originsOf(operand).test(table);
  };
  return isTable(pointsTo.origins()[table].value) &&
         llvm::any_of(pointsTo.origins(), [&](const Origin &origin) {
           return origin.isOwned() && origin.escapesAt &&
                  llvm::any_of(origin.escapesAt->getOperands(), isInTable);
         });
}

bool berth::moveAllocas(Facts &facts, const Decision &) {
  SmallVector<memref::AllocaOp> moving;
  for (StackBuffer &buffer : findStackBuffers(facts)) {
    if (buffer.isForeign)
      continue;
    memref::AllocaOp alloca = buffer.alloca;
    Operation *escape = facts.pointsTo.origins()[buffer.origin].escapesAt;
    bool grows = buffer.repeats || !alloca.getType().hasStaticShape();
    if (escape && buffer.repeats)
      (emitRemark(alloca.getLoc()) << "this " << alloca.getType()
                                   << " stays on the stack, which grows each "
                                      "time it is made, since it escapes")
              .attachNote(escape->getLoc())
          << "because of this '" << escape->getName() << "'";
    if (!escape && (!buffer.elements || (grows && fitsArena(buffer, facts)) ||
                    holdsAllocations(buffer.origin, facts.pointsTo)))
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
