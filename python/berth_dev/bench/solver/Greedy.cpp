// The solver's own first fit, with nothing after it.

#include "Greedy.h"

#include "Solver/FirstFit.h"
#include "Solver/Split.h"

namespace berth::solver {

std::optional<Solution> packBySize(const Problem &problem) {
  constexpr int64_t mostVisits = 400'000'000;
  Solution solution;
  for (const Buffer &buffer : problem.buffers)
    solution.offsets.push_back(buffer.pin.value_or(0));
  for (const Part &part : splitIntoParts(problem).parts) {
    if (Overlaps::countVisits(part) > mostVisits)
      return std::nullopt;
    Overlaps overlaps(part);
    Work work = 0;
    Packing packing = FirstFit(part, overlaps).pack(orderBySize(part), work);
    copyOffsets(part, packing, solution.offsets);
    solution.height = std::max(solution.height, packing.height);
  }
  return solution;
}

} // namespace berth::solver
