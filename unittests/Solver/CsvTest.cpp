// The CSV form of a problem.

#include "Solver/Csv.h"

#include <gtest/gtest.h>

#include <sstream>

namespace berth::solver {
namespace {

TEST(Csv, WritesOnlyTheColumnsThatAreNeeded) {
  std::ostringstream out;
  std::string ids[] = {"a", "b,\"c\""};
  writeCsv({{{8, 1, {{0, 2}, {4, 6}}}, {4, 1, {{2, 4}}}}}, ids, {}, out);
  EXPECT_EQ(out.str(), "id,lower,upper,size,gaps\n"
                       "a,0,6,8,2-4\n"
                       "\"b,\"\"c\"\"\",2,4,4,\n");
}

} // namespace
} // namespace berth::solver
