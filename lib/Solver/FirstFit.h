// First fit: an item takes the lowest offset that those before it leave free.

#ifndef BERTH_SOLVER_FIRSTFIT_H
#define BERTH_SOLVER_FIRSTFIT_H

#include "Solver/Deadline.h"
#include "Solver/Overlaps.h"

namespace berth::solver {

class FirstFit {
public:
  FirstFit(const Part &part, const Overlaps &overlaps)
      : part(part), overlaps(overlaps) {}

  /// The lowest offset at which neither the item nor a sibling clashes with one
  /// that has an offset.
  Units findOffset(ItemId id, std::span<const Units> offsets, Work &work);

  /// Pinned items go first, whatever the order.
  Packing pack(std::span<const ItemId> order, Work &work,
               const Deadline &deadline = {});

  /// Drops each item into the lowest hole beneath it. The height does not rise.
  Packing compact(std::span<const Units> offsets, Work &work,
                  const Deadline &deadline = {});

private:
  const Part &part;
  const Overlaps &overlaps;
  /// Offsets that the item cannot have: from the first up to the second.
  std::vector<std::pair<Units, Units>> barred;
};

/// Largest first, and among equals the longest lived.
std::vector<ItemId> orderBySize(const Part &part);

} // namespace berth::solver

#endif // BERTH_SOLVER_FIRSTFIT_H
