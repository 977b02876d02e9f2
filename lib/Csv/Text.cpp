// A field may be in double quotes, within which a quote is written twice. Any
// line ending will do, and spaces around a field do not count.

#include "Csv/Text.h"

#include <algorithm>
#include <charconv>
#include <iconv.h>

namespace berth::solver {

constexpr std::string_view noBreakSpace = "\xC2\xA0";
constexpr std::string_view narrowSpace = "\xE2\x80\xAF";
constexpr std::string_view digits = "0123456789";
constexpr size_t npos = std::string_view::npos;

bool decodeText(std::string &bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF"))
    bytes.erase(0, 3);
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
    return true;
  std::string text(2 * bytes.size(), '\0');
  char *in = bytes.data();
  char *out = text.data();
  size_t inLeft = bytes.size();
  size_t outLeft = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) != -1) {
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
  }
  text.resize(text.size() - outLeft);
  bytes = std::move(text);
  return inLeft == 0;
}

static bool endsLine(char c) { return c == '\n' || c == '\r'; }

static std::string_view trimEnd(std::string_view text) {
  for (;;) {
    if (text.ends_with(' ') || text.ends_with('\t'))
      text.remove_suffix(1);
    else if (text.ends_with(noBreakSpace))
      text.remove_suffix(noBreakSpace.size());
    else
      return text;
  }
}

void CsvRecords::skipSpaces(char separator) {
  for (;;) {
    if (rest.starts_with(' ') || (rest.starts_with('\t') && separator != '\t'))
      rest.remove_prefix(1);
    else if (rest.starts_with(noBreakSpace))
      rest.remove_prefix(noBreakSpace.size());
    else
      return;
  }
}

void CsvRecords::skipLine() {
  rest.remove_prefix(std::ranges::find_if(rest, endsLine) - rest.begin());
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : !rest.empty());
  ++line;
}

std::optional<std::string_view> CsvRecords::readQuoted(char separator) {
  std::string &text = unquoted.emplace_back();
  lastFields.emplace_back();
  for (;;) {
    size_t close = rest.find('"', 1);
    if (close == npos)
      return "this quote is never closed";
    text += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"'))
      break;
    text += '"';
  }
  lastFields.back() = text;
  line += std::ranges::count(text, '\n');
  skipSpaces(separator);
  if (!rest.empty() && rest.front() != separator && !endsLine(rest.front()))
    return "text follows the closing quote; write a quote within quotes twice";
  return std::nullopt;
}

std::optional<std::string_view> CsvRecords::read(char separator) {
  lastFields.clear();
  unquoted.clear();
  lastRow = line;
  for (;; rest.remove_prefix(1)) {
    skipSpaces(separator);
    if (!rest.starts_with('"')) {
      auto endsField = [&](char c) { return c == separator || endsLine(c); };
      size_t length = std::ranges::find_if(rest, endsField) - rest.begin();
      lastFields.push_back(trimEnd(rest.substr(0, length)));
      rest.remove_prefix(length);
    } else if (auto fault = readQuoted(separator)) {
      return fault;
    }
    if (!rest.starts_with(separator))
      break;
  }
  skipLine();
  return std::nullopt;
}

/// The digits of "1,048,576" and its like, if all groups but the first have
/// three and one mark parts them all.
static std::optional<std::string> joinGroups(std::string_view text,
                                             std::string_view mark) {
  size_t first = text.find(mark);
  if (first == 0 || first > 3 || text.starts_with('0'))
    return std::nullopt;
  std::string joined(text.substr(0, first));
  for (text.remove_prefix(first); !text.empty();
       text.remove_prefix(mark.size() + 3)) {
    if (!text.starts_with(mark) || text.size() < mark.size() + 3)
      return std::nullopt;
    joined += text.substr(mark.size(), 3);
  }
  if (joined.find_first_not_of(digits) != npos)
    return std::nullopt;
  return joined;
}

/// The digits of "3.072E+03" and its like, if none can have been rounded away.
static std::optional<std::string> applyExponent(std::string_view text) {
  size_t mark = text.find_first_of("eE");
  size_t exponent = 0;
  const char *end = text.data() + text.size();
  auto [last, error] = std::from_chars(text.data() + mark + 2, end, exponent);
  size_t point = std::min(text.find_first_of(".,"), mark);
  std::string_view decimals =
      text.substr(point, mark - point).substr(point < mark);
  if (error != std::errc() || last != end || exponent > decimals.size() ||
      decimals.find_first_not_of('0', exponent) != npos)
    return std::nullopt;
  return std::string(text.substr(0, point))
      .append(decimals.substr(0, exponent));
}

/// Rewrites a number that has no sign as bare digits, or returns what is wrong.
static std::optional<std::string_view> reduceToDigits(std::string &text,
                                                      char separator) {
  if (text.find("E+") != npos || text.find("e+") != npos) {
    std::optional<std::string> whole = applyExponent(text);
    if (!whole)
      return "has an exponent, so it may have lost digits; write it in full";
    text = *whole;
  }
  char decimalMark = '\0';
  size_t last = text.find_last_not_of('0');
  if (last != npos && last > 0 && last + 1 < text.size() &&
      (text[last] == '.' || text[last] == ',') &&
      !joinGroups(text, text.substr(last, 1))) {
    decimalMark = text[last];
    text.resize(last);
  }
  if (!text.empty() && text.find_first_not_of(digits) == npos)
    return std::nullopt;

  constexpr std::string_view marks[] = {",", ".",          " ",
                                        "'", noBreakSpace, narrowSpace};
  for (std::string_view mark : marks) {
    std::optional<std::string> joined = joinGroups(text, mark);
    if (!joined || mark.front() == decimalMark)
      continue;
    bool couldBeDecimal = mark == "." || (mark == "," && separator != ',');
    if (couldBeDecimal && decimalMark == '\0' && joined->size() <= 6)
      return "could have decimals or thousands; write it with digits only";
    text = *joined;
    return std::nullopt;
  }
  return "is not a whole number";
}

std::optional<std::string_view> parseNumber(std::string_view text,
                                            char separator, int64_t &number) {
  auto parse = [&](std::string_view plain) {
    auto [end, error] =
        std::from_chars(plain.data(), plain.data() + plain.size(), number);
    return error == std::errc() && end == plain.data() + plain.size();
  };
  if (parse(text))
    return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  bool negative = text.starts_with('-');
  std::string plain(trimEnd(text.substr(negative || text.starts_with('+'))));
  if (auto fault = reduceToDigits(plain, separator))
    return fault;
  if (!parse(negative ? "-" + plain : plain))
    return "does not fit in 64 bits";
  return std::nullopt;
}

/// Whether a spreadsheet would take `text` for a formula. Leading apostrophes
/// are skipped, so that `removeFormulaGuard` can undo any guard.
static bool needsFormulaGuard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty() || std::string_view("=+-@\t\r").find(text.front()) == npos)
    return false;
  return text.front() != '-' || text.find_first_not_of(digits, 1) != npos;
}

std::string_view removeFormulaGuard(std::string_view field) {
  return field.substr(field.starts_with('\'') && needsFormulaGuard(field));
}

void appendField(std::string &line, std::string_view text) {
  auto isSpecial = [](char c) {
    return c == ',' || c == '"' || c == ';' || c == '\t' || endsLine(c);
  };
  bool quoted = std::ranges::any_of(text, isSpecial) || trimEnd(text) != text ||
                text.starts_with(' ') || text.starts_with(noBreakSpace);
  if (quoted)
    line += '"';
  if (needsFormulaGuard(text))
    line += '\'';
  for (char c : text) {
    if (c == '"')
      line += c;
    line += c;
  }
  if (quoted)
    line += '"';
}

std::string excerpt(std::string_view text) {
  size_t length = std::min<size_t>(text.size(), 60);
  // A character of UTF-8 has up to three bytes after its first.
  for (int i = 0; i < 3 && length < text.size(); ++i)
    length -= (text[length] & 0xC0) == 0x80;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return length < text.size() ? shown + "..." : shown;
}

} // namespace berth::solver
