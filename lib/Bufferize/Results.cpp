#include "Bufferize/Results.h"

#include "Analysis/Access.h"
#include "Analysis/Holders.h"
#include "Analysis/Program.h"
#include "Bufferize/Duplicate.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

/// The returned operands that may be neither the function's own nor, where that
/// is allowed, an argument, or that may share a buffer with an earlier one.
static SmallVector<OpOperand *> findShared(const FunctionModel &model,
                                           ArrayRef<bool> considered,
                                           bool argumentsAllowed) {
  const Aliases &aliases = *model.aliases;
  Holders holders(model.graph, aliases);
  auto mayBeReturned = [&](unsigned index) {
    const Origin &origin = aliases.origins()[index];
    if (origin.kind == Origin::Kind::Argument)
      return argumentsAllowed;
    if (origin.kind == Origin::Kind::Other)
      return !origin.value.getDefiningOp<memref::AllocaOp>();
    return origin.isOwned() && !origin.escapesAt;
  };
  auto isOwned = [&](unsigned index) {
    return aliases.origins()[index].isOwned();
  };

  SmallVector<OpOperand *> shared;
  for (Operation *op : model.graph.ops()) {
    if (!model.graph.isReturn(op))
      continue;
    SmallVector<Value> kept;
    for (auto [use, wanted] : llvm::zip(op->getOpOperands(), considered)) {
      Value value = use.get();
      if (!wanted || !isMemRef(value))
        continue;
      const OriginSet &origins = aliases.originsOf(value);
      auto overlaps = [&](Value earlier) {
        OriginSet common = origins;
        common &= aliases.originsOf(earlier);
        return (!argumentsAllowed || llvm::any_of(common, isOwned)) &&
               holders.mayShare(earlier, value);
      };
      if (llvm::all_of(origins, mayBeReturned) && llvm::none_of(kept, overlaps))
        kept.push_back(value);
      else
        shared.push_back(&use);
    }
  }
  return shared;
}

static void copyResult(OpOperand &use, const Policy &policy) {
  Operation *op = use.getOwner();
  OpBuilder builder(op);
  if (Value copy = duplicate(builder, op->getLoc(), use.get(), policy))
    use.set(copy);
  else
    emitWarning(op->getLoc())
        << "result " << use.getOperandNumber()
        << " may not be an allocation of its own, and " << use.get().getType()
        << " cannot be copied into one; return a ranked, strided memref";
}

void berth::separateTensorResults(ModuleOp module, const TensorResults &results,
                                  const Policy &policy) {
  Program program(module);
  for (const FunctionModel &model : program.functions())
    if (model.referenced)
      for (OpOperand *use :
           findShared(model, results.lookup(model.graph.function()),
                      /*argumentsAllowed=*/true))
        copyResult(*use, policy);
}

/// Leaves `function` with one call of its former body, and gives the return.
static Operation *moveBodyAside(func::FuncOp function, ModuleOp module) {
  OpBuilder builder(function);
  Location location = function.getLoc();
  auto body =
      func::FuncOp::create(location, (function.getName() + ".body").str(),
                           function.getFunctionType());
  body.setPrivate();
  body.getBody().takeBody(function.getBody());
  StringAttr name = SymbolTable(function->getParentOp())
                        .insert(body, function->getIterator());
  (void)SymbolTable::replaceAllSymbolUses(function, name, module);

  builder.setInsertionPointToStart(function.addEntryBlock());
  auto call =
      func::CallOp::create(builder, location, body, function.getArguments());
  return func::ReturnOp::create(builder, location, call.getResults());
}

void berth::separatePublicResults(ModuleOp module, const Policy &policy) {
  Program program(module);
  for (const FunctionModel &model : program.functions()) {
    auto function = dyn_cast<func::FuncOp>(*model.graph.function());
    if (!function || !function.isPublic())
      continue;
    SmallVector<OpOperand *> shared =
        findShared(model, SmallVector<bool>(function.getNumResults(), true),
                   /*argumentsAllowed=*/false);
    if (model.referenced && !shared.empty()) {
      Operation *exit = moveBodyAside(function, module);
      llvm::SetVector<OpOperand *> outer;
      for (OpOperand *use : shared)
        outer.insert(&exit->getOpOperand(use->getOperandNumber()));
      shared.assign(outer.begin(), outer.end());
    }
    for (OpOperand *use : shared)
      copyResult(*use, policy);
  }
}
