#include "Plan/Savings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace berth;

void Total::add(std::optional<int64_t> size) {
  add({1, !size, uint64_t(size.value_or(0))});
}

void Total::add(const Total &other) {
  count += other.count;
  dynamic += other.dynamic;
  bytes = llvm::SaturatingAdd(bytes, other.bytes);
}

void Savings::note(llvm::StringRef rewrite, int64_t load) {
  if (!before)
    before = after = load;
  if (load >= after)
    return;
  auto item = llvm::find_if(
      items, [&](const Item &item) { return item.rewrite == rewrite; });
  if (item == items.end())
    item = items.insert(item, {rewrite.str()});
  item->bytes += std::exchange(after, load) - load;
}
