// The format is described in docs/solver.md. Fields may be added, never
// changed.

#include "SolverDriver/Json.h"

#include <ostream>

namespace berth::solver {

constexpr int formatVersion = 1;

/// The length of the character at the front, or 0 if that is not UTF-8.
static size_t measureCharacter(std::string_view text) {
  unsigned char lead = text.front();
  if (lead < 0x80)
    return 1;
  size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length)
    return 0;
  // These limits rule out long forms, surrogates and what is beyond Unicode.
  unsigned char least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned char most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (unsigned char next : text.substr(1, length - 1)) {
    if (next < least || next > most)
      return 0;
    least = 0x80;
    most = 0xBF;
  }
  return length;
}

/// A byte that is not UTF-8 is taken as Latin-1, which keeps ids distinct.
static std::string escape(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string escaped;
  while (!text.empty()) {
    size_t length = measureCharacter(text);
    unsigned char c = text.front();
    if (length == 0 || c < ' ')
      escaped += {'\\', 'u', '0', '0', hex[c / 16], hex[c % 16]};
    else if (c == '"' || c == '\\')
      escaped += {'\\', text.front()};
    else
      escaped += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return escaped;
}

static std::string listSpans(const Buffer &buffer) {
  std::string list;
  for (const Span &span : buffer.lifetime)
    list += (list.empty() ? "[" : ", [") + std::to_string(span.begin) + ", " +
            std::to_string(span.end) + "]";
  return list;
}

void writeJson(const Table &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out) {
  const char *fits = !capacity || solution.height <= *capacity ? "true"
                     : solution.lowerBound > *capacity         ? "false"
                                                               : "null";
  out << "{\n  \"format\": " << formatVersion
      << ",\n  \"arena_bytes\": " << solution.height
      << ",\n  \"max_load_bytes\": " << solution.maxLoad
      << ",\n  \"lower_bound_bytes\": " << solution.lowerBound
      << ",\n  \"proven\": " << (solution.proven ? "true" : "false")
      << ",\n  \"fits\": " << fits
      << ",\n  \"result_bytes\": 0,\n  \"scratchpad_bytes\": 0"
      << ",\n  \"buffers\": [";
  std::string file = escape(source);
  for (size_t i = 0; i < table.ids.size(); ++i) {
    const Buffer &buffer = table.problem.buffers[i];
    out << (i == 0 ? "" : ",") << "\n    {\"name\": \"" << escape(table.ids[i])
        << "\", \"location\": \"" << file << ':' << table.rows[i].number
        << "\", \"bytes\": " << buffer.size
        << ", \"alignment\": " << buffer.alignment
        << ", \"offset\": " << solution.offsets[i] << ", \"lifetime\": ["
        << listSpans(buffer) << "], \"placement\": \"fixed\", \"reason\": \""
        << (buffer.pin ? "pinned" : "packed") << "\"}";
  }
  out << "\n  ]\n}\n";
}

} // namespace berth::solver
