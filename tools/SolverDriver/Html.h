// A solve's result, as a web page.

#ifndef BERTH_SOLVERDRIVER_HTML_H
#define BERTH_SOLVERDRIVER_HTML_H

#include "Csv/Csv.h"

namespace berth::solver {

/// `source` is the name of the table's file.
void writeHtml(const Table &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out);

} // namespace berth::solver

#endif // BERTH_SOLVERDRIVER_HTML_H
