#include "Placement/Prepare/ProgramFrees.h"

#include "Builders/AllocOps.h"
#include "Placement/Deallocate/Guards.h"
#include "Placement/Rewrite/Erase.h"
#include "Placement/Trace.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

/// Whether a free of `origin` in `model` depends on the frees of another
/// function.
static bool isFreedAcrossCall(const Origin &origin,
                              const FunctionModel &model) {
  return origin.freedByCall ||
         (origin.kind == Origin::Kind::Argument && model.isReferenced());
}

// One free that has to stay can tie any number of others to it, through shared
// values and calls, so it is all of them or none.
bool berth::eraseCalleeFrees(const Program &program) {
  if (!program.canReplaceCalleeFrees())
    return false;
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    const PointsTo &pointsTo = *model.pointsTo;
    for (OpOperand *use : pointsTo.frees()) {
      bool isReplaceable = isa<memref::DeallocOp>(use->getOwner());
      bool crossesCall = false;
      for (unsigned index : pointsTo.originsOf(use->get())) {
        isReplaceable &= model.canReplaceFreesOf(pointsTo.origins()[index]);
        crossesCall |= isFreedAcrossCall(pointsTo.origins()[index], model);
      }
      if (!crossesCall)
        continue;
      if (!isReplaceable) {
        traceDeclined("erasing callees' frees", use->get().getLoc(),
                      "a free of it has to stay, and so all of them do");
        return false;
      }
      frees.insert(use->getOwner());
    }
  }
  eraseFrees(frees.getArrayRef());
  return !frees.empty();
}

/// Whether `memref` may be a buffer that the function owns and that does not
/// escape, and can otherwise only be an argument, a global or a stack buffer.
static bool isOwnedOrKnown(Value memref, const PointsTo &pointsTo) {
  bool mayBeOwned = false;
  for (unsigned index : pointsTo.originsOf(memref)) {
    const Origin &origin = pointsTo.origins()[index];
    mayBeOwned |= origin.isOwned();
    bool isKnown = origin.kind == Origin::Kind::Argument ||
                   origin.kind == Origin::Kind::Global ||
                   origin.value.getDefiningOp<memref::AllocaOp>();
    if (!isKnown && (!origin.isOwned() || origin.escapesAt))
      return false;
  }
  return mayBeOwned;
}

/// Whether `dealloc` frees only buffers of the function's own. Upstream's
/// ownership passes never give a function an argument to own, so the condition
/// for an argument is false unless it is the constant true.
static bool freesOnlyOwnedBuffers(bufferization::DeallocOp dealloc,
                                  const PointsTo &pointsTo) {
  auto isArgument = [&](unsigned index) {
    return pointsTo.origins()[index].kind == Origin::Kind::Argument;
  };
  for (auto [memref, condition] :
       llvm::zip(dealloc.getMemrefs(), dealloc.getConditions())) {
    if (matchPattern(condition, m_Zero()) || isOwnedOrKnown(memref, pointsTo))
      continue;
    if (matchPattern(condition, m_One()) ||
        !llvm::all_of(pointsTo.originsOf(memref), isArgument))
      return false;
  }
  return true;
}

/// Returns the function's `bufferization.dealloc`s if all of them can go, and
/// otherwise none. They pass conditions on to each other.
static SmallVector<Operation *>
findErasableOwnershipOps(const FunctionModel &model) {
  SmallVector<Operation *> ops;
  for (Operation *op : model.graph->ops()) {
    auto dealloc = dyn_cast<bufferization::DeallocOp>(op);
    if (!dealloc)
      continue;
    if (!freesOnlyOwnedBuffers(dealloc, *model.pointsTo)) {
      traceDeclined("splitting frees", op->getLoc(),
                    "it may free a buffer that the function does not own");
      return {};
    }
    ops.push_back(op);
  }
  return ops;
}

/// Writes, before `dealloc`, what frees each argument that it would have freed.
static void writeArgumentFrees(memref::DeallocOp dealloc,
                               const PointsTo &pointsTo) {
  for (unsigned index : pointsTo.originsOf(dealloc.getMemref())) {
    const Origin &origin = pointsTo.origins()[index];
    if (origin.kind != Origin::Kind::Argument)
      continue;
    ImplicitLocOpBuilder builder(dealloc.getLoc(), dealloc);
    Value freed = writeAddress(builder, dealloc.getMemref());
    Value same = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, freed,
                                       writeAddress(builder, origin.value));
    OpBuilder inside =
        scf::IfOp::create(builder, same, /*withElseRegion=*/false)
            .getThenBodyBuilder();
    writeFree(inside, dealloc.getLoc(), origin.value);
  }
}

/// Returns why all the frees of a function have to stay, or null. A buffer that
/// any other free has to keep is kept by all of them.
static const char *whyKeepAllFrees(const PointsTo &pointsTo) {
  if (!pointsTo.areFreesInSight())
    return "it cannot be told who owns a buffer that the function frees";
  for (const Origin &origin : pointsTo.origins())
    if (origin.isOwned() && origin.freedByCall)
      return "a callee frees one of the function's buffers";
  return nullptr;
}

bool berth::splitMixedFrees(const Program &program) {
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    const PointsTo &pointsTo = *model.pointsTo;
    if (const char *reason = whyKeepAllFrees(pointsTo)) {
      traceDeclined("splitting frees", model.function->getLoc(), reason);
      continue;
    }
    frees.insert_range(findErasableOwnershipOps(model));
    auto isOwned = [&](unsigned index) {
      return pointsTo.origins()[index].isOwned();
    };
    for (OpOperand *use : pointsTo.frees()) {
      auto dealloc = dyn_cast<memref::DeallocOp>(use->getOwner());
      if (dealloc && isOwnedOrKnown(use->get(), pointsTo) &&
          !llvm::all_of(pointsTo.originsOf(use->get()), isOwned)) {
        writeArgumentFrees(dealloc, pointsTo);
        frees.insert(dealloc);
      }
    }
  }
  eraseFrees(frees.getArrayRef());
  return !frees.empty();
}
