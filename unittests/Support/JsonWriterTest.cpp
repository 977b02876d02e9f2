#include "Support/JsonWriter.h"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

namespace berth {
namespace {

/// The JSON of an array on one line that holds `values`.
template <typename... Values>
std::string jsonArrayOf(JsonFlavor flavor, const Values &...values) {
  std::ostringstream out;
  JsonWriter json(out, flavor);
  json.array(JsonLayout::OneLine, [&] { (json.value(values), ...); });
  return out.str();
}

TEST(JsonWriter, IndentsAllButWhatIsOnOneLine) {
  std::ostringstream out;
  JsonWriter json(out);
  json.object(JsonLayout::Lines, [&] {
    json.key("none").array(JsonLayout::Lines, [] {});
    json.key("rows").array(JsonLayout::Lines, [&] {
      json.object(JsonLayout::OneLine, [&] {
        json.key("a").array(JsonLayout::Lines, [&] { json.fixed(0.5, 2); });
        json.key("b").value(std::optional<int>());
      });
      json.value(true);
    });
  });
  EXPECT_EQ(out.str(), R"({
  "none": [],
  "rows": [
    {"a": [0.50], "b": null},
    true
  ]
})");
}

TEST(JsonWriter, KeepsUtf8AndEscapesAllOtherBytes) {
  EXPECT_EQ(jsonArrayOf(JsonFlavor::File, "\"\\\n\x01", "\xC3\xA9", "\xE9",
                        "\xED\xA0\x80", "\xF0\x9F"),
            R"(["\"\\\n\u0001", ")"
            "\xC3\xA9"
            R"(", "\u00e9", "\u00ed\u00a0\u0080", "\u00f0\u009f"])");
}

TEST(JsonWriter, WritesOnlyNumbersThatJsonHas) {
  EXPECT_EQ(jsonArrayOf(JsonFlavor::File, INT64_MIN, 0.25, std::nan("")),
            "[-9223372036854775808, 0.25, null]");
}

TEST(JsonWriter, LetsNothingEndAScriptOrBeRoundedByIt) {
  EXPECT_EQ(jsonArrayOf(JsonFlavor::Script, "</script>\xC3\xA9",
                        (int64_t(1) << 53) - 1, int64_t(1) << 53),
            R"(["\u003c/script>\u00c3\u00a9",9007199254740991,)"
            R"("9007199254740992"])");
}

} // namespace
} // namespace berth
