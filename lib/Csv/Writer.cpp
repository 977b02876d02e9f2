// Writes the columns that MiniMalloc does, in its order.

#include "Csv/Csv.h"
#include "Csv/Gaps.h"
#include "Csv/Text.h"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <ostream>

namespace berth::solver {

static void appendNumber(std::string &line, std::optional<int64_t> number) {
  line += ',';
  char digits[20];
  if (number)
    line.append(digits, std::to_chars(digits, std::end(digits), *number).ptr);
}

static void writeRows(std::span<const Buffer> buffers,
                      std::span<const std::string> ids,
                      std::span<const CsvRow> rows,
                      std::span<const Bytes> offsets, std::ostream &out) {
  assert(ids.size() == buffers.size() && rows.size() == buffers.size() &&
         "each buffer has an id and a row");
  assert((offsets.empty() || offsets.size() == buffers.size()) &&
         "all buffers have offsets, or none");
  using std::ranges::any_of;
  bool aligned = any_of(buffers, [](auto &it) { return it.alignment != 1; });
  bool hinted = any_of(rows, [](auto &it) { return it.hint >= 0; });
  bool gaps = any_of(rows, [](auto &it) { return !it.gaps.empty(); });
  bool placed = offsets.size() == buffers.size() ||
                any_of(buffers, [](auto &it) { return it.pin.has_value(); });
  out << "id,lower,upper,size" << (aligned ? ",alignment" : "")
      << (hinted ? ",hint" : "") << (gaps ? ",gaps" : "")
      << (placed ? ",offset" : "") << '\n';

  std::string lines;
  for (size_t i = 0; i < buffers.size(); ++i) {
    appendField(lines, ids[i]);
    appendNumber(lines, rows[i].lower);
    appendNumber(lines, rows[i].upper);
    appendNumber(lines, buffers[i].size);
    if (aligned)
      appendNumber(lines, buffers[i].alignment);
    if (hinted)
      appendNumber(lines, std::max<Bytes>(rows[i].hint, -1));
    if (gaps)
      lines.append(",").append(rows[i].gaps);
    if (placed)
      appendNumber(lines, offsets.empty() ? buffers[i].pin : offsets[i]);
    lines += '\n';
    if (lines.size() > 1 << 16) {
      out << lines;
      lines.clear();
    }
  }
  out << lines;
}

void writeCsv(const CsvTable &table, std::span<const Bytes> offsets,
              std::ostream &out) {
  writeRows(table.problem.buffers, table.ids, table.rows, offsets, out);
}

void writeCsv(const Problem &problem, std::span<const std::string> ids,
              std::span<const Bytes> offsets, std::ostream &out) {
  std::vector<CsvRow> rows(problem.buffers.size());
  std::ranges::transform(problem.buffers, rows.begin(), describeLifetime);
  writeRows(problem.buffers, ids, rows, offsets, out);
}

} // namespace berth::solver
