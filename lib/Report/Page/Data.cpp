// A string stands for its bytes, one character each, and the script decodes
// them; so one that is not UTF-8 needs no care here. A number that a double
// would round is written as a string.

#include "Report/Page/Data.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace berth::page {
namespace {

class Encoder {
public:
  std::string encode(const Page &page) && {
    collectTimes(page);
    object("title", page.title, "subtitle", page.subtitle, "figures",
           page.figures, "savings", page.savings, "remarks", page.remarks,
           "times", times, "maps", page.maps, "shared", shared);
    return std::move(out);
  }

private:
  void collectTimes(const Page &page) {
    for (const Map &map : page.maps)
      for (const Buffer &buffer : map.buffers)
        for (const Span &span : buffer.lifetime)
          times.insert(times.end(), {span.begin, span.end});
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
  }

  /// A step lasts from one of `times` to the next.
  int64_t stepAt(Time time) const {
    return std::ranges::upper_bound(times, time) - times.begin() - 1;
  }

  /// The index in `shared` of a text that many buffers have.
  int64_t share(std::string_view text) {
    auto [entry, isNew] = indices.try_emplace(text, shared.size());
    if (isNew)
      shared.push_back(text);
    return entry->second;
  }

  template <typename... Values>
  void array(const Values &...values) {
    const char *separator = "[";
    ((out += std::exchange(separator, ","), write(values)), ...);
    out += ']';
  }

  template <typename Value, typename... Rest>
  void members(std::string_view key, const Value &value, const Rest &...rest) {
    write(key);
    out += ':';
    write(value);
    if constexpr (sizeof...(rest) > 0) {
      out += ',';
      members(rest...);
    }
  }

  /// Takes keys and values in turn.
  template <typename... Members>
  void object(const Members &...all) {
    out += '{';
    members(all...);
    out += '}';
  }

  template <typename Value>
  void write(const std::vector<Value> &values) {
    const char *separator = "";
    out += '[';
    for (const Value &value : values) {
      out += std::exchange(separator, ",");
      write(value);
    }
    out += ']';
  }

  template <typename Value>
  void write(const std::optional<Value> &value) {
    if (value)
      return write(*value);
    out += "null";
  }

  void write(bool value) { out += value ? "true" : "false"; }

  void write(int64_t number) {
    constexpr int64_t exact = int64_t(1) << 53;
    if (number <= -exact || number >= exact)
      return write(std::to_string(number));
    out += std::to_string(number);
  }

  void write(std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    out += '"';
    for (unsigned char c : text) {
      if (c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<')
        out += {'\\', 'u', '0', '0', hex[c / 16], hex[c % 16]};
      else
        out += char(c);
    }
    out += '"';
  }

  void write(const Span &span) {
    if (span.low == Span().low && span.high == Span().high)
      return array(stepAt(span.begin), stepAt(span.end));
    array(stepAt(span.begin), stepAt(span.end), span.low, span.high);
  }

  void write(const Buffer &buffer) {
    // Apart from the call below, whose arguments have no order.
    int64_t type = share(buffer.type);
    int64_t placement = share(buffer.placement);
    int64_t reason = share(buffer.reason);
    out += '\n';
    array(buffer.name, buffer.location, type, placement, reason, buffer.bytes,
          buffer.padding, buffer.offset, buffer.lifetime);
  }

  void write(const Limit &limit) {
    object("name", limit.name, "bytes", limit.bytes);
  }

  void write(const Map &map) {
    object("name", map.name, "caption", map.caption, "hasAddresses",
           map.hasAddresses, "limit", map.limit, "peak",
           map.peak ? std::optional(stepAt(*map.peak)) : std::nullopt,
           "buffers", map.buffers);
  }

  void write(const Figure &figure) {
    constexpr std::string_view tones[] = {"plain", "good", "bad"};
    std::visit(
        [&](const auto &value) {
          object("label", figure.label,
                 std::holds_alternative<Bytes>(figure.value) ? "bytes" : "word",
                 value, "remark", figure.remark, "tone",
                 tones[int(figure.tone)]);
        },
        figure.value);
  }

  void write(const Savings::Item &item) {
    object("rewrite", item.rewrite, "bytes", item.bytes);
  }

  void write(const Savings &savings) {
    object("function", savings.function, "before", savings.before, "after",
           savings.after, "items", savings.items);
  }

  std::string out;
  std::vector<Time> times;
  std::vector<std::string_view> shared;
  std::unordered_map<std::string_view, int64_t> indices;
};

} // namespace

std::string encodeData(const Page &page) { return Encoder().encode(page); }

} // namespace berth::page
