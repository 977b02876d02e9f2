// Rounds of stacking and chaining, each by sorting.
//
// Invariant: a block is a full rectangle, so the loads never change. Cost:
// linear, as rounds stop once they no longer shrink the part by a fixed share.

#include "Solver/Merging.h"

namespace berth::solver {

/// Short, so that it sorts quickly. A collision only costs a merge.
static uint64_t hash(uint64_t a, uint64_t b) {
  return (a * 0x9E3779B97F4A7C15 + b) * 0xD6E8FEB86659FD93 >> 31;
}

Merging::Merging(const Part &part, const Deadline &deadline) : part(part) {
  blocks.reserve(2 * part.items.size());
  for (const Item &item : part.items) {
    bool plain = item.ranges.size() == 1 && item.alignment == 1 &&
                 item.shift == 0 && item.padding >= 0 && !item.isPinned() &&
                 !item.hasSiblings();
    (plain ? loose : kept).push_back(blocks.size());
    blocks.push_back({item.ranges.front(), item.size});
  }
  for (size_t before = SIZE_MAX;
       loose.size() < before - before / 32 && !deadline.hasPassed();) {
    before = loose.size();
    stackEqualLifetimes();
    chainEqualSizes();
  }
}

/// Returns places in `loose`.
std::vector<Keyed> Merging::sortLoose(uint64_t (*key)(const Block &)) const {
  std::vector<Keyed> keyed;
  keyed.reserve(loose.size());
  for (ItemId id : loose)
    keyed.emplace_back(key(blocks[id]), keyed.size());
  radixSort(keyed);
  return keyed;
}

ItemId Merging::glue(ItemId first, ItemId second) {
  Block a = blocks[first];
  Block b = blocks[second];
  blocks.push_back({{a.range.begin, b.range.end},
                    a.range == b.range ? a.size + b.size : a.size,
                    first,
                    second});
  return blocks.size() - 1;
}

void Merging::stackEqualLifetimes() {
  std::vector<ItemId> stacks;
  for (auto [key, place] : sortLoose([](const Block &block) {
         return static_cast<uint64_t>(block.range.begin) << 32 |
                block.range.end;
       }))
    if (!stacks.empty() &&
        blocks[stacks.back()].range == blocks[loose[place]].range)
      stacks.back() = glue(stacks.back(), loose[place]);
    else
      stacks.push_back(loose[place]);
  loose = std::move(stacks);
}

/// `loose` must be in order of begin.
void Merging::chainEqualSizes() {
  std::vector<Keyed> begins = sortLoose(
      [](const Block &block) { return hash(block.size, block.range.begin); });
  std::vector<Keyed> ends = sortLoose(
      [](const Block &block) { return hash(block.size, block.range.end); });
  std::vector<ItemId> successors(loose.size(), -1);
  auto next = begins.begin();
  for (auto [key, place] : ends) {
    while (next != begins.end() && next->first < key)
      ++next;
    if (next == begins.end() || next->first != key)
      continue;
    const Block &a = blocks[loose[place]];
    const Block &b = blocks[loose[next->second]];
    if (a.size == b.size && a.range.end == b.range.begin)
      successors[place] = (next++)->second;
  }

  std::vector<ItemId> chains;
  for (size_t place = 0; place < loose.size(); ++place)
    if (ItemId successor = successors[place]; successor >= 0)
      loose[successor] = glue(loose[place], loose[successor]);
    else
      chains.push_back(loose[place]);
  loose = std::move(chains);
}

Part Merging::makePart() const {
  Part merged{part.unit, {}, part.loads};
  merged.items.reserve(countBlocks());
  for (ItemId id : kept)
    merged.items.push_back(part.items[id]);
  for (ItemId id : loose)
    merged.items.push_back({blocks[id].size, 1, 0, {blocks[id].range}});
  return merged;
}

Packing Merging::expand(const Packing &packing) const {
  std::vector<Units> offsets(blocks.size());
  auto offset = packing.offsets.begin();
  for (const std::vector<ItemId> *ids : {&kept, &loose})
    for (ItemId id : *ids)
      offsets[id] = *offset++;
  for (size_t id = blocks.size(); id-- > part.items.size();) {
    const Block &block = blocks[id];
    offsets[block.first] = offsets[id];
    offsets[block.second] =
        offsets[id] + block.size - blocks[block.second].size;
  }
  offsets.resize(part.items.size());
  return makePacking(part, std::move(offsets));
}

} // namespace berth::solver
