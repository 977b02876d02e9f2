#include "Support/JsonWriter.h"

#include "Support/Quantities.h"

#include <cassert>
#include <charconv>
#include <cmath>
#include <limits>
#include <ostream>
#include <utility>

namespace berth {

/// The length of the character of two to four bytes at the front of `text`, or
/// 0 if UTF-8 has no such character.
static size_t multibyteLength(std::string_view text) {
  unsigned char lead = text.front();
  size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length)
    return 0;
  // These limits rule out long forms, surrogates and what is beyond Unicode.
  unsigned char lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned char highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (unsigned char next : text.substr(1, length - 1)) {
    if (next < lowest || next > highest)
      return 0;
    lowest = 0x80;
    highest = 0xBF;
  }
  return length;
}

/// How many bytes at the front of `text` need no escape.
static size_t verbatimLength(std::string_view text, JsonFlavor flavor) {
  bool isScript = flavor == JsonFlavor::Script;
  size_t length = 0;
  while (length < text.size()) {
    unsigned char byte = text[length];
    if (byte < ' ' || byte == '"' || byte == '\\' ||
        (isScript && (byte == '<' || byte > '~')))
      break;
    size_t character = byte < 0x80 ? 1 : multibyteLength(text.substr(length));
    if (!character)
      break;
    length += character;
  }
  return length;
}

static void appendJsonEscape(std::string &text, unsigned char byte) {
  constexpr std::string_view special = "\"\\\n\r\t", letters = "\"\\nrt";
  constexpr std::string_view hex = "0123456789abcdef";
  if (size_t index = special.find(char(byte)); index != std::string_view::npos)
    text += {'\\', letters[index]};
  else
    text += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
}

void JsonWriter::appendString(std::string_view text) {
  pending += '"';
  for (;; text.remove_prefix(1)) {
    size_t length = verbatimLength(text, flavor);
    pending += text.substr(0, length);
    text.remove_prefix(length);
    if (text.empty())
      break;
    appendJsonEscape(pending, text.front());
  }
  pending += '"';
}

void JsonWriter::breakLine() {
  pending += '\n';
  if (flavor == JsonFlavor::File)
    pending.append(2 * depth, ' ');
}

void JsonWriter::separate() {
  if (std::exchange(isAfterKey, false) || !depth)
    return;
  if (!isFirstMember)
    pending += ',';
  if (!oneLineDepth)
    breakLine();
  else if (!isFirstMember && flavor == JsonFlavor::File)
    pending += ' ';
  isFirstMember = false;
}

void JsonWriter::open(char bracket, JsonLayout layout) {
  separate();
  pending += bracket;
  ++depth;
  if (oneLineDepth || layout == JsonLayout::OneLine)
    ++oneLineDepth;
  isFirstMember = true;
}

void JsonWriter::close(char bracket) {
  assert(!isAfterKey && "a key has no value");
  --depth;
  if (oneLineDepth)
    --oneLineDepth;
  else if (!isFirstMember)
    breakLine();
  pending += bracket;
  isFirstMember = false;

  constexpr size_t blockBytes = 1 << 16;
  if (!depth || pending.size() > blockBytes) {
    out.write(pending.data(), pending.size());
    pending.clear();
  }
}

JsonWriter &JsonWriter::key(std::string_view name) {
  assert(!isAfterKey && "a key has no value");
  value(name);
  pending += ':';
  if (flavor == JsonFlavor::File)
    pending += ' ';
  isAfterKey = true;
  return *this;
}

void JsonWriter::literal(std::string_view text) {
  separate();
  pending += text;
}

void JsonWriter::value(std::string_view text) {
  separate();
  appendString(text);
}

void JsonWriter::integer(int64_t number) {
  char digits[20];
  std::string_view text(digits,
                        std::to_chars(digits, std::end(digits), number).ptr);
  constexpr int64_t exact = int64_t(1) << std::numeric_limits<double>::digits;
  if (flavor == JsonFlavor::Script && (number <= -exact || number >= exact))
    return value(text);
  literal(text);
}

void JsonWriter::value(double number) {
  if (!std::isfinite(number))
    return null();
  char text[32];
  literal({text, std::to_chars(text, std::end(text), number,
                               std::chars_format::general,
                               std::numeric_limits<double>::max_digits10)
                     .ptr});
}

void JsonWriter::fixed(double number, int decimals) {
  if (!std::isfinite(number))
    return null();
  literal(fixedText(number, decimals));
}

} // namespace berth
