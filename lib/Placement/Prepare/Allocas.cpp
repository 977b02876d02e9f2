#include "Placement/Prepare/Allocas.h"

#include "Analysis/Access.h"
#include "Analysis/Sizes/ByteSize.h"
#include "Analysis/Views.h"
#include "Builders/AllocOps.h"
#include "Builders/ViewOps.h"
#include "Dialect/Marks.h"
#include "Placement/Prepare/MultiBuffer.h"
#include "Placement/Prepare/ReplaceAllocs.h"
#include "Placement/Trace.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace berth;

constexpr StringLiteral hoistAllocaStep = "hoisting an alloca";
constexpr StringLiteral moveAllocaStep = "moving off the stack";

/// A stack buffer up to this size is left to LLVM, which may need no memory
/// for it at all.
constexpr int64_t maxStackBytes = 1024;

namespace {
/// A `memref.alloca` that Berth may move.
struct StackBuffer {
  unsigned origin;
  memref::AllocaOp alloca;
  /// The most elements that it has, if it is small.
  std::optional<int64_t> smallElements;
  /// Whether it may be made twice in one call of the function.
  bool repeats;
  /// Whether it lies in the region of a device, a task or an unknown op, where
  /// the stack may be the only memory.
  bool isInForeignRegion;
};
} // namespace

static std::optional<int64_t>
elementsIfSmall(memref::AllocaOp alloca, const FunctionAnalyses &analyses) {
  SmallVector<int64_t> shape(alloca.getType().getShape());
  for (auto [i, size] : llvm::enumerate(shape))
    if (ShapedType::isDynamic(size))
      if (std::optional<int64_t> bound =
              analyses.sizes.maximumOf({alloca, int64_t(i)}))
        size = std::max<int64_t>(*bound, 0);
  auto largest = MemRefType::get(shape, alloca.getType().getElementType());
  if (staticBytes(largest, analyses.layout).value_or(maxBytes) > maxStackBytes)
    return std::nullopt;
  return largest.getNumElements();
}

/// Whether `op` is a parallel loop whose iterations run on the host.
static bool isHostParallelLoop(Operation *op) {
  return isa<LoopLikeOpInterface>(op) && !op->hasAttr("mapping") &&
         llvm::is_contained({"affine", "scf"},
                            op->getName().getDialectNamespace());
}

static bool isInForeignRegion(Operation *op, const FlowGraph &graph) {
  while ((op = graph.nearestUnorderedParentOf(op)))
    if (!isHostParallelLoop(op))
      return true;
  return false;
}

/// Returns why the `memref.alloca` of an origin must stay as written, or null.
static const char *whyLeaveAlloca(unsigned index, const OriginSet &freed,
                                  const FunctionAnalyses &analyses) {
  const Origin &origin = analyses.pointsTo.origins()[index];
  if (freed.test(index) || origin.freedByCall)
    return "the program may free it";
  if (origin.escape == Origin::Escape::SharedMemory)
    return "the threads of a workgroup share it";
  if (analyses.lifetimes.isReturned(index))
    return "it may be returned";
  if (!analyses.graph.isReachable(origin.value.getDefiningOp()))
    return "it is never reached";
  return nullptr;
}

static SmallVector<StackBuffer>
findStackBuffers(StringRef step, const FunctionAnalyses &analyses) {
  const FlowGraph &graph = analyses.graph;
  OriginSet freed = analyses.pointsTo.freedOrigins();
  SmallVector<StackBuffer> buffers;
  for (auto [index, origin] : llvm::enumerate(analyses.pointsTo.origins())) {
    auto alloca =
        origin.value ? origin.value.getDefiningOp<memref::AllocaOp>() : nullptr;
    if (!alloca)
      continue;
    if (const char *reason = whyLeaveAlloca(index, freed, analyses)) {
      traceDeclined(step, alloca.getLoc(), reason);
      continue;
    }
    buffers.push_back(
        {unsigned(index), alloca, elementsIfSmall(alloca, analyses),
         graph.mayRepeat(alloca, &graph.function().getFunctionBody()),
         isInForeignRegion(alloca, graph)});
  }
  return buffers;
}

/// Has `body` give back its stack as it ends. Returns false if it does already.
static bool restoreStackIn(Block &body) {
  if (llvm::any_of(body.getOps<LLVM::StackSaveOp>(),
                   [](Operation *op) { return marks::stackScope.isOn(op); }))
    return false;
  Location location = body.getParentOp()->getLoc();
  auto builder = OpBuilder::atBlockBegin(&body);
  auto save = LLVM::StackSaveOp::create(
      builder, location, LLVM::LLVMPointerType::get(builder.getContext()));
  builder.setInsertionPoint(body.getTerminator());
  auto restore = LLVM::StackRestoreOp::create(builder, location, save);
  marks::stackScope.set(save);
  marks::stackScope.set(restore);
  return true;
}

/// Whether a small buffer, once it is an allocation, is sure of a place in the
/// arena.
static bool isSureOfArena(const StackBuffer &buffer,
                          const FunctionAnalyses &analyses) {
  return analyses.usesArena &&
         !analyses.graph.unorderedParentOf(buffer.alloca) &&
         analyses.pointsTo.origins()[buffer.origin].tables.empty() &&
         analyses.ownership.ownersOfOrigin(buffer.origin).size() < maxSlots;
}

/// Makes a dynamic buffer a view of a static one, and returns the static one.
static memref::AllocaOp makeStatic(const StackBuffer &buffer) {
  memref::AllocaOp alloca = buffer.alloca;
  OpBuilder builder(alloca);
  auto largest = memref::AllocaOp::create(
      builder, alloca.getLoc(),
      MemRefType::Builder(alloca.getType()).setShape(*buffer.smallElements),
      alloca.getAlignmentAttr());
  forwardDynamicSizes(alloca, alloca.getDynamicSizes());
  alloca.replaceAllUsesWith(writeDenseView(builder, alloca.getLoc(), largest,
                                           alloca.getType(),
                                           alloca.getDynamicSizes()));
  alloca.erase();
  return largest;
}

/// Returns the first block of the region of `parent` that `op` lies in.
static Block *entryBlockAround(Operation *op, Operation *parent) {
  Region *region = op->getParentRegion();
  while (region->getParentOp() != parent)
    region = region->getParentRegion();
  return &region->front();
}

/// Returns why a small buffer is not made once in `target` instead, or null.
static const char *whyNotHoistAlloca(const StackBuffer &buffer, Block *target,
                                     const FunctionAnalyses &analyses) {
  memref::AllocaOp alloca = buffer.alloca;
  bool isDynamic = alloca->getNumOperands();
  if (isDynamic && !alloca.getType().getLayout().isIdentity())
    return "it is dynamic, and its layout is not the identity";
  if (isDynamic && isSureOfArena(buffer, analyses))
    return "it is dynamic, and sure of a place in the arena";
  if (buffer.isInForeignRegion &&
      alloca->getParentOfType<memref::AllocaScopeOp>())
    return "the scope of its device or thread gives back its stack";
  if (alloca->getBlock() == target && (!isDynamic || buffer.isInForeignRegion))
    return "no sequential op within its region repeats it";
  if (analyses.lifetimes.outlivesNextInstance(buffer.origin))
    return "several of its instances are live at once";
  return nullptr;
}

static void hoistAlloca(const StackBuffer &buffer, Block *target) {
  traceStep(hoistAllocaStep, buffer.alloca->getLoc(), "it is now made once");
  Operation *alloca =
      buffer.alloca->getNumOperands() ? makeStatic(buffer) : buffer.alloca;
  Operation *ancestor = target->findAncestorOpInBlock(*alloca);
  if (ancestor != alloca)
    alloca->moveBefore(ancestor ? ancestor : &target->back());
}

bool berth::hoistSmallAllocas(const FunctionAnalyses &analyses,
                              const StorageAssignment &) {
  SmallVector<Block *> iterations;
  SmallVector<std::pair<StackBuffer, Block *>> hoisted;
  for (StackBuffer &buffer : findStackBuffers(hoistAllocaStep, analyses)) {
    memref::AllocaOp alloca = buffer.alloca;
    bool isScoped = alloca->getParentOfType<memref::AllocaScopeOp>();
    if (!buffer.smallElements || (!buffer.repeats && !isScoped))
      continue;
    if (analyses.pointsTo.origins()[buffer.origin].escapesAt) {
      traceDeclined(hoistAllocaStep, alloca.getLoc(), "it escapes");
      continue;
    }
    Operation *parent = analyses.graph.nearestUnorderedParentOf(alloca);
    Block *target =
        entryBlockAround(alloca, parent ? parent : analyses.graph.function());
    if (parent && !buffer.isInForeignRegion)
      iterations.push_back(target);
    if (const char *reason = whyNotHoistAlloca(buffer, target, analyses))
      traceDeclined(hoistAllocaStep, alloca.getLoc(), reason);
    else
      hoisted.emplace_back(buffer, target);
  }

  bool changed = !hoisted.empty();
  for (Block *iteration : iterations)
    changed |= restoreStackIn(*iteration);
  for (auto &[buffer, target] : hoisted)
    hoistAlloca(buffer, target);
  return changed;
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

/// Returns why `buffer` stays on the stack, or null.
static const char *whyStayOnStack(const StackBuffer &buffer,
                                  const FunctionAnalyses &analyses) {
  if (buffer.isInForeignRegion)
    return "its region may have no other memory";
  if (analyses.pointsTo.origins()[buffer.origin].escapesAt)
    return "it escapes";
  if (!buffer.smallElements ||
      holdsAllocations(buffer.origin, analyses.pointsTo))
    return nullptr;
  memref::AllocaOp alloca = buffer.alloca;
  if (!buffer.repeats && alloca.getType().hasStaticShape())
    return "it is small, and made once";
  if (!isSureOfArena(buffer, analyses))
    return "it is small, and not sure of a place in the arena";
  return nullptr;
}

static void remarkOnGrowingStack(memref::AllocaOp alloca, Operation *escape) {
  InFlightDiagnostic remark = emitRemark(alloca.getLoc());
  remark << "this " << alloca.getType()
         << " stays on the stack, which grows each time it is made, since it "
            "escapes";
  remark.attachNote(escape->getLoc())
      << "because of this '" << escape->getName() << "'";
}

bool berth::moveAllocasOffStack(const FunctionAnalyses &analyses,
                                const StorageAssignment &) {
  SmallVector<memref::AllocaOp> moving;
  for (StackBuffer &buffer : findStackBuffers(moveAllocaStep, analyses)) {
    Operation *escape = analyses.pointsTo.origins()[buffer.origin].escapesAt;
    if (escape && buffer.repeats && !buffer.isInForeignRegion)
      remarkOnGrowingStack(buffer.alloca, escape);
    if (const char *reason = whyStayOnStack(buffer, analyses))
      traceDeclined(moveAllocaStep, buffer.alloca.getLoc(), reason);
    else
      moving.push_back(buffer.alloca);
  }

  for (memref::AllocaOp alloca : moving) {
    traceStep(moveAllocaStep, alloca.getLoc(), "it is now an allocation");
    OpBuilder builder(alloca);
    auto alloc = writeAlloc(builder, alloca.getLoc(), analyses.options.policy,
                            alloca.getType(), alloca.getDynamicSizes(),
                            alloca.getAlignment().value_or(1));
    alloc.getSymbolOperandsMutable().assign(alloca.getSymbolOperands());
    alloca.replaceAllUsesWith(alloc.getResult());
    alloca.erase();
  }
  return !moving.empty();
}
