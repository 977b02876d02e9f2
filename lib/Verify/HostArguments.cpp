// Reads a result argument that has guests as an arena. Each guest is a marked
// `memref.reinterpret_cast` of it; any other use is one of the result.

#include "Dialect/Marks.h"
#include "Verify/Arenas.h"

using namespace mlir;
using namespace berth;
using namespace berth::verify;

static bool isGuest(Operation *user) {
  return isa<memref::ReinterpretCastOp>(user) && marks::buffer.isOn(user);
}

/// It has no extent unless it is dense, and its offset a constant.
static PlacedBuffer measureTyped(Value value, std::optional<int64_t> first,
                                 const DataLayout &layout) {
  PlacedBuffer buffer;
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

/// The caller reads the result, so it is live from its first use on. A use in
/// a region counts from the start of the outermost op, and one in a later block
/// from the first branch, since either may run again.
static TickRange lifetimeOf(BlockArgument result, const Control &control) {
  Block *entry = result.getOwner();
  Tick first = control.during(&entry->back());
  SmallVector<Value> views = {result};
  while (!views.empty()) {
    Value value = views.pop_back_val();
    for (Operation *user : value.getUsers()) {
      if ((value == result && isGuest(user)) ||
          (isa<memref::ExtractAlignedPointerAsIndexOp>(user) &&
           marks::compare.isOn(user)))
        continue;
      auto view = dyn_cast<ViewLikeOpInterface>(user);
      if (view && isMemoryEffectFree(user) && isMemRef(view.getViewDest()))
        views.push_back(view.getViewDest());
      else if (Operation *outer = entry->findAncestorOpInBlock(*user))
        first = std::min(first, control.during(outer));
    }
  }
  return {first, control.at({&control.function().back(), nullptr})};
}

std::vector<Arena> verify::findHostArguments(const Control &control,
                                             const Uses &uses) {
  FunctionOpInterface function = control.function();
  std::vector<Arena> arenas;
  for (BlockArgument argument : function.getArguments()) {
    SmallVector<Operation *> guests(
        llvm::make_filter_range(argument.getUsers(), isGuest));
    if (guests.empty() || !isa<MemRefType>(argument.getType()) ||
        !function.getArgAttr(argument.getArgNumber(), marks::result))
      continue;
    llvm::sort(guests, [&](Operation *a, Operation *b) {
      return control.during(a) < control.during(b);
    });
    DataLayout layout = DataLayout::closest(function);
    Arena &arena = arenas.emplace_back();
    arena.value = argument;
    arena.alignment = statedAlignment(argument);
    arena.buffers.push_back(measureTyped(argument, 0, layout));
    arena.buffers.back().trace.live = {lifetimeOf(argument, control)};
    arena.bytes = arena.buffers.back().bytes;
    for (Operation *op : guests) {
      auto guest = cast<memref::ReinterpretCastOp>(op);
      arena.buffers.push_back(measureTyped(
          guest, getConstantIntValue(guest.getMixedOffsets()[0]), layout));
      arena.buffers.back().trace =
          trace(Source{Source::Kind::Placed, guest}, control, uses);
    }
  }
  return arenas;
}
