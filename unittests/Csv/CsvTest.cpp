// CSV is read as people save it, faults are located, and what is written reads
// back the same.

#include "Csv/Csv.h"
#include "Generate.h"

#include <gtest/gtest.h>

#include <random>
#include <sstream>

namespace berth::solver {
namespace {

/// The file as it would be written, or the error.
std::string normalize(std::string_view text,
                      OffsetColumn offsets = OffsetColumn::Optional) {
  auto result = readCsv(std::string(text), offsets);
  if (auto *error = std::get_if<CsvError>(&result))
    return error->toString();
  std::ostringstream out;
  writeCsv(std::get<CsvTable>(result), {}, out);
  return out.str();
}

CsvTable read(const std::string &text) {
  return std::get<CsvTable>(readCsv(text));
}

std::vector<std::array<int64_t, 4>> listSpans(const Buffer &buffer) {
  std::vector<std::array<int64_t, 4>> spans;
  spans.reserve(buffer.lifetime.size());
  for (auto [begin, end, low, high] : buffer.lifetime)
    spans.push_back({begin, end, low, std::min(high, buffer.size)});
  return spans;
}

constexpr std::string_view plain = "id,lower,upper,size\na,0,3,1024\nb,2,5,8\n";

TEST(Csv, ReadsFilesAsPeopleSaveThem) {
  auto expectPlain = [](std::string_view text) {
    EXPECT_EQ(normalize(text), plain) << text;
  };
  expectPlain("\xEF\xBB\xBFid,lower,upper,size\r\na,0,3,1024\r\nb,2,5,8\r\n");
  expectPlain("id,lower,upper,size\ra,0,3,1024\rb,2,5,8");
  expectPlain("id,lower,upper,size\na,0E+00,3,1.024E+03\nb,2,5,8.00000e+00");
  expectPlain("sep=;\nid;lower;upper;size\na;0;3;1024\nb;2;5;8,00\n");
  expectPlain("id\tlower\tupper\tsize\na\t0\t3\t1 024\n\t\t\t\nb\t2\t5\t8\n");
  expectPlain(
      "\"id\",\"lower\",upper,size\n\"a\",\"0\",3,\"1,024\"\nb,2,5,8.0\n");
  expectPlain(" ID , Lower,UPPER ,Size\n a , 0 ,+3, 1024 \n\n\nb,2,5,8\n\n");
  expectPlain(
      "\"Plan, by size\nof id,,\n\nid,lower,upper,size\na,0,3,1024\nb,2,5,8");
  expectPlain(
      "size,note,End,Start,Buffer ID,\n1024,\"x\ny\",2,0,a,\n8,,4,2,b,,\n");
  expectPlain("buffer,begin,upper,size,alignment,hint,gaps,offset\n"
              "a,0,3,1024,1,-1,,\nb,2,5,8\n");
}

TEST(Csv, ReadsUtf16InEitherByteOrder) {
  for (bool little : {false, true}) {
    std::string bytes;
    for (char16_t c :
         std::u16string(u"\uFEFFid\tlower\tupper\tsize\r\n\u00E9\t0\t1\t2"))
      for (int shift : {little ? 0 : 8, little ? 8 : 0})
        bytes += static_cast<char>(c >> shift);
    EXPECT_EQ(normalize(bytes), "id,lower,upper,size\n\xC3\xA9,0,1,2\n");
    EXPECT_EQ(normalize(bytes + "x"),
              "row 2: this is not valid UTF-16; save the file as UTF-8");
    EXPECT_EQ(normalize(bytes.substr(2)),
              "row 1: this is not text; save it as CSV in UTF-8");
  }
}

TEST(Csv, EchoesEveryColumnInMiniMallocsOrder) {
  EXPECT_EQ(normalize("offset,gaps,hint,alignment,size,end,start,id\n"
                      "8,2-3  5-5@1:3,16,4,4,9,0,a\n,,-7,,4,0,1,b\n"),
            "id,lower,upper,size,alignment,hint,gaps,offset\n"
            "a,0,10,4,4,16,2-4 5-6@1:3,8\nb,1,1,4,1,-1,,\n");
}

TEST(Csv, TurnsGapsIntoSpans) {
  CsvTable table = read("id,lower,upper,size,gaps\n"
                        "a,-9,9,8,4-6@2:5 -9--7 0-2 1-3 7-7 8-9@3:3\n");
  EXPECT_EQ(listSpans(table.problem.buffers[0]),
            (std::vector<std::array<int64_t, 4>>{
                {-7, 0, 0, 8}, {3, 4, 0, 8}, {4, 6, 2, 5}, {6, 8, 0, 8}}));
}

TEST(Csv, LocatesAFaultInARow) {
  const std::pair<const char *, const char *> cases[] = {
      {"b,0,1,-4", "4 (size): '-4' is negative"},
      {"b,5,3,4", "3 (upper): '3' is below lower, which is 5"},
      {"a,0,1,4", "1 (id): 'a' is also the id of row 2"},
      {",0,1,4", "1 (id): the value is missing"},
      {"b,0,1", "4 (size): the value is missing"},
      {"b,x,1,4", "2 (lower): 'x' is not a whole number"},
      {"b,0,1,4.5", "4 (size): '4.5' is not a whole number"},
      {"b,0,1,4.000", "4 (size): '4.000' could have decimals or thousands; "
                      "write it with digits only"},
      {"b,0,1,1.05E+06", "4 (size): '1.05E+06' has an exponent, so it may have "
                         "lost digits; write it in full"},
      {"b,0,9223372036854775808,4",
       "3 (upper): '9223372036854775808' does not fit in 64 bits"},
      {"b,0,1,9223372036854775807",
       "4 (size): buffer 'b' takes the sum of sizes, alignments and the "
       "highest pin to 2^62 or more"},
      {"b,0,1,4,1,,9223372036854775807",
       "7 (offset): buffer 'b' has offset 9223372036854775807, which is out of "
       "range"},
      {"b,0,1,4,0", "5 (alignment): '0' is not positive; write 1 for none"},
      {"b,0,1,4,4,,6", "7 (offset): '6' is not a multiple of the alignment 4"},
      {"b,0,1,4,1,,-1",
       "7 (offset): '-1' is negative; leave it empty for no pin"},
      {"b,0,9,4,1,2..3", "6 (gaps): '2..3' is not a gap like 3-5 or 3-5@0:64"},
      {"b,0,9,4,1,3-2", "6 (gaps): the gap '3-2' ends before it begins"},
      {"b,4,9,4,1,1-2", "6 (gaps): the gap '1-2' is not within the lifetime; "
                        "its times are absolute"},
      {"b,0,9,4,1,1-2@0:5", "6 (gaps): the gap '1-2@0:5' takes bytes that are "
                            "not a range within the size 4"},
      {"b,0,9,4,1,1-4 3-5@0:1", "6 (gaps): the gaps '1-4' and '3-5@0:1' "
                                "overlap, but take different bytes"},
      {"b,0,1,4,1,,0,9", "8: '9' is beyond the header's 7 columns; quote a "
                         "field that holds the separator"},
      {"b,\"0,1,4", "2: this quote is never closed"},
      {"\"b\"c,0,1,4",
       "1: text follows the closing quote; write a quote within quotes twice"}};
  std::string start = "id,lower,upper,size,alignment,gaps,offset\na,0,1,4\n\n";
  for (auto [row, message] : cases)
    EXPECT_EQ(normalize(start + row), std::string("row 4, column ") + message);
}

TEST(Csv, DoesNotTakeARowOfTotalsForABuffer) {
  EXPECT_EQ(normalize(std::string(plain) + "Total,2,8,1032"),
            "row 4, column 1 (id): this row adds up the others; remove it, or "
            "rename it if it is a buffer");
  EXPECT_EQ(read(std::string(plain) + "Total,2,7,1032").ids.size(), 3U);
}

TEST(Csv, LocatesAFaultInTheHeader) {
  EXPECT_EQ(normalize(""),
            "row 1: no header names the columns id, lower, upper and size");
  EXPECT_EQ(normalize("title\nid,lower,upper,bytes\n"),
            "row 2: the header has no column 'size'");
  EXPECT_EQ(normalize(plain, OffsetColumn::Required),
            "row 1: the header has no column 'offset'");
  EXPECT_EQ(normalize("id,lower,upper,end,size\n"),
            "row 1, column 4 (end): column 3 (upper) says the same; keep one "
            "of them");
}

TEST(Csv, IdsStayTextAndReadBack) {
  std::vector<std::string> ids = {"=1+1", "@x",  "-7",    "'=a",  "'b",
                                  " c ",  "d;e", "\"f\"", "g\nh", "007"};
  Problem problem{std::vector<Buffer>(ids.size())};
  std::ostringstream out;
  writeCsv(problem, ids, {}, out);
  EXPECT_TRUE(out.str().starts_with(
      "id,lower,upper,size\n'=1+1,0,0,0\n'@x,0,0,0\n-7,0,0,0\n"));
  EXPECT_EQ(read(out.str()).ids, ids);
}

TEST(Csv, AProblemReadsBackTheSame) {
  std::vector<std::string> ids = {"a", "b", "c", "d", "e"};
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Problem problem = generateScatter({ids.size(), 20, 3, 9, {1, 4}}, seed);
    addPartialGaps(problem, 50, seed);
    addPins(problem, 30, 20, seed);
    std::ostringstream out;
    writeCsv(problem, ids, {}, out);
    Problem copy = read(out.str()).problem;
    // Spans that touch may have been joined.
    auto listTimes = [](const Buffer &buffer) {
      std::vector<std::array<int64_t, 3>> times;
      for (auto [begin, end, low, high] : listSpans(buffer))
        for (Time time = begin; time < end; ++time)
          times.push_back({time, low, high});
      return std::tuple(buffer.size, buffer.alignment, buffer.pin, times);
    };
    for (size_t i = 0; i < ids.size(); ++i)
      EXPECT_EQ(listTimes(copy.buffers[i]), listTimes(problem.buffers[i]));
  }
}

TEST(Csv, AMessageQuotesLittleAndNoControlCharacters) {
  std::string wild = "\x1B[2J\x7F" + std::string(5000, 'x');
  std::string zeros(5000, '0');
  std::vector<std::string> rows = {"a,0,9," + wild,
                                   "a,0,9,8,," + wild,
                                   "a,0,9,8," + wild,
                                   "a,0,9,8,1-" + zeros + "10",
                                   "a,0,9,8,1-" + zeros + "3 2-" + zeros +
                                       "4@0:1",
                                   wild + ",0,9,8\n" + wild + ",0,9,8",
                                   wild + ",0,9,9000000000000000000"};
  for (const std::string &row : rows) {
    std::string message = normalize("id,lower,upper,size,gaps\n" + row);
    EXPECT_TRUE(message.starts_with("row ")) << message;
    EXPECT_LT(message.size(), 300U);
    EXPECT_EQ(message.find_first_of("\x1B\x7F"), std::string::npos);
  }
  // No character is cut in two.
  std::string start(59, 'x');
  EXPECT_EQ(normalize("id,lower,upper,size\na,0,9," + start + "\xC3\xA9"),
            "row 2, column 4 (size): '" + start + "...' is not a whole number");
}

TEST(Csv, ADamagedFileIsRefusedOrSolved) {
  constexpr std::string_view marks = "0199-@:,,;\" \n\r.'e";
  int solved = 0;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    std::string text =
        "id,start,end,size,alignment,gaps,offset\n"
        "a,0,19,16,2,2-3 5-7@4:12,\nb,1,12,8,4,,8\nc,3,9,12,1,4-5,\n";
    std::mt19937_64 random(seed);
    for (uint64_t i = 0; i <= seed % 3; ++i) {
      size_t at = random() % text.size();
      size_t length = random() % 2;
      text.replace(at, length, 1, marks[random() % marks.size()]);
    }
    auto result = readCsv(text);
    auto *table = std::get_if<CsvTable>(&result);
    if (!table) {
      EXPECT_GT(std::get<CsvError>(result).row, 0U) << text;
    } else if (auto clash = checkProblem(table->problem)) {
      EXPECT_EQ(clash->buffers.size(), 2U) << text;
    } else {
      EXPECT_FALSE(validate(table->problem, solve(table->problem))) << text;
      ++solved;
    }
  }
  EXPECT_GT(solved, 300);
}

} // namespace
} // namespace berth::solver
