// Checks what is particular to a result that other buffers lie in. Overlap,
// bounds and alignment are as in any arena.

#include "Dialect/Marks.h"
#include "Verify/Checks.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

/// Whether `value` can only be one of the memrefs that flow into it.
static bool isPassedOn(OpResult value, const UseModel &uses) {
  Operation *op = value.getOwner();
  if (!isa<CallOpInterface>(op))
    return ControlFlow::isOrdered(op) ||
           (isa<ViewLikeOpInterface, memref::TransposeOp, SelectLikeOpInterface,
                memref::DistinctObjectsOp>(op) &&
            llvm::any_of(op->getOperands(), isMemRef));
  ReturnedBuffer returned = uses.resultOf(value);
  return !returned.fresh && !returned.foreign;
}

/// Returns the values that may refer to memory other than `arena`.
static SetVector<Value> findOtherBuffers(Value arena,
                                         const ControlFlow &control,
                                         const UseModel &uses) {
  SmallVector<Value> sources;
  llvm::copy_if(control.function().getArguments(), std::back_inserter(sources),
                isMemRef);
  control.function().walk([&](Operation *op) {
    for (OpResult result : op->getResults())
      if (isMemRef(result) && result != arena && !isPassedOn(result, uses))
        sources.push_back(result);
  });
  return uses.follow(sources, control);
}

void verify::checkReturnedArena(const CheckedArena &arena,
                                const ControlFlow &control,
                                const UseModel &uses, Findings &findings) {
  Operation *maker = arena.value.getDefiningOp();
  if (!maker || !marks::result.isOn(maker))
    return;
  auto isReturn = [&](Operation *op) {
    return op->getParentOp() == control.function() &&
           op->hasTrait<OpTrait::ReturnLike>();
  };
  for (const CheckedBuffer &buffer : arena.buffers)
    if (buffer.offset != 0)
      for (Value view : uses.follow(buffer.value, control))
        for (Operation *exit :
             llvm::make_filter_range(view.getUsers(), isReturn))
          findings.add(buffer.offset.has_value(), buffer.value.getLoc(),
                       nameOf(buffer.value) +
                           " is returned, but is not at the start of " +
                           nameOf(arena.value),
                       {{exit, "it is returned here"}});

  // The trace of an arena finds a return of none of its views. It takes one
  // that may be a view for one that is.
  SetVector<Value> views = uses.follow(arena.value, control);
  SetVector<Value> others = findOtherBuffers(arena.value, control, uses);
  for (Block &block : control.function().getFunctionBody()) {
    if (block.empty() || !isReturn(&block.back()))
      continue;
    SmallVector<Value> returned = llvm::filter_to_vector(
        ValueRange(block.back().getOperands()),
        [&](Value value) { return views.contains(value); });
    bool isCertain = llvm::none_of(
        returned, [&](Value value) { return others.contains(value); });
    if (returned.size() > 1)
      findings.add(isCertain, maker->getLoc(),
                   nameOf(arena.value) + " is returned twice",
                   {{&block.back(), "the caller would free it twice"}});
    else if (!isCertain)
      findings.add(false, maker->getLoc(), nameOf(arena.value) + " may leak",
                   {{&block.back(), "this may return another buffer instead"}});
  }
}

void verify::checkOutputReuse(const CheckedArena &arena,
                              const ControlFlow &control, const UseModel &uses,
                              Findings &findings) {
  for (const CheckedBuffer &buffer : arena.buffers) {
    auto temporary = buffer.value.getDefiningOp<memref::ReinterpretCastOp>();
    if (!temporary || !buffer.hasExtent())
      continue;
    int64_t first = temporary.getStaticOffset(0);
    for (Value view : uses.follow(buffer.value, control)) {
      auto cast = view.getDefiningOp<memref::ReinterpretCastOp>();
      std::optional<int64_t> start =
          cast ? getConstantIntValue(cast.getMixedOffsets()[0]) : std::nullopt;
      if (start && (*start < first ||
                    *start - first > temporary.getType().getNumElements()))
        findings.add(
            *start < first, cast.getLoc(),
            llvm::formatv("this view of {0} starts at element {1} of {2}, and "
                          "the buffer has {3} from element {4} on",
                          nameOf(temporary), *start, nameOf(arena.value),
                          temporary.getType().getNumElements(), first));
    }
  }
}
