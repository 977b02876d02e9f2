#include "Plan/Plan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace berth;

llvm::StringRef berth::nameOf(PlacementKind placement) {
  switch (placement) {
  case PlacementKind::Fixed:
    return "fixed";
  case PlacementKind::Rotating:
    return "rotating";
  case PlacementKind::Symbolic:
    return "symbolic";
  case PlacementKind::Heap:
    return "heap";
  }
  llvm_unreachable("every placement has a name");
}

bool PlannedBuffer::isLiveAt(int64_t point) const {
  return llvm::any_of(
      lifetime, [&](Interval interval) { return interval.contains(point); });
}

const PlannedArena *FunctionPlan::arenaIn(mlir::Attribute memorySpace) const {
  for (const PlannedArena &arena : arenas)
    if (arena.memorySpace == memorySpace)
      return &arena;
  return nullptr;
}

const FunctionPlan *Plan::find(llvm::StringRef name) const {
  for (const FunctionPlan &function : functions)
    if (function.name == name)
      return &function;
  return nullptr;
}

void SizeTotal::add(std::optional<int64_t> size) {
  add({1, !size, uint64_t(size.value_or(0))});
}

void SizeTotal::add(const SizeTotal &other) {
  count += other.count;
  dynamic += other.dynamic;
  bytes = llvm::SaturatingAdd(bytes, other.bytes);
}

void RewriteSavings::note(llvm::StringRef rewrite, int64_t load) {
  if (!before)
    before = after = load;
  if (load >= after)
    return;
  auto item = llvm::find_if(
      items, [&](const Credit &item) { return item.rewrite == rewrite; });
  if (item == items.end())
    item = items.insert(item, {rewrite.str()});
  item->bytes += after - load;
  after = load;
}
