#include "Support/OptionParser.h"
#include "Support/Quantities.h"

#include <gtest/gtest.h>

namespace berth {
namespace {

using Words = std::vector<std::string>;

class OptionParser : public testing::Test {
protected:
  /// The error, or nothing.
  std::string parse(const Words &words) {
    return parseOptions(table, words, files).value_or("");
  }

  bool checks = false;
  std::string output;
  Words inputs, files;
  std::optional<int64_t> budget;
  OptionTable table{{switchOption("--check", "compare\nthe outputs", checks),
                     textOption("-o", "FILE", "write here", output),
                     listOption("--input", "X.npy", "", inputs),
                     parsedOption("--budget", "SIZE", "fit", budget, parseSize,
                                  "a size like 64KiB")}};
};

TEST_F(OptionParser, AppliesRepeatsInTurnHoweverTheirValuesAreJoined) {
  EXPECT_EQ(parse({"-o", "a", "--input=x=1", "-o=b", "--input", "-", "--check",
                   "--budget", "1KiB"}),
            "");
  EXPECT_EQ(output, "b");
  EXPECT_EQ(inputs, Words({"x=1", "-"}));
  EXPECT_EQ(budget, 1024);
  EXPECT_TRUE(checks);
}

TEST_F(OptionParser, TakesADashAndAllAfterTwoAsFiles) {
  EXPECT_EQ(parse({"a", "-", "", "--", "--check", "--"}), "");
  EXPECT_EQ(files, Words({"a", "-", "", "--check", "--"}));
  EXPECT_FALSE(checks);
}

TEST_F(OptionParser, NamesWhatIsWrong) {
  EXPECT_EQ(parse({"--chekc"}),
            "unknown option '--chekc' (did you mean '--check'?)");
  EXPECT_EQ(parse({"--check=yes"}), "'--check' takes no value");
  EXPECT_EQ(parse({"-o", "--check"}), "'-o' needs a value: FILE");
  EXPECT_EQ(parse({"--budget="}), "'--budget' needs a size like 64KiB");
  EXPECT_EQ(parse({"--budget", "-1"}),
            "'--budget' takes a size like 64KiB, not '-1'");
}

TEST_F(OptionParser, TakesAbseilsSpellingsOnlyIfTold) {
  EXPECT_NE(parse({"-check"}), "");
  EXPECT_NE(parse({"--nocheck"}), "");
  table.takesAbseilSpellings = true;
  EXPECT_EQ(parse({"-check=Yes", "--o=a"}), "");
  EXPECT_TRUE(checks);
  EXPECT_EQ(output, "a");
  EXPECT_EQ(parse({"--nocheck"}), "");
  EXPECT_FALSE(checks);
  EXPECT_NE(parse({"--nobudget"}), "");
}

TEST_F(OptionParser, ListsTheOptionsThatHaveHelp) {
  EXPECT_EQ(optionsHelp(table), "  --check        compare\n"
                                "                 the outputs\n"
                                "  -o FILE        write here\n"
                                "  --budget SIZE  fit\n");
}

} // namespace
} // namespace berth
