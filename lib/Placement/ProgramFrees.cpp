// A free of the program's own that may also be of an argument cannot simply be
// replaced, and while it stays, none of its buffers can be placed. These take
// such frees apart, or out.

#include "Builders/StockOps.h"
#include "Placement/Erase.h"
#include "Placement/Steps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

// One free that has to stay can tie any number of others to it, through shared
// values and calls, so it is all of them or none.
bool berth::takeOverCalleeFrees(const Program &program) {
  if (!program.canReplaceCalleeFrees())
    return false;
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    const PointsTo &pointsTo = *model.pointsTo;
    for (OpOperand *use : pointsTo.frees()) {
      bool areOurs = isa<memref::DeallocOp>(use->getOwner()), isTied = false;
      for (unsigned index : pointsTo.originsOf(use->get())) {
        const Origin &origin = pointsTo.origins()[index];
        areOurs &= model.canReplaceFreesOf(origin);
        isTied |=
            origin.freedByCall ||
            (origin.kind == Origin::Kind::Argument && model.isReferenced());
      }
      if (isTied && !areOurs)
        return false;
      if (isTied)
        frees.insert(use->getOwner());
    }
  }
  eraseFrees(frees.getArrayRef());
  return !frees.empty();
}

/// Whether `memref` is a buffer of the function's own that stays in sight, or
/// at times one that it has by name.
static bool isOwnOrNamed(Value memref, const PointsTo &pointsTo) {
  bool mayBeOwn = false;
  for (unsigned index : pointsTo.originsOf(memref)) {
    const Origin &origin = pointsTo.origins()[index];
    mayBeOwn |= origin.isOwned();
    bool isNamed = origin.kind == Origin::Kind::Argument ||
                   origin.kind == Origin::Kind::Global ||
                   origin.value.getDefiningOp<memref::AllocaOp>();
    if (!isNamed && (!origin.isOwned() || origin.escapesAt))
      return false;
  }
  return mayBeOwn;
}

/// Upstream's ownership passes never give a function an argument to own, so
/// their ops free only its own buffers. They pass flags on, so they go
/// together.
static void findOwnershipOps(const FunctionModel &model,
                             SetVector<Operation *> &frees) {
  SmallVector<Operation *> ops;
  for (Operation *op : model.graph->ops()) {
    auto dealloc = dyn_cast<bufferization::DeallocOp>(op);
    if (!dealloc)
      continue;
    for (auto [memref, condition] :
         llvm::zip(dealloc.getMemrefs(), dealloc.getConditions())) {
      if (matchPattern(condition, m_Zero()))
        continue;
      bool isFlag = !matchPattern(condition, m_One());
      auto isArgument = [&](unsigned index) {
        return model.pointsTo->origins()[index].kind == Origin::Kind::Argument;
      };
      if (!isOwnOrNamed(memref, *model.pointsTo) &&
          !(isFlag &&
            llvm::all_of(model.pointsTo->originsOf(memref), isArgument)))
        return;
    }
    ops.push_back(op);
  }
  frees.insert_range(ops);
}

/// Writes, before `dealloc`, what frees each argument that it would have freed.
static void freeOnlyArguments(memref::DeallocOp dealloc,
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

bool berth::separateMixedFrees(const Program &program) {
  SetVector<Operation *> frees;
  for (const FunctionModel &model : program.functions()) {
    const PointsTo &pointsTo = *model.pointsTo;
    // A buffer that any other free has to keep is kept by all of them.
    if (!pointsTo.areFreesInSight() ||
        llvm::any_of(pointsTo.origins(), [](const Origin &origin) {
          return origin.isOwned() && origin.freedByCall;
        }))
      continue;
    findOwnershipOps(model, frees);
    for (OpOperand *use : pointsTo.frees()) {
      auto dealloc = dyn_cast<memref::DeallocOp>(use->getOwner());
      auto isOwned = [&](unsigned index) {
        return pointsTo.origins()[index].isOwned();
      };
      if (dealloc && isOwnOrNamed(use->get(), pointsTo) &&
          !llvm::all_of(pointsTo.originsOf(use->get()), isOwned)) {
        freeOnlyArguments(dealloc, pointsTo);
        frees.insert(dealloc);
      }
    }
  }
  eraseFrees(frees.getArrayRef());
  return !frees.empty();
}
