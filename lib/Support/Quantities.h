// Sizes and durations as people write them.

#ifndef BERTH_SUPPORT_QUANTITIES_H
#define BERTH_SUPPORT_QUANTITIES_H

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

/// "4096", "64KiB" or "1.5MB". A part of a byte is dropped.
std::optional<int64_t> parseSize(std::string_view text);

/// "500ms", "1m30s", a bare number of seconds, or "inf" for the longest.
std::optional<std::chrono::nanoseconds> parseDuration(std::string_view text);

/// "1,048,576".
std::string withCommas(int64_t number);

/// "1 byte" or "1,024 bytes".
std::string countOf(int64_t number, std::string_view noun);

} // namespace berth

#endif // BERTH_SUPPORT_QUANTITIES_H
