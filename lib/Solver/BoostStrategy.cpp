// Repeats the skyline packer, each time promoting the items that are live where
// it came out too high (Joslin and Clements, "Squeaky wheel optimization",
// 1999). It proves nothing, but it is the one strategy whose cost does not grow
// with the number of items live at once: a step is one pass of the packer.

#include "Solver/Skyline.h"
#include "Solver/Strategy.h"

#include <numeric>

namespace berth::solver {
namespace {

class BoostStrategy final : public Strategy {
public:
  BoostStrategy(const Part &part, uint64_t seed)
      : part(part), seed(seed), random(seed) {}

  void step(Progress &progress, Work &allowance) override {
    if (!skyline)
      start();
    Work work = 40 * part.items.size();
    Packing packing = skyline->pack(
        sortItems(part, [&](ItemId id) { return priorities[id]; }), work);
    promote(packing, progress.lowerBound);
    progress.offer(std::move(packing));
    allowance -= work;
  }

private:
  /// Even seeds go by lifetime, and odd ones by area.
  void start() {
    skyline.emplace(part);
    for (const Item &item : part.items) {
      double length = item.countSections();
      double size = item.size;
      priorities.push_back(seed % 2 == 0 ? length + size / (size + 1)
                                         : length * size);
    }
  }

  void promote(const Packing &packing, Bytes goal) {
    std::vector<int64_t> hotBefore(part.loads.size() + 1);
    std::vector<int32_t> changes(part.loads.size() + 1);
    for (ItemId id = 0; id < std::ssize(part.items); ++id)
      if (part.getTop(id, packing.offsets[id]) > goal)
        for (auto [begin, end] : part.items[id].ranges) {
          ++changes[begin];
          --changes[end];
        }
    int32_t above = 0;
    for (size_t section = 0; section < part.loads.size(); ++section) {
      above += changes[section];
      hotBefore[section + 1] = hotBefore[section] + (above > 0);
    }

    double highest = 0;
    for (size_t id = 0; id < priorities.size(); ++id) {
      if (std::ranges::any_of(part.items[id].ranges, [&](Range range) {
            return hotBefore[range.end] > hotBefore[range.begin];
          }))
        priorities[id] *= 1 + static_cast<double>(random() % 1024) / 2048;
      highest = std::max(highest, priorities[id]);
    }
    // Rescaled, so that any number of passes neither overflows nor underflows.
    for (double &priority : priorities)
      priority = std::max(priority / highest, 1e-100);
  }

  const Part &part;
  uint64_t seed;
  std::mt19937_64 random;
  std::optional<Skyline> skyline;
  std::vector<double> priorities;
};

} // namespace

std::unique_ptr<Strategy> makeBoostStrategy(const Part &part, uint64_t seed) {
  return std::make_unique<BoostStrategy>(part, seed);
}

} // namespace berth::solver
