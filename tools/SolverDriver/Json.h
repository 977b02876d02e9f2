// A solve's result, in the format of the compiler's plan.

#ifndef BERTH_SOLVERDRIVER_JSON_H
#define BERTH_SOLVERDRIVER_JSON_H

#include "Csv/Csv.h"

namespace berth::solver {

/// `source` is the name of the table's file.
void writeJson(const Table &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out);

} // namespace berth::solver

#endif // BERTH_SOLVERDRIVER_JSON_H
