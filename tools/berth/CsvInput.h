// Reads the CSV file of a command. A function that returns nothing has printed
// an error.

#ifndef BERTH_BERTH_CSVINPUT_H
#define BERTH_BERTH_CSVINPUT_H

#include "Csv/Csv.h"

namespace berth::solver {

/// The bytes of a file, or of standard input for "-". Reading stops once there
/// are `enough`.
std::optional<std::string> readBytes(const std::string &path,
                                     size_t enough = SIZE_MAX);

/// The table in `bytes`, which are those of the file `path`.
std::optional<CsvTable> parseTable(const std::string &path, std::string bytes,
                                   OffsetColumn offsets);

/// Prints an error about the rows of the buffers at fault.
void reportViolation(const std::string &path, const CsvTable &table,
                     const Violation &violation);

} // namespace berth::solver

#endif // BERTH_BERTH_CSVINPUT_H
