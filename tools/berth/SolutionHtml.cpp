#include "Report/Page/Page.h"
#include "SolutionReports.h"
#include "Support/Quantities.h"

namespace berth::solver {

static page::MemoryMap drawPacking(const CsvTable &table,
                                   const std::string &source,
                                   const Solution &solution) {
  page::MemoryMap map;
  map.name = "Arena";
  map.caption = "Buffers that are live at one time share no address.";
  map.hasAddresses = true;
  map.buffers.reserve(table.ids.size());
  for (size_t i = 0; i < table.ids.size(); ++i) {
    const Buffer &buffer = table.problem.buffers[i];
    page::DrawnBuffer &drawn = map.buffers.emplace_back();
    drawn.name = table.ids[i];
    drawn.location = source + ":" + std::to_string(table.rows[i].number);
    drawn.placement = buffer.pin ? "pinned" : "packed";
    drawn.reason = buffer.pin ? "the file gives its offset"
                              : "the solver chose its offset";
    drawn.bytes = buffer.size;
    drawn.offset = solution.offsets[i];
    drawn.lifetime = buffer.lifetime;
  }
  return map;
}

static page::KeyFigure describeCapacity(const page::MemoryLimit &capacity,
                                        const Solution &solution) {
  page::KeyFigure figure = page::describeLimit(capacity, solution.height);
  if (solution.height > capacity.bytes)
    figure.remark = solution.lowerBound > capacity.bytes
                        ? "does not fit (proven)"
                        : "does not fit so far (not proven)";
  return figure;
}

void writeHtml(const CsvTable &table, const std::string &source,
               const Solution &solution, std::optional<Bytes> capacity,
               std::ostream &out) {
  page::Page page;
  page.title = source;
  page.subtitle = countText(table.ids.size(), "buffer");
  page.figures = {
      {"Height", solution.height,
       solution.proven
           ? "proven the least"
           : "the least is at least " + countText(solution.lowerBound, "byte")},
      {"Max load", solution.maxLoad, "the most that is live at once"}};
  page::MemoryMap map = drawPacking(table, source, solution);
  if (capacity) {
    map.limit = {"Capacity", *capacity};
    page.figures.push_back(describeCapacity(*map.limit, solution));
  }
  if (!map.buffers.empty())
    page.maps.push_back(std::move(map));
  page::writePage(page, out);
}

} // namespace berth::solver
