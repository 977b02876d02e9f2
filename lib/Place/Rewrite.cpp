// Carries out a decision: arenas, views, deallocations and marks.

#include "Place/Decision.h"
#include "Place/Erase.h"
#include "Plan/Marks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace berth;

static void moveTo(OpBuilder &builder, const Site &site) {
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

static void writeFree(OpBuilder &builder, Value memref, const Policy &policy) {
  policy.free(builder, memref.getLoc(), memref)
      ->setAttr(marks::free, builder.getUnitAttr());
}

static void writeRelease(OpBuilder &builder, const Release &release,
                         const Policy &policy) {
  Location location = release.holder.getLoc();
  SmallVector<Value> rivals(release.rivals.getArrayRef());
  for (memref::GlobalOp global : release.rivalGlobals)
    rivals.push_back(memref::GetGlobalOp::create(
        builder, location, global.getType(), global.getSymName()));
  if (rivals.empty())
    return writeFree(builder, release.holder, policy);

  auto addressOf = [&](Value memref) -> Value {
    return memref::ExtractAlignedPointerAsIndexOp::create(builder, location,
                                                          memref);
  };
  Value address = addressOf(release.holder);
  Value alone;
  for (Value rival : rivals) {
    Value differs = arith::CmpIOp::create(
        builder, location, arith::CmpIPredicate::ne, address, addressOf(rival));
    alone = alone ? arith::AndIOp::create(builder, location, alone, differs)
                  : differs;
  }
  OpBuilder guarded =
      scf::IfOp::create(builder, location, alone, /*withElseRegion=*/false)
          .getThenBodyBuilder();
  writeFree(guarded, release.holder, policy);
}

static Value writeArena(const PlannedArena &planned, const FlowGraph &graph,
                        const Policy &policy) {
  FunctionOpInterface function = graph.function();
  auto builder = OpBuilder::atBlockBegin(&function.front());
  auto type = MemRefType::get({planned.bytes}, builder.getI8Type(), AffineMap(),
                              planned.memorySpace);
  Value arena =
      policy.allocate(builder, function.getLoc(), type, {}, planned.alignment);
  arena.getDefiningOp()->setAttr(marks::arena, builder.getUnitAttr());
  for (Block &block : function.getFunctionBody()) {
    if (block.back().getNumSuccessors())
      continue;
    builder.setInsertionPoint(&block.back());
    writeFree(builder, arena, policy);
  }
  return arena;
}

/// The view stands where the allocation stood: each time it runs, the buffer
/// starts anew.
static void writeView(Value buffer, const PlannedBuffer &planned, Value arena) {
  Operation *alloc = buffer.getDefiningOp();
  OpBuilder builder(alloc);
  Value offset =
      arith::ConstantIndexOp::create(builder, alloc->getLoc(), planned.offset);
  auto view = memref::ViewOp::create(builder, alloc->getLoc(), buffer.getType(),
                                     arena, offset, ValueRange());
  view->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
  view->setAttr(marks::alignment, builder.getI64IntegerAttr(planned.alignment));
  buffer.replaceAllUsesWith(view);
  alloc->erase();
}

void berth::rewrite(const Facts &facts, const Decision &decision,
                    const Policy &policy) {
  OpBuilder builder(facts.graph.function().getContext());
  for (const SiteReleases &here : decision.releases) {
    moveTo(builder, here.site);
    for (const Release &release : here.releases)
      writeRelease(builder, release, policy);
  }
  for (auto [origin, fate] : llvm::zip(facts.aliases.origins(), decision.fates))
    if (fate.kind == Fate::Kind::Unmanaged)
      origin.value.getDefiningOp()->setAttr(marks::unmanaged,
                                            builder.getUnitAttr());
  eraseFrees(decision.replacedFrees.getArrayRef());

  SmallVector<Value> arenas;
  for (const PlannedArena &planned : decision.plan.arenas)
    arenas.push_back(writeArena(planned, facts.graph, policy));
  for (auto [buffer, planned] :
       llvm::zip(decision.buffers, decision.plan.buffers)) {
    buffer.getDefiningOp()->setAttr(marks::buffer,
                                    builder.getStringAttr(planned.name));
    if (planned.arena)
      writeView(buffer, planned, arenas[*planned.arena]);
  }
}
