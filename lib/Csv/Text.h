// The syntax of CSV: encodings, records, quotes and numbers.

#ifndef BERTH_CSV_TEXT_H
#define BERTH_CSV_TEXT_H

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace berth::solver {

/// Drops a byte order mark, and turns the UTF-16 that one announces into UTF-8.
/// If that is not valid, returns false and leaves the text before the fault.
bool decodeText(std::string &bytes);

/// Cuts text into records. A copy goes on from the same place.
class CsvRecords {
public:
  explicit CsvRecords(std::string_view text) : rest(text) {}

  bool atEnd() const { return rest.empty(); }

  /// Reads the next record. Returns a message if its quotes are wrong; the last
  /// field is then the one at fault.
  std::optional<std::string_view> read(char separator);
  void skipLine();

  /// The fields of the last record, without quotes and outer spaces. They last
  /// until the next `read`.
  const std::vector<std::string_view> &fields() const { return lastFields; }
  /// The line on which the last record started.
  size_t row() const { return lastRow; }

private:
  std::optional<std::string_view> readQuoted(char separator);
  void skipSpaces(char separator);

  std::string_view rest;
  size_t line = 1;
  size_t lastRow = 0;
  std::vector<std::string_view> lastFields;
  /// The quoted fields, which are not as they stand in the text.
  std::deque<std::string> unquoted;
};

/// Reads a whole number, also with the zero decimals and the groups of digits
/// that spreadsheets add. If `text` is none, returns what is wrong, as words to
/// follow the text.
std::optional<std::string_view> parseNumber(std::string_view text,
                                            char separator, int64_t &number);

/// Appends a field that reads back as `text`, and that no spreadsheet takes for
/// a formula.
void appendField(std::string &line, std::string_view text);

/// Removes the apostrophe by which `appendField` keeps text from being a
/// formula.
std::string_view removeFormulaGuard(std::string_view field);

/// Returns text from a file, short and harmless enough for a terminal.
std::string excerpt(std::string_view text);

/// An excerpt in quotes.
inline std::string quote(std::string_view text) {
  return "'" + excerpt(text) + "'";
}

} // namespace berth::solver

#endif // BERTH_CSV_TEXT_H
