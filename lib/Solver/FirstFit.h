// First fit: an item takes the lowest offset that those before it leave free.

#ifndef BERTH_SOLVER_FIRSTFIT_H
#define BERTH_SOLVER_FIRSTFIT_H

#include "Solver/Overlaps.h"

namespace berth::solver {

/// The offset of an item that has none yet.
constexpr Units noOffset = -1;

class FirstFit {
public:
  FirstFit(const Part &part, const Overlaps &overlaps)
      : part(part), overlaps(overlaps) {}

  /// The lowest offset at which the item clashes with none that has an offset.
  Units findOffset(ItemId id, std::span<const Units> offsets, Work &work);

  Packing pack(std::span<const ItemId> order, Work &work);

  /// Drops each item into the lowest hole beneath it. None rises.
  Packing compact(std::span<const Units> offsets, Work &work);

private:
  const Part &part;
  const Overlaps &overlaps;
  std::vector<std::pair<Units, Units>> taken;
};

/// Largest first, and among equals the longest lived.
std::vector<ItemId> orderBySize(const Part &part);

} // namespace berth::solver

#endif // BERTH_SOLVER_FIRSTFIT_H
