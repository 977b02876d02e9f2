// Sizes, counts and durations, from text and as text.

#ifndef BERTH_SUPPORT_QUANTITIES_H
#define BERTH_SUPPORT_QUANTITIES_H

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace berth {

/// The bytes that "4096", "64KiB" or "1.5MB" stands for. A part of a byte is
/// dropped.
std::optional<int64_t> parseSize(std::string_view text);

/// The duration that "500ms", "1m30s" or a bare number of seconds stands for.
/// "inf" is the longest.
std::optional<std::chrono::nanoseconds> parseDuration(std::string_view text);

/// A number with its digits grouped: "1,048,576".
std::string numberText(int64_t number);

/// A number with a noun that takes an "s": "1 byte", "1,024 buffers".
std::string countText(int64_t count, std::string_view noun);

/// A size rounded to its binary unit: "512 B", "1.50 KiB", "9.27 MiB".
std::string sizeText(int64_t bytes);

/// A number with exactly `decimals` decimals, in any locale: "1.50".
std::string fixedText(double number, int decimals);

} // namespace berth

#endif // BERTH_SUPPORT_QUANTITIES_H
