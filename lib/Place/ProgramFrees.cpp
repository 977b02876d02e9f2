// A free of the program's own that may also be of an argument cannot simply be
// replaced, and while it stays, none of its buffers can be placed. These take
// such frees apart, or out.

#include "Place/Erase.h"
#include "Place/Steps.h"
#include "Policy/StockOps.h"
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
    const Aliases &aliases = *model.aliases;
    for (OpOperand *use : aliases.frees()) {
      bool areOurs = isa<memref::DeallocOp>(use->getOwner()), isTied = false;
      for (unsigned index : aliases.originsOf(use->get())) {
        const Origin &origin = aliases.origins()[index];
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
static bool isOwnOrNamed(Value memref, const Aliases &aliases) {
  bool mayBeOwn = false;
  for (unsigned index : aliases.originsOf(memref)) {
    const Origin &origin = aliases.origins()[index];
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
        return model.aliases->origins()[index].kind == Origin::Kind::Argument;
      };
      if (!isOwnOrNamed(memref, *model.aliases) &&
          !(isFlag &&
            llvm::all_of(model.aliases->originsOf(memref), isArgument)))
        return;
    }
    ops.push_back(op);
  }
  frees.insert_range(ops);
}

/// Writes, before `dealloc`, what frees each argument that it would have freed.
static void freeOnlyArguments(memref::DeallocOp dealloc,
                              const Aliases &aliases) {
  for (unsigned index : aliases.originsOf(dealloc.getMemref())) {
    const Origin &origin = aliases.origins()[index];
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
    const Aliases &aliases = *model.aliases;
    // A buffer that any other free has to keep is kept by all of them.
    if (!aliases.areFreesInSight() ||
        llvm::any_of(aliases.origins(), [](const Origin &origin) {
          return origin.isOwned() && origin.freedByCall;
        }))
      continue;
    findOwnershipOps(model, frees);
    for (OpOperand *use : aliases.frees()) {
      auto dealloc = dyn_cast<memref::DeallocOp>(use->getOwner());
      auto isOwned = [&](unsigned index) {
        return aliases.origins()[index].isOwned();
      };
      if (dealloc && isOwnOrNamed(use->get(), aliases) &&
          !llvm::all_of(aliases.originsOf(use->get()), isOwned)) {
        freeOnlyArguments(dealloc, aliases);
        frees.insert(dealloc);
      }
    }
  }
  eraseFrees(frees.getArrayRef());
  return !frees.empty();
}
