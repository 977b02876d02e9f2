#include "Placement/Prepare/HoistResults.h"

#include "Builders/AllocOps.h"
#include "Builders/ViewOps.h"
#include "Dialect/Marks.h"
#include "Placement/Prepare/ReplaceAllocs.h"
#include "Placement/Rewrite/CallOperands.h"
#include "Placement/Rewrite/ReservationWriter.h"
#include "Placement/Trace.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <map>

using namespace mlir;
using namespace berth;

constexpr StringLiteral hoistResultStep = "hoisting a result";

/// Returns the origins that a caller could not tell from the others that the
/// same result may be. A caller tells them apart by address, which a view may
/// have offset. And one that loses sight of a result frees none of them, so it
/// would also leak those that it was not given.
static OriginSet findAmbiguousResults(const FunctionAnalyses &analyses) {
  struct ReturnedBuffers {
    OriginSet origins;
    bool hasOffsetBase = false;
  };
  std::map<unsigned, ReturnedBuffers> results;
  for (OpOperand *use : analyses.returnedMemRefs()) {
    ReturnedBuffers &result = results[use->getOperandNumber()];
    result.origins |= analyses.pointsTo.originsOf(use->get());
    result.hasOffsetBase |= analyses.pointsTo.hasOffsetBase(use->get());
  }
  OriginSet ambiguous;
  for (const ReturnedBuffers &result : llvm::make_second_range(results))
    if (result.origins.count() > 1 &&
        (result.hasOffsetBase || analyses.model.resultsMayBeLost))
      ambiguous |= result.origins;
  return ambiguous;
}

/// Returns why the callers cannot allocate a returned buffer, or null.
static const char *whyNotHoistResult(unsigned origin,
                                     const OriginSet &ambiguous,
                                     const FunctionAnalyses &analyses,
                                     const StorageAssignment &assignment) {
  memref::AllocOp alloc = placeableAllocOf(origin, analyses, assignment);
  if (!alloc)
    return "it is no managed allocation whose size is known on entry";
  if (ambiguous.test(origin))
    return "a caller could not tell it from the others that may be returned";
  if (analyses.graph.unorderedParentOf(alloc))
    return "it is made in an unordered region";
  if (analyses.lifetimes.outlivesNextInstance(origin))
    return "several of its instances are live at once";
  return nullptr;
}

/// Adds an argument for `alloc`, which each call allocates. Returns the memref
/// that stands for `alloc` now.
static Value hoistToCallers(memref::AllocOp alloc,
                            const FunctionAnalyses &analyses,
                            ReservationWriter &writer) {
  // The argument has the buffer's type if the callers know its exact shape.
  // Otherwise it is a flat memref with room for the largest.
  const Reservation &reservation = analyses.reservations.at(alloc);
  bool hasExactShape =
      llvm::all_of(reservation.dynamicSizes,
                   std::mem_fn(&Reservation::DynamicSize::isTight));
  MemRefType type = alloc.getType();
  SmallVector<SizeExpr> sizes;
  if (hasExactShape) {
    for (const Reservation::DynamicSize &size : reservation.dynamicSizes)
      sizes.push_back(size.upper);
  } else if (reservation.constantBytes()) {
    type = MemRefType::Builder(type).setShape({reservation.constantFactor});
  } else {
    type = MemRefType::Builder(type).setShape({ShapedType::kDynamic});
    sizes.push_back(reservation.elementCount(analyses.sizes.context()));
  }

  appendCallOperand(analyses.model, [&](OpBuilder &caller, Operation *call) {
    SmallVector<Value> values = llvm::map_to_vector(sizes, [&](SizeExpr size) {
      return size.materializeForCall(caller, call);
    });
    auto buffer = writeAlloc(caller, alloc.getLoc(), analyses.options.policy,
                             type, values, analyses.alignmentOf(alloc));
    buffer->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
    return buffer;
  });

  FunctionOpInterface function = analyses.graph.function();
  (void)function.insertArgument(function.getNumArguments(), type, {},
                                alloc.getLoc());
  Value argument = function.getArguments().back();
  marks::result.set(argument);
  if (hasExactShape)
    return argument;
  writer.checkSizes(alloc, reservation);
  OpBuilder builder(alloc);
  return writeDenseView(builder, alloc.getLoc(), argument, alloc.getType(),
                        alloc.getDynamicSizes());
}

/// Has each caller use its own buffer, where the function returns just that.
static void bypassReturnedArguments(const FunctionModel &model) {
  FunctionOpInterface function = model.function;
  auto returns = function.getFunctionBody().getOps<func::ReturnOp>();
  if (!llvm::hasSingleElement(returns))
    return;
  for (OpOperand &use : (*returns.begin())->getOpOperands()) {
    Value value = use.get();
    if (auto cast = value.getDefiningOp<memref::CastOp>();
        cast && cast.getSource().getType() == value.getType())
      value = cast.getSource();
    auto argument = dyn_cast<BlockArgument>(value);
    if (!argument || !marks::result.isOn(argument))
      continue;
    for (Operation *call : model.calls)
      call->getResult(use.getOperandNumber())
          .replaceAllUsesWith(call->getOperand(argument.getArgNumber()));
  }
}

bool berth::hoistResultsToCallers(const FunctionAnalyses &analyses,
                                  const StorageAssignment &assignment) {
  assert(analyses.isInternal && "all calls must be known, to be changed");
  ArrayRef<Origin> origins = analyses.pointsTo.origins();
  OriginSet ambiguous = findAmbiguousResults(analyses);
  SmallVector<unsigned> chosen;
  for (auto [index, origin] : llvm::enumerate(origins)) {
    if (!origin.isOwned() || !analyses.lifetimes.isReturned(index))
      continue;
    if (const char *reason =
            whyNotHoistResult(index, ambiguous, analyses, assignment))
      traceDeclined(hoistResultStep, origin.value.getLoc(), reason);
    else
      chosen.push_back(index);
  }
  if (chosen.empty())
    return false;

  ReservationWriter writer(analyses.graph.function());
  SmallVector<AllocReplacement> replacements;
  for (unsigned index : chosen) {
    auto alloc = origins[index].value.getDefiningOp<memref::AllocOp>();
    traceStep(hoistResultStep, alloc.getLoc(), "the callers now allocate it");
    replacements.emplace_back(index, hoistToCallers(alloc, analyses, writer));
  }
  replaceAllocs(replacements, analyses.pointsTo, assignment);
  bypassReturnedArguments(analyses.model);
  return true;
}
