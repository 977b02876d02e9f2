// Sizes and durations are read exactly, or not at all.

#include "Support/Quantities.h"

#include <gtest/gtest.h>

namespace berth {
namespace {

using namespace std::chrono_literals;

TEST(Quantities, ReadsSizes) {
  EXPECT_EQ(parseSize("0"), 0);
  EXPECT_EQ(parseSize("64KiB"), 65'536);
  EXPECT_EQ(parseSize("1.5MB"), 1'500'000);
  EXPECT_EQ(parseSize("0.1kib"), 102);
  EXPECT_EQ(parseSize("9223372036854775807"), INT64_MAX);
  for (const char *text : {"", "KiB", "-1", "1.024", "1,024", "4K", "1MB1",
                           "1e3", "9223372036854775808", "9000000000GiB"})
    EXPECT_EQ(parseSize(text), std::nullopt) << text;
}

TEST(Quantities, ReadsDurations) {
  EXPECT_EQ(parseDuration("2"), 2s);
  EXPECT_EQ(parseDuration(".25s"), 250ms);
  EXPECT_EQ(parseDuration("1h1m30s5ms"), 3'690'005ms);
  EXPECT_EQ(parseDuration("inf"), std::chrono::nanoseconds::max());
  for (const char *text : {"", "s", "-1s", "2 s", "1.2.3", "2days", "9999999h"})
    EXPECT_EQ(parseDuration(text), std::nullopt) << text;
}

TEST(Quantities, GroupsDigits) {
  EXPECT_EQ(numberText(-999), "-999");
  EXPECT_EQ(countText(1, "byte"), "1 byte");
  EXPECT_EQ(countText(1'048'576, "byte"), "1,048,576 bytes");
}

TEST(Quantities, RoundsSizesToTheirUnit) {
  EXPECT_EQ(sizeText(1023), "1023 B");
  EXPECT_EQ(sizeText(1536), "1.50 KiB");
  EXPECT_EQ(sizeText((1 << 20) - 6), "1023.99 KiB");
  EXPECT_EQ(sizeText((1 << 20) - 1), "1.00 MiB");
  EXPECT_EQ(sizeText(INT64_MAX), "8.00 EiB");
}

} // namespace
} // namespace berth
