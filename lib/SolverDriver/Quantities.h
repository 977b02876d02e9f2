// Sizes and durations as people write them.

#ifndef BERTH_SOLVERDRIVER_QUANTITIES_H
#define BERTH_SOLVERDRIVER_QUANTITIES_H

#include "berth/Solver.h"

#include <string_view>

namespace berth::solver {

/// "4096", "64KiB" or "1.5MB". A part of a byte is dropped.
std::optional<Bytes> parseSize(std::string_view text);

/// "500ms", "1m30s", a bare number of seconds, or "inf" for the longest.
std::optional<std::chrono::nanoseconds> parseDuration(std::string_view text);

/// "1,048,576".
std::string withCommas(int64_t number);

/// "1 byte" or "1,024 bytes".
std::string countOf(int64_t number, std::string_view noun);

} // namespace berth::solver

#endif // BERTH_SOLVERDRIVER_QUANTITIES_H
