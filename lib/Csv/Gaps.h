// The `gaps` column: "lo-hi" takes no room then, and "lo-hi@a:b" takes only the
// bytes from a up to b.

#ifndef BERTH_CSV_GAPS_H
#define BERTH_CSV_GAPS_H

#include "Csv/Csv.h"

namespace berth::solver {

/// Sets the buffer's lifetime and the row's `gaps`, given the row's ends and
/// the buffer's size. If `text` is not valid, returns what is wrong.
std::optional<std::string> parseGaps(std::string_view text, bool inclusive,
                                     CsvRow &row, Buffer &buffer);

/// The row that gives the buffer its lifetime.
CsvRow describeLifetime(const Buffer &buffer);

} // namespace berth::solver

#endif // BERTH_CSV_GAPS_H
