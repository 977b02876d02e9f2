// Any bytes as a CSV file. What is accepted must be written and read back
// unchanged, and the validator must judge it as a comparison of all pairs does.

#include "Csv/Csv.h"
#include "Require.h"
#include "Solver/Validate.h"

#include <sstream>

using namespace berth;
using namespace berth::solver;

/// The bytes of a buffer that are taken at a time, from its start.
static std::pair<Bytes, Bytes> takenAt(const Buffer &buffer, Time time) {
  for (auto [begin, end, low, high] : buffer.lifetime)
    if (begin <= time && time < end && low < std::min(high, buffer.size))
      return {low, std::min(high, buffer.size)};
  return {0, 0};
}

/// The times at which either buffer may change.
static std::vector<Time> timesOf(const Buffer &a, const Buffer &b) {
  std::vector<Time> times;
  for (const Buffer *buffer : {&a, &b})
    for (const Span &span : buffer->lifetime)
      times.insert(times.end(), {span.begin, span.end});
  return times;
}

static bool areAlike(const Buffer &a, const Buffer &b) {
  return a.size == b.size && a.alignment == b.alignment && a.pin == b.pin &&
         std::ranges::all_of(timesOf(a, b), [&](Time time) {
           return takenAt(a, time) == takenAt(b, time);
         });
}

static bool clash(const Buffer &a, Bytes atA, const Buffer &b, Bytes atB) {
  return std::ranges::any_of(timesOf(a, b), [&](Time time) {
    auto [lowA, highA] = takenAt(a, time);
    auto [lowB, highB] = takenAt(b, time);
    return std::max(atA + lowA, atB + lowB) <
           std::min(atA + highA, atB + highB);
  });
}

static CsvTable readBack(const CsvTable &table, const std::string &text) {
  require(looksLikeCsv(text), "what is written looks like CSV");
  std::variant<CsvTable, CsvError> read = readCsv(text);
  const CsvTable *again = std::get_if<CsvTable>(&read);
  require(again, "what is written is accepted");
  require(again->ids == table.ids, "ids are read back");
  require(std::ranges::equal(again->problem.buffers, table.problem.buffers,
                             areAlike),
          "buffers are read back");
  return *again;
}

static void checkRoundTrips(const CsvTable &table) {
  std::ostringstream first, second, bare;
  writeCsv(table, {}, first);
  writeCsv(readBack(table, first.str()), {}, second);
  require(first.str() == second.str(), "a second writing changes nothing");
  writeCsv(table.problem, table.ids, {}, bare);
  readBack(table, bare.str());
}

/// A buffer that has no pin is put at 0.
static void checkValidator(const CsvTable &table) {
  const std::vector<Buffer> &buffers = table.problem.buffers;
  Solution solution;
  bool pinsClash = false, anyClash = false;
  for (const Buffer &buffer : buffers) {
    Bytes offset = buffer.pin.value_or(0);
    for (size_t i = 0; i < solution.offsets.size(); ++i) {
      bool clashes = clash(buffer, offset, buffers[i], solution.offsets[i]);
      anyClash |= clashes;
      pinsClash |= clashes && buffer.pin && buffers[i].pin;
    }
    solution.offsets.push_back(offset);
  }
  require(checkProblem(table.problem, table.ids).has_value() == pinsClash,
          "the problem is refused just if pins clash");
  require(checkAndMeasure(table.problem, solution, table.ids).has_value() ==
              anyClash,
          "the offsets are refused just if buffers clash");
  require(validate(table.problem, solution, table.ids).has_value() == anyClash,
          "what was measured is valid");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string bytes(data, data + size);
  bool hasHeader = looksLikeCsv(bytes);
  std::variant<CsvTable, CsvError> read = readCsv(bytes);
  if (const auto *error = std::get_if<CsvError>(&read)) {
    require(error->row >= 1 && error->row <= size + 1, "the row is there");
    requireOneLine(error->toString());
    return 0;
  }
  const CsvTable &table = std::get<CsvTable>(read);
  require(hasHeader, "what is accepted looks like CSV");
  if (std::holds_alternative<CsvTable>(readCsv(bytes, OffsetColumn::Required)))
    for (const Buffer &buffer : table.problem.buffers)
      require(buffer.pin.has_value(), "required offsets are there");
  checkRoundTrips(table);
  checkValidator(table);
  return 0;
}
