#include "Report/Page/Page.h"

#include "Report/Page/Data.h"

#include <algorithm>
#include <ostream>
#include <string_view>

#include "Shell.inc"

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
  out << beforeData;
  writeData(page, out);
  out << afterData;
}

} // namespace berth::page
