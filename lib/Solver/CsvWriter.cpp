// Writes CSV.

#include "Solver/Csv.h"

#include <algorithm>
#include <ostream>

namespace berth::solver {

static void writeId(const std::string &id, std::ostream &out) {
  if (id.find_first_of(",\" \t\r\n") == std::string::npos) {
    out << id;
    return;
  }
  out << '"';
  for (char c : id)
    (c == '"' ? out << c : out) << c;
  out << '"';
}

void writeCsv(const Problem &problem, std::span<const std::string> ids,
              std::span<const Bytes> offsets, std::ostream &out) {
  bool aligned = std::ranges::any_of(
      problem.buffers, [](const Buffer &b) { return b.alignment != 1; });
  bool gaps = std::ranges::any_of(
      problem.buffers, [](const Buffer &b) { return b.lifetime.size() > 1; });
  out << "id,lower,upper,size" << (aligned ? ",alignment" : "")
      << (gaps ? ",gaps" : "") << (offsets.empty() ? "" : ",offset") << '\n';
  for (size_t i = 0; i < problem.buffers.size(); ++i) {
    const Buffer &buffer = problem.buffers[i];
    const std::vector<Span> &spans = buffer.lifetime;
    writeId(ids[i], out);
    out << ',' << (spans.empty() ? 0 : spans.front().begin) << ','
        << (spans.empty() ? 0 : spans.back().end) << ',' << buffer.size;
    if (aligned)
      out << ',' << buffer.alignment;
    if (gaps)
      out << ',';
    for (size_t next = 1; next < spans.size(); ++next)
      out << (next > 1 ? " " : "") << spans[next - 1].end << '-'
          << spans[next].begin;
    if (!offsets.empty())
      out << ',' << offsets[i];
    out << '\n';
  }
}

} // namespace berth::solver
