// The packing problem as CSV, in MiniMalloc's format: see docs/csv.md.

#ifndef BERTH_CSV_CSV_H
#define BERTH_CSV_CSV_H

#include "berth/Solver.h"

#include <iosfwd>
#include <string_view>
#include <variant>

namespace berth::solver {

/// A problem, with all that its file says beyond it.
struct Table {
  struct Row {
    /// The line of the file on which it starts, from 1.
    size_t number = 0;
    /// The lifetime with its gaps. `upper` is exclusive.
    Time lower = 0;
    Time upper = 0;
    /// Negative for none. It is only echoed.
    Bytes hint = -1;
    /// As they will be written.
    std::string gaps;
  };

  /// Offsets in the file are its pins.
  Problem problem;
  /// Both have one entry for each buffer.
  std::vector<std::string> ids;
  std::vector<Row> rows;
};

struct CsvError {
  /// Both from 1. The column is 0 if the fault is not in one.
  size_t row = 0;
  size_t column = 0;
  /// The column's name, if it is one that is read.
  std::string heading;
  std::string message;

  /// The place and the message.
  std::string toString() const;
};

enum class Offsets { Optional, Required };

/// Reads the bytes of a file. The problem passes `checkProblem`, unless two
/// pins clash.
std::variant<Table, CsvError> readCsv(std::string bytes,
                                      Offsets offsets = Offsets::Optional);

/// Whether a file that starts with these bytes has the header.
bool looksLikeCsv(std::string bytes);

/// `offsets` has one for each buffer, or is empty: then the pins are written.
void writeCsv(const Table &table, std::span<const Bytes> offsets,
              std::ostream &out);

/// The same for a problem with one distinct id for each buffer.
void writeCsv(const Problem &problem, std::span<const std::string> ids,
              std::span<const Bytes> offsets, std::ostream &out);

} // namespace berth::solver

#endif // BERTH_CSV_CSV_H
