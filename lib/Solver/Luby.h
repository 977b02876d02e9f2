// How long to run between restarts, when nothing is known of how long it takes.

#ifndef BERTH_SOLVER_LUBY_H
#define BERTH_SOLVER_LUBY_H

#include <bit>
#include <cstdint>

namespace berth::solver {

/// The Luby sequence: 1, 1, 2, 1, 1, 2, 4, ... The first term is number 1.
inline int64_t luby(uint64_t number) {
  while (!std::has_single_bit(number + 1))
    number -= std::bit_floor(number) - 1;
  return (number + 1) / 2;
}

} // namespace berth::solver

#endif // BERTH_SOLVER_LUBY_H
