// To keep a page of many buffers small, a buffer is an array and not an object,
// a time is its index in `times`, and a text that many buffers have is its
// index in `shared`.

#include "Report/Page/Data.h"

#include "Support/JsonWriter.h"

#include <algorithm>
#include <unordered_map>

namespace berth::page {
namespace {

class PageDataWriter {
public:
  explicit PageDataWriter(std::ostream &out) : json(out, JsonFlavor::Script) {}

  void write(const Page &page) {
    collectTimes(page);
    json.object(JsonLayout::Lines, [&] {
      json.key("title").value(page.title);
      json.key("subtitle").value(page.subtitle);
      writeList("figures", page.figures);
      writeList("savings", page.savings);
      writeList("remarks", page.remarks);
      writeList("times", times, JsonLayout::OneLine);
      writeList("maps", page.maps);
      writeList("shared", shared);
    });
  }

private:
  void collectTimes(const Page &page) {
    for (const MemoryMap &map : page.maps)
      for (const DrawnBuffer &buffer : map.buffers)
        for (const Span &span : buffer.lifetime)
          times.insert(times.end(), {span.begin, span.end});
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
  }

  /// The step that `time` is in. A step lasts from one of `times` to the next.
  int64_t stepAt(Time time) const {
    return std::ranges::upper_bound(times, time) - times.begin() - 1;
  }

  /// Writes the index of `text` in `shared`, and adds it there if it is new.
  void writeShared(std::string_view text) {
    auto [entry, isNew] = indices.try_emplace(text, shared.size());
    if (isNew)
      shared.push_back(text);
    json.value(entry->second);
  }

  template <typename Value>
  void writeList(std::string_view key, const std::vector<Value> &values,
                 JsonLayout layout = JsonLayout::Lines) {
    json.key(key).array(layout, [&] {
      for (const Value &value : values)
        write(value);
    });
  }

  void write(std::string_view text) { json.value(text); }
  void write(Time time) { json.value(time); }

  void write(const Span &span) {
    json.array(JsonLayout::OneLine, [&] {
      json.value(stepAt(span.begin));
      json.value(stepAt(span.end));
      if (span.low == Span().low && span.high == Span().high)
        return;
      json.value(span.low);
      json.value(span.high);
    });
  }

  void write(const DrawnBuffer &buffer) {
    json.array(JsonLayout::OneLine, [&] {
      json.value(buffer.name);
      json.value(buffer.location);
      writeShared(buffer.type);
      writeShared(buffer.placement);
      writeShared(buffer.reason);
      json.value(buffer.bytes);
      json.value(buffer.padding);
      json.value(buffer.offset);
      json.array(JsonLayout::OneLine, [&] {
        for (const Span &span : buffer.lifetime)
          write(span);
      });
    });
  }

  void write(const std::optional<MemoryLimit> &limit) {
    if (!limit)
      return json.null();
    json.object(JsonLayout::OneLine, [&] {
      json.key("name").value(limit->name);
      json.key("bytes").value(limit->bytes);
    });
  }

  void write(const MemoryMap &map) {
    json.object(JsonLayout::Lines, [&] {
      json.key("name").value(map.name);
      json.key("caption").value(map.caption);
      json.key("hasAddresses").value(map.hasAddresses);
      json.key("limit");
      write(map.limit);
      json.key("peak").value(map.peak ? std::optional(stepAt(*map.peak))
                                      : std::nullopt);
      writeList("buffers", map.buffers);
    });
  }

  void write(const KeyFigure &figure) {
    constexpr std::string_view tones[] = {"plain", "good", "bad"};
    json.object(JsonLayout::OneLine, [&] {
      json.key("label").value(figure.label);
      if (const Bytes *bytes = std::get_if<Bytes>(&figure.value))
        json.key("bytes").value(*bytes);
      else
        json.key("word").value(std::get<std::string>(figure.value));
      json.key("remark").value(figure.remark);
      json.key("tone").value(tones[int(figure.tone)]);
    });
  }

  void write(const RewriteSaving &saving) {
    json.object(JsonLayout::OneLine, [&] {
      json.key("rewrite").value(saving.rewrite);
      json.key("bytes").value(saving.bytes);
    });
  }

  void write(const FunctionSavings &savings) {
    json.object(JsonLayout::OneLine, [&] {
      json.key("function").value(savings.function);
      json.key("before").value(savings.before);
      json.key("after").value(savings.after);
      writeList("items", savings.items);
    });
  }

  JsonWriter json;
  std::vector<Time> times;
  std::vector<std::string_view> shared;
  std::unordered_map<std::string_view, int64_t> indices;
};

} // namespace

void writeData(const Page &page, std::ostream &out) {
  PageDataWriter(out).write(page);
}

} // namespace berth::page
