// The result of a solve, as JSON and as a web page. In both, `source` is the
// name of the file that the table was read from.

#ifndef BERTH_BERTH_SOLUTIONREPORTS_H
#define BERTH_BERTH_SOLUTIONREPORTS_H

#include "Csv/Csv.h"

namespace berth::solver {

/// Writes the fields of the compiler's plan, and those of docs/solver.md.
void writeJson(const CsvTable &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out);

void writeHtml(const CsvTable &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out);

} // namespace berth::solver

#endif // BERTH_BERTH_SOLUTIONREPORTS_H
