// The packing problem as CSV, in MiniMalloc's format: see docs/csv.md.

#ifndef BERTH_CSV_CSV_H
#define BERTH_CSV_CSV_H

#include "berth/Solver.h"

#include <iosfwd>
#include <string_view>
#include <variant>

namespace berth::solver {

/// What a row says of its buffer beyond the packing problem.
struct CsvRow {
  /// The line of the file on which the row starts, from 1.
  size_t number = 0;
  /// The lifetime with its gaps. `upper` is exclusive.
  Time lower = 0;
  Time upper = 0;
  /// The `hint` column, which is only copied to the output; negative for none.
  Bytes hint = -1;
  /// The `gaps` column, as it will be written.
  std::string gaps;
};

/// A problem, with all that its file says beyond it.
struct CsvTable {
  /// The problem, whose pins are the offsets in the file.
  Problem problem;
  /// An id and a row for each buffer.
  std::vector<std::string> ids;
  std::vector<CsvRow> rows;
};

struct CsvError {
  /// The place of the fault, from 1. The column is 0 if the fault is not in
  /// one.
  size_t row = 0;
  size_t column = 0;
  /// The column's name, if it is one that is read.
  std::string heading;
  std::string message;

  /// The place and the message.
  std::string toString() const;
};

/// Whether each row must have an offset, as in a solved file.
enum class OffsetColumn { Optional, Required };

/// Reads the bytes of a file. The problem passes `checkProblem`, unless two
/// pins clash.
std::variant<CsvTable, CsvError>
readCsv(std::string bytes, OffsetColumn offsets = OffsetColumn::Optional);

/// Whether a file that starts with these bytes has the header.
bool looksLikeCsv(std::string bytes);

/// Writes a table with an offset for each buffer. If `offsets` is empty, the
/// pins are written.
void writeCsv(const CsvTable &table, std::span<const Bytes> offsets,
              std::ostream &out);

/// Writes a problem likewise. `ids` has a distinct one for each buffer.
void writeCsv(const Problem &problem, std::span<const std::string> ids,
              std::span<const Bytes> offsets, std::ostream &out);

} // namespace berth::solver

#endif // BERTH_CSV_CSV_H
