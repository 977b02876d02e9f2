#include "Report/Page/Page.h"

#include "Report/Page/Data.h"
#include "Shell.inc"

#include <algorithm>

namespace berth::page {

Figure describeLimit(const Limit &limit, std::optional<Bytes> used) {
  if (!used)
    return {limit.name, limit.bytes, ""};
  if (*used > limit.bytes)
    return {limit.name, limit.bytes, "exceeded", Figure::Tone::Bad};
  // Rounded down, so that 100% means all.
  int share = *used == limit.bytes
                  ? 100
                  : std::min(99, int(100.0 * *used / limit.bytes));
  return {limit.name, limit.bytes, "fits: " + std::to_string(share) + "% used",
          Figure::Tone::Good};
}

void writePage(const Page &page,
               const std::function<void(std::string_view)> &append) {
  append(beforeData);
  append(encodeData(page));
  append(afterData);
}

} // namespace berth::page
