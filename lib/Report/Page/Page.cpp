#include "Report/Page/Page.h"

#include "Report/Page/Data.h"

#include <algorithm>
#include <cassert>
#include <ostream>
#include <string_view>

#include "pageHtml.inc"
#include "pageScript.inc"
#include "pageStyle.inc"

namespace berth::page {

KeyFigure describeLimit(const MemoryLimit &limit, std::optional<Bytes> used) {
  if (!used)
    return {limit.name, limit.bytes, ""};
  if (*used > limit.bytes)
    return {limit.name, limit.bytes, "exceeded", FigureTone::Bad};
  // Rounded down, so that 100% means all.
  int share = *used == limit.bytes
                  ? 100
                  : std::min(99, int(100.0 * *used / limit.bytes));
  return {limit.name, limit.bytes, "fits: " + std::to_string(share) + "% used",
          FigureTone::Good};
}

void writePage(const Page &page, std::ostream &out) {
  std::string_view html = pageHtml;
  auto writeUpTo = [&](std::string_view placeholder) {
    size_t position = html.find(placeholder);
    assert(position != std::string_view::npos && "web/page.html has each");
    out << html.substr(0, position);
    html.remove_prefix(position + placeholder.size());
  };
  writeUpTo("@style@");
  out << pageStyle;
  writeUpTo("@data@");
  writeData(page, out);
  writeUpTo("@script@");
  out << pageScript << html;
}

} // namespace berth::page
