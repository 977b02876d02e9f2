// Reads a result argument whose bytes temporaries reuse as an arena. Each
// temporary is a marked `memref.reinterpret_cast` of the argument, and any
// other use is one of the result.

#include "Dialect/Marks.h"
#include "Verify/Arenas.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

static bool isTemporaryInResult(Operation *user) {
  return isa<memref::ReinterpretCastOp>(user) && marks::buffer.isOn(user);
}

/// Returns the buffer that starts at element `first`. It has no extent unless
/// it is dense and `first` is a constant.
static CheckedBuffer measureTyped(Value value, std::optional<int64_t> first,
                                  const DataLayout &layout) {
  CheckedBuffer buffer;
  buffer.value = value;
  auto type = cast<MemRefType>(value.getType());
  auto element = measureElement(type.getElementType(), layout);
  int64_t offset = 0, bytes = 0;
  if (!element || !first || !type.hasStaticShape() || !type.isStrided() ||
      !type.areTrailingDimsContiguous(type.getRank()) ||
      type.getStridesAndOffset().second != first ||
      llvm::MulOverflow<int64_t>(*first, element->first, offset) ||
      llvm::MulOverflow<int64_t>(type.getNumElements(), element->first, bytes))
    return buffer;
  buffer.offset = offset;
  buffer.bytes = bytes;
  buffer.size.emplace().factor = bytes;
  buffer.alignment = statedAlignment(value);
  return buffer;
}

/// Returns the points from the first use of `result` on, since the caller reads
/// it. A use in a region counts from the start of the outermost op, and one in
/// a later block from the first branch, since either may run again.
static Interval lifetimeOf(BlockArgument result, const ControlFlow &control) {
  Block *entry = result.getOwner();
  PointIndex first = control.during(&entry->back());
  SmallVector<Value> views = {result};
  while (!views.empty()) {
    Value value = views.pop_back_val();
    for (Operation *user : value.getUsers()) {
      if ((value == result && isTemporaryInResult(user)) ||
          (isa<memref::ExtractAlignedPointerAsIndexOp>(user) &&
           marks::compare.isOn(user)))
        continue;
      Value view = viewEndsOf(user).second;
      if (view && isMemoryEffectFree(user) && isMemRef(view))
        views.push_back(view);
      else if (Operation *outer = entry->findAncestorOpInBlock(*user))
        first = std::min(first, control.during(outer));
    }
  }
  return {first, control.indexOf({&control.function().back(), nullptr}) + 1};
}

std::vector<CheckedArena> verify::findReusedResults(const ControlFlow &control,
                                                    const UseModel &uses) {
  FunctionOpInterface function = control.function();
  std::vector<CheckedArena> arenas;
  for (BlockArgument argument : function.getArguments()) {
    SmallVector<Operation *> temporaries(
        llvm::make_filter_range(argument.getUsers(), isTemporaryInResult));
    if (temporaries.empty() || !isa<MemRefType>(argument.getType()) ||
        !marks::result.isOn(argument))
      continue;
    llvm::sort(temporaries, [&](Operation *a, Operation *b) {
      return control.during(a) < control.during(b);
    });
    DataLayout layout = DataLayout::closest(function);
    CheckedArena &arena = arenas.emplace_back();
    arena.value = argument;
    arena.alignment = statedAlignment(argument);
    arena.buffers.push_back(measureTyped(argument, 0, layout));
    arena.buffers.back().trace.live = {lifetimeOf(argument, control)};
    arena.bytes = arena.buffers.back().bytes;
    for (Operation *op : temporaries) {
      auto temporary = cast<memref::ReinterpretCastOp>(op);
      arena.buffers.push_back(measureTyped(
          temporary, getConstantIntValue(temporary.getMixedOffsets()[0]),
          layout));
      arena.buffers.back().trace = trace(
          TraceSource{TraceSource::Kind::Placed, temporary}, control, uses);
    }
  }
  return arenas;
}
