// Finds the header, then reads a buffer from each row. The header is the first
// line that names the required columns, and shows which separator is in use.

#include "Csv/Csv.h"
#include "Csv/Gaps.h"
#include "Csv/Text.h"
#include "Solver/RadixSort.h"
#include "Solver/Validate.h"

#include <unordered_map>

namespace berth::solver {
namespace {

using std::to_string;

/// The columns that are read. Those before `Alignment` are required.
enum CsvColumn {
  Id,
  Lower,
  Upper,
  Size,
  Alignment,
  Hint,
  Gaps,
  Offset,
  Columns
};

/// The names of the columns: each one's own, in the order of `CsvColumn`, and
/// then the aliases.
constexpr std::pair<std::string_view, CsvColumn> headings[] = {
    {"id", Id},        {"lower", Lower},         {"upper", Upper},
    {"size", Size},    {"alignment", Alignment}, {"hint", Hint},
    {"gaps", Gaps},    {"offset", Offset},       {"buffer", Id},
    {"buffer_id", Id}, {"begin", Lower},         {"start", Lower},
    {"end", Upper}};

struct CsvHeader {
  size_t row = 0;
  char separator = ',';
  size_t width = 0;
  /// For each column that is there, its place from 1 and its name.
  std::array<size_t, Columns> places{};
  std::array<std::string_view, Columns> names;
  std::optional<CsvError> repeated;

  int countRequired() const {
    return std::count_if(places.begin(), places.begin() + Alignment,
                         [](size_t place) { return place != 0; });
  }
};

/// Whether `field` is `name`, in any case and with spaces for underscores.
bool isHeading(std::string_view field, std::string_view name) {
  return std::ranges::equal(field, name, {}, [](char c) {
    return c == ' ' ? '_' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  });
}

CsvHeader readHeader(CsvRecords records, char separator) {
  CsvHeader header;
  if (records.read(separator))
    return header;
  header.row = records.row();
  header.separator = separator;
  for (std::string_view field : records.fields()) {
    ++header.width;
    for (auto [name, column] : headings) {
      if (!isHeading(field, name))
        continue;
      if (size_t first = header.places[column]; first != 0)
        header.repeated = {header.row, header.width, std::string(name),
                           "column " + to_string(first) + " (" +
                               std::string(header.names[column]) +
                               ") says the same; keep one of them"};
      header.places[column] = header.width;
      header.names[column] = name;
    }
  }
  return header;
}

/// The line that names the most required columns. If it names all, `records`
/// stops before it.
CsvHeader findHeader(CsvRecords &records) {
  constexpr int maxTitleLines = 1000;
  CsvHeader best;
  for (int line = 0; line < maxTitleLines && !records.atEnd(); ++line) {
    for (char separator : {',', ';', '\t', '|'}) {
      CsvHeader header = readHeader(records, separator);
      if (header.countRequired() > best.countRequired())
        best = std::move(header);
    }
    if (best.countRequired() == Alignment)
      break;
    records.skipLine();
  }
  return best;
}

/// Reads one file. A step that returns false has set `error`.
class CsvReader {
public:
  CsvReader(std::string_view text, OffsetColumn offsets)
      : text(text), records(text), offsets(offsets) {}

  std::variant<CsvTable, CsvError> read() {
    if (checkHeader() && readRows() && checkIds() && checkLastRow() &&
        checkSums())
      return std::move(table);
    return std::move(error);
  }

private:
  bool fail(size_t row, CsvColumn column, std::string message) {
    error = {row, header.places[column], std::string(header.names[column]),
             std::move(message)};
    return false;
  }
  bool reject(CsvColumn column, const std::string &fault) {
    return fail(records.row(), column, quote(fieldOf(column)) + " " + fault);
  }
  /// The current row's field; empty if the file or the row lacks the column.
  std::string_view fieldOf(CsvColumn column) const {
    size_t index = header.places[column] - 1;
    return index < records.fields().size() ? records.fields()[index] : "";
  }
  bool isRequired(CsvColumn column) const {
    return column < Alignment ||
           (column == Offset && offsets == OffsetColumn::Required);
  }

  bool checkHeader();
  bool checkShape();
  bool readNumber(CsvColumn column, int64_t &number);
  bool readLifetime(CsvRow &row, Buffer &buffer);
  bool readPin(Buffer &buffer);
  bool readRow();
  bool readRows();
  bool checkIds();
  bool checkLastRow();
  bool checkSums();

  std::string_view text;
  CsvRecords records;
  OffsetColumn offsets;
  CsvHeader header;
  CsvTable table;
  CsvError error;
};

bool CsvReader::checkHeader() {
  header = findHeader(records);
  if (header.countRequired() == 0) {
    error.row = 1;
    error.message =
        text.find('\0') != std::string_view::npos
            ? "this is not text; save it as CSV in UTF-8"
            : "no header names the columns id, lower, upper and size";
    return false;
  }
  for (CsvColumn column : {Id, Lower, Upper, Size, Offset})
    if (isRequired(column) && header.places[column] == 0)
      return fail(header.row, column,
                  "the header has no column " + quote(headings[column].first));
  if (header.repeated)
    error = *header.repeated;
  return !header.repeated && !records.read(header.separator);
}

bool CsvReader::checkShape() {
  const std::vector<std::string_view> &fields = records.fields();
  for (size_t i = header.width; i < fields.size(); ++i)
    if (!fields[i].empty()) {
      error = {records.row(), i + 1, "",
               quote(fields[i]) + " is beyond the header's " +
                   to_string(header.width) +
                   " columns; quote a field that holds the separator"};
      return false;
    }
  for (CsvColumn column : {Id, Lower, Upper, Size, Offset})
    if (isRequired(column) && fieldOf(column).empty())
      return fail(records.row(), column, "the value is missing");
  return true;
}

/// Reads the field of `column`. An empty one leaves `number` as it is.
bool CsvReader::readNumber(CsvColumn column, int64_t &number) {
  if (std::string_view field = fieldOf(column); !field.empty())
    if (auto fault = parseNumber(field, header.separator, number))
      return reject(column, std::string(*fault));
  return true;
}

bool CsvReader::readLifetime(CsvRow &row, Buffer &buffer) {
  if (!readNumber(Lower, row.lower) || !readNumber(Upper, row.upper))
    return false;
  bool inclusive = header.names[Upper] == "end";
  if (inclusive && row.upper == std::numeric_limits<Time>::max())
    return reject(Upper, "is inclusive, so the time after it does not fit in "
                         "64 bits");
  row.upper += inclusive;
  if (row.upper < row.lower)
    return reject(Upper, "is below " + std::string(header.names[Lower]) +
                             ", which is " + to_string(row.lower));
  if (auto fault = parseGaps(fieldOf(Gaps), inclusive, row, buffer))
    return fail(row.number, Gaps, *fault);
  return true;
}

bool CsvReader::readPin(Buffer &buffer) {
  if (fieldOf(Offset).empty())
    return true;
  if (!readNumber(Offset, buffer.pin.emplace()))
    return false;
  if (*buffer.pin < 0)
    return reject(Offset, offsets == OffsetColumn::Required
                              ? "is negative"
                              : "is negative; leave it empty for no pin");
  if (*buffer.pin % buffer.alignment != 0)
    return reject(Offset, "is not a multiple of the alignment " +
                              to_string(buffer.alignment));
  return true;
}

bool CsvReader::readRow() {
  Buffer &buffer = table.problem.buffers.emplace_back();
  CsvRow &row = table.rows.emplace_back();
  row.number = records.row();
  table.ids.emplace_back(removeFormulaGuard(fieldOf(Id)));
  if (!checkShape() || !readNumber(Size, buffer.size) ||
      !readNumber(Alignment, buffer.alignment) || !readNumber(Hint, row.hint))
    return false;
  if (buffer.size < 0)
    return reject(Size, "is negative");
  if (buffer.alignment <= 0)
    return reject(Alignment, "is not positive; write 1 for none");
  return readLifetime(row, buffer) && readPin(buffer);
}

bool CsvReader::readRows() {
  // No row is shorter than "a,0,0,0".
  size_t maxRows =
      std::min<size_t>(std::ranges::count(text, '\n'), text.size() / 8);
  table.problem.buffers.reserve(maxRows);
  table.ids.reserve(maxRows);
  table.rows.reserve(maxRows);
  while (!records.atEnd()) {
    if (auto fault = records.read(header.separator)) {
      error = {records.row(), records.fields().size(), "", std::string(*fault)};
      return false;
    }
    if (!std::ranges::all_of(records.fields(), &std::string_view::empty) &&
        !readRow())
      return false;
  }
  return true;
}

/// Checks that the ids differ. Sorting short hashes clears nearly all ids, and
/// costs a fraction of what a table of them all would.
bool CsvReader::checkIds() {
  std::vector<Keyed> hashes;
  hashes.reserve(table.ids.size());
  for (const std::string &id : table.ids)
    hashes.emplace_back(static_cast<uint32_t>(std::hash<std::string>()(id)),
                        hashes.size());
  radixSort(hashes);
  std::vector<bool> suspect(hashes.size());
  for (size_t i = 1; i < hashes.size(); ++i)
    if (hashes[i].first == hashes[i - 1].first)
      suspect[hashes[i].second] = suspect[hashes[i - 1].second] = true;

  std::unordered_map<std::string_view, size_t> rows;
  for (size_t i = 0; i < suspect.size(); ++i) {
    if (!suspect[i])
      continue;
    auto [first, isNew] = rows.emplace(table.ids[i], table.rows[i].number);
    if (!isNew)
      return fail(table.rows[i].number, Id,
                  quote(table.ids[i]) + " is also the id of row " +
                      to_string(first->second));
  }
  return true;
}

/// Refuses a spreadsheet's row of totals, which would pass for a buffer as
/// large as all others.
bool CsvReader::checkLastRow() {
  size_t count = table.ids.size();
  if (count < 3 || !(isHeading(table.ids.back(), "total") ||
                     isHeading(table.ids.back(), "sum")))
    return true;
  uint64_t sizes = 0;
  uint64_t uppers = 0;
  for (size_t i = 0; i + 1 < count; ++i) {
    sizes += table.problem.buffers[i].size;
    uppers += table.rows[i].upper - uint64_t{header.names[Upper] == "end"};
  }
  uppers += header.names[Upper] == "end";
  if (std::cmp_not_equal(sizes, table.problem.buffers.back().size) ||
      std::cmp_not_equal(uppers, table.rows.back().upper))
    return true;
  return fail(
      table.rows.back().number, Id,
      "this row adds up the others; remove it, or rename it if it is a buffer");
}

/// Checks that the sizes add up within the limit. Every other fault that
/// `checkBuffers` knows was found in its row.
bool CsvReader::checkSums() {
  std::optional<Violation> violation = checkBuffers(table.problem, table.ids);
  if (!violation)
    return true;
  size_t index = violation->buffers.front();
  const Buffer &buffer = table.problem.buffers[index];
  CsvColumn largest = buffer.alignment > buffer.size ? Alignment : Size;
  if (buffer.pin > std::max(buffer.alignment, buffer.size))
    largest = Offset;
  // The message quotes the id as it is given.
  table.ids[index] = excerpt(table.ids[index]);
  return fail(table.rows[index].number, largest,
              checkBuffers(table.problem, table.ids)->message);
}

} // namespace

std::string CsvError::toString() const {
  std::string place = "row " + to_string(row);
  if (column != 0)
    place += ", column " + to_string(column);
  if (!heading.empty())
    place += " (" + heading + ")";
  return place + ": " + message;
}

std::variant<CsvTable, CsvError> readCsv(std::string bytes,
                                         OffsetColumn offsets) {
  if (!decodeText(bytes))
    return CsvError{1 + static_cast<size_t>(std::ranges::count(bytes, '\n')), 0,
                    "", "this is not valid UTF-16; save the file as UTF-8"};
  return CsvReader(bytes, offsets).read();
}

bool looksLikeCsv(std::string bytes) {
  decodeText(bytes);
  CsvRecords records(bytes);
  return findHeader(records).countRequired() == Alignment;
}

} // namespace berth::solver
