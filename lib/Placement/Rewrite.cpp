// Carries out a decision: arenas, views, deallocations and marks.

#include "Analysis/Sizes/ByteSize.h"
#include "Builders/StockOps.h"
#include "Dialect/Marks.h"
#include "Placement/Erase.h"
#include "Placement/Shadows.h"
#include "Placement/Shift.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

void berth::moveTo(OpBuilder &builder, const Site &site) {
  if (site.kind == Site::Kind::BlockStart)
    return builder.setInsertionPointToStart(site.block);
  if (site.kind == Site::Kind::After)
    return builder.setInsertionPointAfter(site.op);
  if (site.kind == Site::Kind::Before || isa<cf::BranchOp>(site.op))
    return builder.setInsertionPoint(site.op);

  Block *target = site.op->getSuccessor(site.successor);
  Location location = site.op->getLoc();
  Block *between = builder.createBlock(
      site.op->getParentRegion(), std::next(site.op->getBlock()->getIterator()),
      target->getArgumentTypes(),
      SmallVector<Location>(target->getNumArguments(), location));
  site.op->setSuccessor(between, site.successor);
  builder.setInsertionPoint(
      cf::BranchOp::create(builder, location, target, between->getArguments()));
}

Value berth::writeAddress(OpBuilder &builder, Value memref) {
  auto address = memref::ExtractAlignedPointerAsIndexOp::create(
      builder, memref.getLoc(), memref);
  marks::compare.set(address);
  return address;
}

/// Null if the buffer is always freed.
static Value writeGuard(OpBuilder &builder, const Release &release,
                        Shadows &shadows) {
  Location location = release.holder.getLoc();
  Value guard =
      release.flagged ? shadows.of(release.holder, Shadow::Flag) : Value();
  if (release.rivals.empty() && release.rivalGlobals.empty() &&
      release.rivalTables.empty())
    return guard;

  auto blockOf = [&](Value memref) {
    return release.shifted ? shadows.of(memref, Shadow::Block)
                           : writeAddress(builder, memref);
  };
  Value address = blockOf(release.holder);
  auto andIsNot = [&](OpBuilder &at, Value sofar, Value other) -> Value {
    auto differs = arith::CmpIOp::create(at, location, arith::CmpIPredicate::ne,
                                         address, other);
    marks::compare.set(differs);
    return sofar ? arith::AndIOp::create(at, location, sofar, differs)
                 : Value(differs);
  };
  for (Value rival : release.rivals)
    guard = andIsNot(builder, guard, blockOf(rival));
  for (memref::GlobalOp global : release.rivalGlobals)
    guard =
        andIsNot(builder, guard,
                 writeAddress(builder, memref::GetGlobalOp::create(
                                           builder, location, global.getType(),
                                           global.getSymName())));
  for (Value table : llvm::make_first_range(release.rivalTables)) {
    if (!guard)
      guard = arith::ConstantOp::create(builder, location,
                                        builder.getBoolAttr(true));
    guard =
        forEachEntry(builder, table, guard,
                     [&](OpBuilder &inside, ValueRange at, ValueRange sofar) {
                       Value entry =
                           memref::LoadOp::create(inside, location, table, at);
                       return SmallVector<Value>{andIsNot(
                           inside, sofar[0], writeAddress(inside, entry))};
                     })
            .front();
  }
  return guard;
}

OpBuilder berth::writeIfLast(OpBuilder &builder, const Release &release,
                             Shadows &shadows) {
  Value guard = writeGuard(builder, release, shadows);
  return guard ? scf::IfOp::create(builder, release.holder.getLoc(), guard,
                                   /*withElseRegion=*/false)
                     .getThenBodyBuilder()
               : builder;
}

static void freeAtEndOf(Operation *task, Value buffer) {
  for (Block &block : task->getRegion(0)) {
    if (!block.hasNoSuccessors())
      continue;
    OpBuilder builder(block.getTerminator());
    writeFree(builder, buffer.getLoc(), buffer)
        ->setAttr(marks::free, builder.getUnitAttr());
  }
}

static void writeReleases(const Facts &facts, const Decision &decision) {
  Shadows shadows(facts, decision.fates);
  for (const SiteReleases &here : decision.releases) {
    for (const Release &release : here.releases) {
      if (release.flagged)
        shadows.of(release.holder, Shadow::Flag);
      if (!release.shifted)
        continue;
      shadows.of(release.holder, Shadow::Block);
      for (Value rival : release.rivals)
        shadows.of(rival, Shadow::Block);
    }
  }

  OpBuilder builder(facts.graph.function().getContext());
  auto write = [&](bool onEdges) {
    for (const SiteReleases &here : decision.releases) {
      if (onEdges != (here.site.kind == Site::Kind::Edge))
        continue;
      moveTo(builder, here.site);
      for (const Release &release : here.releases) {
        OpBuilder at = writeIfLast(builder, release, shadows);
        writeFree(at, release.holder.getLoc(), release.holder)
            ->setAttr(marks::free, at.getUnitAttr());
      }
    }
  };
  // A shadow goes right after its memref, and so before a free that is there
  // already. It must travel along an edge before that is split.
  write(/*onEdges=*/false);
  shadows.connect();
  write(/*onEdges=*/true);
  shadows.finish();
}

/// The view stands where the allocation stood: each time it runs, the buffer
/// starts anew.
static void replace(memref::AllocOp alloc, const PlannedBuffer &planned,
                    Operation *view) {
  view->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
  view->setAttr(marks::alignment,
                Builder(alloc).getI64IntegerAttr(planned.alignment));
  alloc->replaceAllUsesWith(view);
  alloc.erase();
}

static void writeView(memref::AllocOp alloc, const PlannedBuffer &planned,
                      Value arena, Value offset) {
  OpBuilder builder(alloc);
  if (!offset)
    offset = arith::ConstantIndexOp::create(
        builder, alloc.getLoc(),
        planned.inResult ? planned.inResult->offset : *planned.offset);
  replace(alloc, planned,
          memref::ViewOp::create(builder, alloc.getLoc(), alloc.getType(),
                                 arena, offset, alloc.getDynamicSizes()));
}

/// For a guest of a result argument, which is not made of bytes.
static void writeCast(memref::AllocOp alloc, const PlannedBuffer &planned,
                      Value host, const DataLayout &layout) {
  OpBuilder builder(alloc);
  MemRefType type = alloc.getType();
  int64_t first = planned.inResult->offset /
                  elementLayout(type.getElementType(), layout)->stride;
  auto cast = memref::ReinterpretCastOp::create(
      builder, alloc.getLoc(), shifted(type, first), host, first,
      type.getShape(), type.getStridesAndOffset().first);
  replace(alloc, planned, cast);
  shiftViews(cast, first);
}

LogicalResult berth::rewrite(Facts &facts, const Decision &decision) {
  Builder builder(facts.graph.function().getContext());
  for (auto [origin, fate] :
       llvm::zip(facts.pointsTo.origins(), decision.fates))
    if (fate.kind == Fate::Kind::Unmanaged)
      marks::unmanaged.set(origin.value.getDefiningOp());
  OriginSet freed = facts.pointsTo.freedOrigins();
  for (auto [index, origin, fate] :
       llvm::enumerate(facts.pointsTo.origins(), decision.fates))
    if (fate.isHandedOver && !freed.test(index))
      freeAtEndOf(fate.cause, origin.value);
  writeReleases(facts, decision);

  SmallVector<Value> arenas;
  for (auto [index, planned, size] :
       llvm::enumerate(decision.plan.arenas, decision.arenaSizes)) {
    bool isNeeded =
        planned.provider == Provider::Caller ||
        llvm::any_of(decision.plan.buffers, [&](const PlannedBuffer &buffer) {
          return buffer.arena == index;
        });
    FailureOr<Value> arena =
        isNeeded ? writeArena(facts, planned, size) : Value();
    if (failed(arena))
      return failure();
    arenas.push_back(*arena);
  }
  llvm::SmallDenseMap<int64_t, Value> hosts;
  for (const Host &host : decision.hosts)
    hosts[host.result] = writeHost(facts, host);
  for (auto [buffer, planned, offset] :
       llvm::zip(decision.buffers, decision.plan.buffers, decision.offsets)) {
    buffer.getDefiningOp()->setAttr(marks::buffer,
                                    builder.getStringAttr(planned.name));
    if (!planned.arena && !planned.inResult)
      continue;
    auto alloc = buffer.getDefiningOp<memref::AllocOp>();
    facts.extents.hold(alloc);
    Value memory = planned.arena ? arenas[*planned.arena]
                                 : hosts.at(planned.inResult->result);
    if (planned.inResult && isa<BlockArgument>(memory))
      writeCast(alloc, planned, memory, facts.layout);
    else
      writeView(alloc, planned, memory, offset);
  }
  facts.extents.formulas.release();
  eraseFrees(decision.replacedFrees.getArrayRef());
  return success();
}
