// How a target tells libFuzzer that a property does not hold.

#ifndef BERTH_FUZZ_PARSERS_REQUIRE_H
#define BERTH_FUZZ_PARSERS_REQUIRE_H

#include <algorithm>
#include <cstdlib>
#include <sanitizer/common_interface_defs.h>
#include <string_view>

namespace berth {

/// It reports as a sanitizer does, since standard error may be closed.
inline void require(bool holds, const char *property) {
  if (holds)
    return;
  __sanitizer_report_error_summary(property);
  std::abort();
}

/// A message may quote a file, which must not get to flood or steer a terminal.
inline void requireOneLine(std::string_view message) {
  require(!message.empty() && message.size() < 400, "a message is short");
  require(std::ranges::none_of(
              message, [](unsigned char c) { return c < ' ' || c == 0x7F; }),
          "a message has no control characters");
}

} // namespace berth

#endif // BERTH_FUZZ_PARSERS_REQUIRE_H
