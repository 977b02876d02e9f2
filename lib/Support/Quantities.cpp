// Decimals are read as integers, since a capacity must be exact to the byte.

#include "Support/Quantities.h"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <limits>
#include <span>

namespace berth {
namespace {

struct QuantityUnit {
  std::string_view name;
  int64_t factor;
};

constexpr int64_t kilo = 1000;
constexpr int64_t kibi = 1024;
constexpr int64_t mega = kilo * kilo;
constexpr int64_t giga = mega * kilo;
constexpr QuantityUnit sizeUnits[] = {{"", 1},
                                      {"b", 1},
                                      {"kb", kilo},
                                      {"mb", mega},
                                      {"gb", giga},
                                      {"tb", giga * kilo},
                                      {"kib", kibi},
                                      {"mib", kibi << 10},
                                      {"gib", kibi << 20},
                                      {"tib", kibi << 30}};
constexpr QuantityUnit durationUnits[] = {
    {"", giga},  {"ns", 1},        {"us", kilo},      {"ms", mega},
    {"s", giga}, {"m", 60 * giga}, {"h", 3600 * giga}};

bool isDecimalDigit(char c) { return c >= '0' && c <= '9'; }

template <typename Test>
std::string_view takeWhile(std::string_view &text, Test test) {
  std::string_view taken =
      text.substr(0, std::ranges::find_if_not(text, test) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes a number and its unit, and adds their product to the total.
bool addTerm(std::string_view &text, std::span<const QuantityUnit> units,
             int64_t &total) {
  std::string_view whole = takeWhile(text, isDecimalDigit);
  text.remove_prefix(text.starts_with('.'));
  std::string_view decimals = takeWhile(text, isDecimalDigit);
  std::string_view name = takeWhile(text, [](char c) { return c >= 'A'; });
  auto unit = std::ranges::find_if(units, [&](const QuantityUnit &unit) {
    return std::ranges::equal(name, unit.name, {},
                              [](char c) { return c | ' '; });
  });
  if (unit == units.end() || (whole.empty() && decimals.empty()) ||
      (name.empty() && !text.empty()))
    return false;

  int64_t fraction = 0;
  for (size_t i = decimals.size(); i-- > 0;)
    fraction = (fraction + (decimals[i] - '0') * unit->factor) / 10;
  int64_t value = 0;
  for (char digit : whole)
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, (digit - '0') * unit->factor, &value))
      return false;
  return !__builtin_add_overflow(value, fraction, &value) &&
         !__builtin_add_overflow(total, value, &total);
}

} // namespace

std::optional<int64_t> parseSize(std::string_view text) {
  // "1.024" is likelier to be a thousand than a byte.
  if (text.find('.') != std::string_view::npos && isDecimalDigit(text.back()))
    return std::nullopt;
  int64_t size = 0;
  if (!addTerm(text, sizeUnits, size) || !text.empty())
    return std::nullopt;
  return size;
}

std::optional<std::chrono::nanoseconds> parseDuration(std::string_view text) {
  if (text == "inf")
    return std::chrono::nanoseconds::max();
  int64_t total = 0;
  do {
    if (!addTerm(text, durationUnits, total))
      return std::nullopt;
  } while (!text.empty());
  return std::chrono::nanoseconds(total);
}

std::string numberText(int64_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3 + size_t{number < 0}; end -= 3)
    text.insert(end - 3, ",");
  return text;
}

std::string countText(int64_t count, std::string_view noun) {
  return numberText(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string sizeText(int64_t bytes) {
  if (bytes < kibi)
    return std::to_string(bytes) + " B";
  constexpr const char *units[] = {" KiB", " MiB", " GiB",
                                   " TiB", " PiB", " EiB"};
  // From here on, two decimals would show 1024.00.
  constexpr double nextUnitFrom = 1023.995;
  double scaled = double(bytes) / kibi;
  size_t unit = 0;
  for (; scaled >= nextUnitFrom; ++unit)
    scaled /= kibi;
  return fixedText(scaled, 2) + units[unit];
}

std::string fixedText(double number, int decimals) {
  assert(decimals <= 32 && "the text must fit its array");
  char text[std::numeric_limits<double>::max_exponent10 + 36];
  return {text, std::to_chars(text, std::end(text), number,
                              std::chars_format::fixed, decimals)
                    .ptr};
}

} // namespace berth
