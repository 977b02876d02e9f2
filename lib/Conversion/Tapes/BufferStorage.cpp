#include "Conversion/Tapes/BufferStorage.h"

#include "Analysis/Sizes/TripCounts.h"
#include "Conversion/Tapes/Flat.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace berth;
using namespace berth::tape;

/// The most bytes that are allocated for slots that may not be needed.
constexpr int64_t maxUncertainSlotBytes = int64_t(64) << 20;

std::optional<ElementLayout> tape::viewableLayoutOf(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || !type.getLayout().isIdentity() || type.getMemorySpace())
    return std::nullopt;
  return elementLayout(withTapesAsBlocks(type.getElementType()),
                       DataLayout::closest(buffer.getDefiningOp()));
}

static int64_t requiredAlignmentOf(Value buffer) {
  auto stated = buffer.getDefiningOp()->getAttrOfType<IntegerAttr>("alignment");
  return std::max<int64_t>(viewableLayoutOf(buffer)->alignment,
                           stated ? stated.getValue().getLimitedValue() : 1);
}

std::optional<TapedSlots> tape::slotsFor(Value buffer, Block *scope,
                                         const FlowGraph &graph,
                                         SizeAnalysis &sizes,
                                         const Policy &policy) {
  auto alloc = buffer.getDefiningOp<memref::AllocOp>();
  if (!alloc)
    return std::nullopt;
  auto [count, isExact] = executionCountOf(alloc, scope, graph, sizes);
  if (!count)
    return std::nullopt;
  SizeContext &context = sizes.context();
  SizeExpr bytes = context.constant(viewableLayoutOf(buffer)->stride);
  for (int64_t i = 0; i < alloc.getType().getRank(); ++i) {
    SizeBounds size = sizes.boundsOf({buffer, i});
    if (!size.upper)
      return std::nullopt;
    isExact &= bool(size.exact);
    bytes = bytes * signedMax(size.upper, context.constant(0));
  }
  bytes = roundUp(
      bytes, std::max(requiredAlignmentOf(buffer), policy.alignmentIn({})));
  if (!isExact &&
      sizes.maximumOf(bytes * count).value_or(maxBytes) > maxUncertainSlotBytes)
    return std::nullopt;
  return TapedSlots{count, bytes};
}

IndexVariable tape::moveIntoSlots(Value buffer, TapedSlots slots, Block *scope,
                                  SizeMaterializer &sizes,
                                  const Policy &policy) {
  Operation *alloc = buffer.getDefiningOp();
  Operation *outer = scope->findAncestorOpInBlock(*alloc);
  ContainerWriter writer(outer ? outer : scope->getTerminator());
  writer.setLoc(alloc->getLoc());
  Value all = allocateArray(writer, "taped", writer.getI8Type(),
                            slots.count * slots.bytesEach, sizes, policy,
                            requiredAlignmentOf(buffer));
  IndexVariable next(writer);
  writer.setInsertionPoint(alloc);
  Value offset = next.load(writer);
  next.store(writer, writer.add(offset, sizes.materialize(slots.bytesEach)));
  buffer.replaceAllUsesWith(memref::ViewOp::create(
      writer, buffer.getType(), all, offset, alloc->getOperands()));
  alloc->erase();
  return next;
}

void tape::moveIntoKeeper(Value buffer, Value keeper, ChunkLowering &chunks) {
  Operation *op = buffer.getDefiningOp();
  auto type = cast<MemRefType>(buffer.getType());
  bool isAllocated = isa<memref::AllocOp, memref::AllocaOp>(op);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(buffer.getUses()));
  ContainerWriter writer(op->getNextNode());
  writer.setLoc(op->getLoc());
  SmallVector<Value> sizes =
      isAllocated
          ? getValueOrCreateConstantIndexOp(
                writer, op->getLoc(),
                getMixedValues(type.getShape(), op->getOperands(), writer))
          : writer.sizesOf(buffer);
  // The padding makes room to align the buffer further than a keeper does.
  int64_t padding = requiredAlignmentOf(buffer) > chunks.keptAlignment()
                        ? requiredAlignmentOf(buffer)
                        : 0;
  Value bytes = writer.multiply(writer.product(sizes),
                                writer.index(viewableLayoutOf(buffer)->stride));
  Value block = chunks.allocateKept(writer, keeper,
                                    writer.add(bytes, writer.index(padding)));
  Value offset = writer.index(0);
  if (padding) {
    auto address =
        memref::ExtractAlignedPointerAsIndexOp::create(writer, block);
    offset = arith::RemUIOp::create(writer, writer.subtract(offset, address),
                                    writer.index(padding));
  }
  Value view = memref::ViewOp::create(writer, type, block, offset,
                                      sequence::dynamicSizesOf(type, sizes));
  for (OpOperand *use : uses)
    use->set(view);
  // The result of a call is copied in, and placement frees the original.
  if (isAllocated)
    op->erase();
  else
    memref::CopyOp::create(writer, buffer, view);
}
