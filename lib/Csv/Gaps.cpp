// A gap is held as the span that says which bytes are taken during it.

#include "Csv/Gaps.h"

#include "Csv/Text.h"

#include <algorithm>
#include <charconv>

namespace berth::solver {
namespace {

using std::to_string;

struct WrittenGap {
  Span span;
  std::string_view text;
};

bool takeNumber(std::string_view &text, int64_t &number) {
  auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

bool takeMark(std::string_view &text, char mark) {
  bool found = text.starts_with(mark);
  text.remove_prefix(found);
  return found;
}

std::optional<Span> parseGap(std::string_view text) {
  Span gap{0, 0, 0, 0};
  if (!takeNumber(text, gap.begin) || !takeMark(text, '-') ||
      !takeNumber(text, gap.end))
    return std::nullopt;
  if (takeMark(text, '@') &&
      !(takeNumber(text, gap.low) && takeMark(text, ':') &&
        takeNumber(text, gap.high)))
    return std::nullopt;
  return text.empty() ? std::optional(gap) : std::nullopt;
}

void appendGap(std::string &text, Span gap) {
  if (!text.empty())
    text += ' ';
  text += to_string(gap.begin) + "-" + to_string(gap.end);
  if (gap.high > 0)
    text += "@" + to_string(gap.low) + ":" + to_string(gap.high);
}

/// Makes the end of `gap` exclusive, and returns what is wrong with it.
std::optional<std::string> checkGap(Span &gap, bool inclusive,
                                    const CsvRow &row, Bytes size) {
  if (gap.begin < row.lower || gap.end > row.upper ||
      (inclusive && gap.end == row.upper))
    return "is not within the lifetime; its times are absolute";
  gap.end += inclusive;
  if (gap.end < gap.begin)
    return "ends before it begins";
  if (gap.low < 0 || gap.low > gap.high || gap.high > size)
    return "takes bytes that are not a range within the size " +
           to_string(size);
  return std::nullopt;
}

/// Sets the lifetime to the row's, less the gaps. Returns an error if gaps
/// overlap that take different bytes.
std::optional<std::string> setLifetime(std::vector<WrittenGap> &gaps,
                                       const CsvRow &row, Buffer &buffer) {
  std::ranges::sort(gaps, {},
                    [](const WrittenGap &gap) { return gap.span.begin; });
  Time now = row.lower;
  const WrittenGap *last = nullptr;
  for (const WrittenGap &gap : gaps) {
    auto [begin, end, low, high] = gap.span;
    if (last && begin < now &&
        (low != last->span.low || high != last->span.high))
      return "the gaps " + quote(last->text) + " and " + quote(gap.text) +
             " overlap, but take different bytes";
    if (now < begin)
      buffer.lifetime.push_back({now, begin});
    if (end <= now)
      continue;
    if (low < high)
      buffer.lifetime.push_back({std::max(begin, now), end, low, high});
    now = end;
    last = &gap;
  }
  if (now < row.upper)
    buffer.lifetime.push_back({now, row.upper});
  return std::nullopt;
}

} // namespace

std::optional<std::string> parseGaps(std::string_view text, bool inclusive,
                                     CsvRow &row, Buffer &buffer) {
  std::vector<WrittenGap> gaps;
  while (!text.empty()) {
    if (takeMark(text, ' '))
      continue;
    std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    std::optional<Span> gap = parseGap(word);
    if (!gap)
      return quote(word) + " is not a gap like 3-5 or 3-5@0:64";
    if (auto fault = checkGap(*gap, inclusive, row, buffer.size))
      return "the gap " + quote(word) + " " + *fault;
    appendGap(row.gaps, *gap);
    if (gap->begin < gap->end)
      gaps.push_back({*gap, word});
  }
  return setLifetime(gaps, row, buffer);
}

CsvRow describeLifetime(const Buffer &buffer) {
  CsvRow row;
  if (!buffer.lifetime.empty())
    row.lower = row.upper = buffer.lifetime.front().begin;
  for (auto [begin, end, low, high] : buffer.lifetime) {
    if (row.upper < begin)
      appendGap(row.gaps, {row.upper, begin, 0, 0});
    high = std::min(high, buffer.size);
    if (low > 0 || high < buffer.size)
      appendGap(row.gaps, {begin, end, low, low < high ? high : 0});
    row.upper = end;
  }
  return row;
}

} // namespace berth::solver
