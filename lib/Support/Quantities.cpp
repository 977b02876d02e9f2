// Decimals are read as integers, since a capacity must be exact to the byte.

#include "Support/Quantities.h"

#include <algorithm>
#include <span>

namespace berth {
namespace {

struct Unit {
  std::string_view name;
  int64_t factor;
};

constexpr int64_t kilo = 1000;
constexpr int64_t kibi = 1024;
constexpr int64_t mega = kilo * kilo;
constexpr int64_t giga = mega * kilo;
constexpr Unit sizes[] = {{"", 1},
                          {"b", 1},
                          {"kb", kilo},
                          {"mb", mega},
                          {"gb", giga},
                          {"tb", giga * kilo},
                          {"kib", kibi},
                          {"mib", kibi << 10},
                          {"gib", kibi << 20},
                          {"tib", kibi << 30}};
constexpr Unit durations[] = {{"", giga},        {"ns", 1},   {"us", kilo},
                              {"ms", mega},      {"s", giga}, {"m", 60 * giga},
                              {"h", 3600 * giga}};

bool isDigit(char c) { return c >= '0' && c <= '9'; }

template <typename Test>
std::string_view takeWhile(std::string_view &text, Test test) {
  std::string_view taken =
      text.substr(0, std::ranges::find_if_not(text, test) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes a number and its unit, and adds their product to the total.
bool addTerm(std::string_view &text, std::span<const Unit> units,
             int64_t &total) {
  std::string_view whole = takeWhile(text, isDigit);
  text.remove_prefix(text.starts_with('.'));
  std::string_view decimals = takeWhile(text, isDigit);
  std::string_view name = takeWhile(text, [](char c) { return c >= 'A'; });
  auto unit = std::ranges::find_if(units, [&](const Unit &unit) {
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
  if (text.find('.') != std::string_view::npos && isDigit(text.back()))
    return std::nullopt;
  int64_t size = 0;
  if (!addTerm(text, sizes, size) || !text.empty())
    return std::nullopt;
  return size;
}

std::optional<std::chrono::nanoseconds> parseDuration(std::string_view text) {
  if (text == "inf")
    return std::chrono::nanoseconds::max();
  int64_t total = 0;
  do {
    if (!addTerm(text, durations, total))
      return std::nullopt;
  } while (!text.empty());
  return std::chrono::nanoseconds(total);
}

std::string withCommas(int64_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3 + size_t{number < 0}; end -= 3)
    text.insert(end - 3, ",");
  return text;
}

std::string countOf(int64_t number, std::string_view noun) {
  return withCommas(number) + " " + std::string(noun) +
         (number == 1 ? "" : "s");
}

} // namespace berth
