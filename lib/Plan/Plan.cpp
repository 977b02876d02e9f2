#include "Plan/Plan.h"

using namespace berth;

llvm::StringRef berth::nameOf(Placement placement) {
  switch (placement) {
  case Placement::Fixed:
    return "fixed";
  case Placement::Rotating:
    return "rotating";
  case Placement::Symbolic:
    return "symbolic";
  case Placement::Heap:
    return "heap";
  }
  llvm_unreachable("every placement has a name");
}

bool PlannedBuffer::isLiveAt(int64_t point) const {
  return llvm::any_of(lifetime, [&](Interval interval) {
    return interval.begin <= point && point < interval.end;
  });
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
