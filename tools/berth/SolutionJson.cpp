// The format is described in docs/solver.md. Fields may be added, never
// changed.

#include "SolutionReports.h"
#include "Support/JsonWriter.h"

#include <ostream>

namespace berth::solver {

constexpr int formatVersion = 1;

/// Whether the problem fits, or none if the search has not decided that.
static std::optional<bool> decideFit(const Solution &solution,
                                     std::optional<Bytes> capacity) {
  if (!capacity || solution.height <= *capacity)
    return true;
  if (solution.lowerBound > *capacity)
    return false;
  return std::nullopt;
}

static void writeBuffer(const std::string &id, const std::string &location,
                        const Buffer &buffer, Bytes offset, JsonWriter &json) {
  json.key("name").value(id);
  json.key("location").value(location);
  json.key("bytes").value(buffer.size);
  json.key("alignment").value(buffer.alignment);
  json.key("offset").value(offset);
  json.key("lifetime").array(JsonLayout::OneLine, [&] {
    for (const Span &span : buffer.lifetime)
      json.array(JsonLayout::OneLine, [&] {
        json.value(span.begin);
        json.value(span.end);
      });
  });
  json.key("placement").value("fixed");
  json.key("reason").value(buffer.pin ? "pinned" : "packed");
}

void writeJson(const CsvTable &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out) {
  JsonWriter json(out);
  json.object(JsonLayout::Lines, [&] {
    json.key("format").value(formatVersion);
    json.key("arena_bytes").value(solution.height);
    json.key("max_load_bytes").value(solution.maxLoad);
    json.key("lower_bound_bytes").value(solution.lowerBound);
    json.key("proven").value(solution.proven);
    json.key("fits").value(decideFit(solution, capacity));
    json.key("result_bytes").value(0);
    json.key("scratchpad_bytes").value(0);
    json.key("buffers").array(JsonLayout::Lines, [&] {
      std::string location = source + ":";
      for (size_t i = 0; i < table.ids.size(); ++i) {
        location.resize(source.size() + 1);
        location += std::to_string(table.rows[i].number);
        json.object(JsonLayout::OneLine, [&] {
          writeBuffer(table.ids[i], location, table.problem.buffers[i],
                      solution.offsets[i], json);
        });
      }
    });
  });
  out << '\n';
}

} // namespace berth::solver
