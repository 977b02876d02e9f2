#include "Conversion/Bufferize/Results.h"

#include "Analysis/Access.h"
#include "Analysis/Ownership.h"
#include "Analysis/Program.h"
#include "Builders/CopyOps.h"
#include "Conversion/Bufferize/Copies.h"
#include "Dialect/Marks.h"
#include "Transforms/Boundary/Entry.h"
#include "Transforms/Boundary/Wrappers.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace berth;

/// Returns the origins that a program which frees buffers in ways that cannot
/// be followed has seen to itself. It would not free a copy of one.
static OriginSet findSelfManaged(const FunctionModel &model,
                                 bool calleeFreesStay, bool isForOutside) {
  const PointsTo &pointsTo = *model.pointsTo;
  auto isOwned = [&](unsigned index) {
    return pointsTo.origins()[index].isOwned();
  };
  OriginSet selfManaged;
  bool isOutOfSight = !pointsTo.areFreesInSight();
  bool isTiedToCallee =
      calleeFreesStay &&
      llvm::any_of(pointsTo.origins(), std::mem_fn(&Origin::freedByCall));
  for (OpOperand *use : pointsTo.frees())
    if (isOutOfSight ||
        (isTiedToCallee && isa<memref::DeallocOp>(use->getOwner())))
      for (unsigned index :
           llvm::make_filter_range(pointsTo.originsOf(use->get()), isOwned))
        selfManaged.set(index);
  if (isForOutside &&
      llvm::any_of(model.callees, [](const FunctionModel *callee) {
        return !callee->pointsTo->areFreesInSight();
      }))
    for (auto [index, origin] : llvm::enumerate(pointsTo.origins()))
      if (origin.kind == Origin::Kind::Unknown &&
          origin.value.getDefiningOp<CallOpInterface>())
        selfManaged.set(index);

  return selfManaged;
}

/// Returns the operands of returns that may be neither the function's own nor
/// an argument that may be returned, or that may share a buffer with an earlier
/// one.
///
/// A caller within the module follows any argument. One from outside passes
/// `donated`: it must know before the call which result is which argument.
static SmallVector<OpOperand *> findShared(const FunctionModel &model,
                                           bool calleeFreesStay,
                                           ArrayRef<bool> considered,
                                           const BitVector *donated) {
  const PointsTo &pointsTo = *model.pointsTo;
  std::optional<Ownership> ownership;
  auto mayBeOneBuffer = [&](Value a, Value b) {
    if (!ownership)
      ownership.emplace(*model.graph, pointsTo);
    return ownership->mayOwnSameInstance(a, b);
  };
  auto mayBeReturned = [&](unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    if (origin.kind == Origin::Kind::Argument)
      return !donated;
    if (origin.kind == Origin::Kind::Other)
      return !origin.value.getDefiningOp<memref::AllocaOp>();
    return origin.isOwned() && !origin.escapesAt;
  };
  // A copy would miss what other threads are yet to write.
  auto isBusy = [&](unsigned index) {
    const Origin &origin = pointsTo.origins()[index];
    return !origin.tasks.empty() ||
           origin.escape == Origin::Escape::SharedMemory;
  };
  auto isDonated = [&](const OriginSet &origins) {
    if (!donated || origins.count() != 1)
      return false;
    const Origin &origin = pointsTo.origins()[origins.front()];
    return origin.kind == Origin::Kind::Argument &&
           donated->test(origin.argumentNumber());
  };

  OriginSet selfManaged = findSelfManaged(model, calleeFreesStay,
                                          /*isForOutside=*/donated != nullptr);

  SmallVector<OpOperand *> shared;
  for (Operation *op : model.graph->ops()) {
    if (!model.graph->isReturn(op))
      continue;
    SmallVector<Value> kept;
    for (auto [use, wanted] : llvm::zip(op->getOpOperands(), considered)) {
      Value value = use.get();
      if (!wanted || !isMemRef(value))
        continue;
      const OriginSet &origins = pointsTo.originsOf(value);
      auto overlaps = [&](Value earlier) {
        return (donated || origins.intersects(pointsTo.originsOf(earlier))) &&
               mayBeOneBuffer(earlier, value);
      };

      if (origins.intersects(selfManaged) || llvm::any_of(origins, isBusy) ||
          ((isDonated(origins) || llvm::all_of(origins, mayBeReturned)) &&
           llvm::none_of(kept, overlaps)))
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

void berth::copyLentTensors(ModuleOp module) {
  SymbolTableCollection symbols;
  module.walk([&](func::CallOp call) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    for (OpResult result : call.getResults())
      if (isa<RankedTensorType>(result.getType()) && callee &&
          marks::lent.isOn(MarkSite::result(callee, result.getResultNumber())))
        giveUsersCopy(result);
  });
}

void berth::separateTensorResults(ModuleOp module, const TensorResults &results,
                                  const Policy &policy) {
  Program program(module);
  bool calleeFreesStay = !program.canReplaceCalleeFrees();
  for (const FunctionModel &model : program.functions())
    if (model.isReferenced())
      for (OpOperand *use :
           findShared(model, calleeFreesStay, results.lookup(model.function),
                      /*donated=*/nullptr))
        copyResult(*use, policy);
}

/// Reports a result that may be an argument on which a task still works. It
/// must be copied, and a copy would miss what the task is yet to write.
static LogicalResult checkNoBusyArgument(const FunctionModel &model,
                                         const BitVector &donated) {
  for (auto [number, result] : llvm::enumerate(model.summary.results))
    for (unsigned argument : result.arguments)
      if (!donated.test(argument) &&
          !model.summary.arguments[argument].tasks.empty())
        return emitError(model.function->getLoc())
               << "result " << number << " may be argument " << argument
               << ", which cannot be copied while a task may still work on it; "
                  "wait for the task first, or give --donate "
               << argument;
  return success();
}

LogicalResult berth::separatePublicResults(ModuleOp module,
                                           FunctionOpInterface entry,
                                           const CompileOptions &options) {
  const Policy &policy = options.policy;
  Program program(module);
  bool calleeFreesStay = !program.canReplaceCalleeFrees();
  std::optional<SymbolReferences> references;
  for (FunctionModel &model : program.functions()) {
    auto function = dyn_cast<func::FuncOp>(*model.function);
    if (!function || !function.isPublic())
      continue;
    BitVector donated = model.function == entry
                            ? donatedArguments(entry, options)
                            : BitVector(function.getNumArguments());
    if (failed(checkNoBusyArgument(model, donated)))
      return failure();
    SmallVector<OpOperand *> shared =
        findShared(model, calleeFreesStay,
                   SmallVector<bool>(function.getNumResults(), true), &donated);
    if (model.isReferenced() && !shared.empty()) {
      if (!references)
        references.emplace(module);
      Operation *exit = references->moveBodyAside(function);
      llvm::SetVector<OpOperand *> outer;
      for (OpOperand *use : shared)
        outer.insert(&exit->getOpOperand(use->getOperandNumber()));
      shared.assign(outer.begin(), outer.end());
    }
    for (OpOperand *use : shared)
      copyResult(*use, policy);
  }
  return success();
}
