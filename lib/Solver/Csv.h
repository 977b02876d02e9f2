// The packing problem as CSV, in MiniMalloc's format: see docs/csv.md.

#ifndef BERTH_SOLVER_CSV_H
#define BERTH_SOLVER_CSV_H

#include "Solver/Problem.h"

#include <iosfwd>
#include <span>
#include <string>

namespace berth::solver {

/// Writes a problem with one distinct id for each buffer. `offsets` is empty,
/// or has one for each buffer.
void writeCsv(const Problem &problem, std::span<const std::string> ids,
              std::span<const Bytes> offsets, std::ostream &out);

} // namespace berth::solver

#endif // BERTH_SOLVER_CSV_H
