// What the benchmark needs from C++: the tests' generators, and greedy by size.

#include "Csv/Csv.h"
#include "Generate.h"
#include "Greedy.h"

#include <cstdlib>
#include <iostream>
#include <sstream>

using namespace berth::solver;

constexpr const char *usage =
    "usage: berth-solver-csv perfect|cuts|network|stream|steady BUFFERS N "
    "SEED\n"
    "       berth-solver-csv greedy < IN.csv\n"
    "N is the percentage of reuse in a network, or how many buffers are "
    "live.\n";

static std::optional<Problem> generate(std::string_view kind, size_t buffers,
                                       int64_t number, uint64_t seed) {
  if (kind == "perfect")
    return generatePerfect(buffers, seed);
  if (kind == "cuts")
    return generateCuts(buffers, seed);
  if (kind == "network")
    return generateNetwork(buffers, number, seed);
  if (kind == "stream" && number > 0)
    return generateStream(buffers, number, seed);
  if (kind == "steady" && number > 1)
    return generateSteady(buffers, number, seed);
  return std::nullopt;
}

static int packGreedily() {
  std::ostringstream bytes;
  bytes << std::cin.rdbuf();
  auto result = readCsv(std::move(bytes).str());
  const CsvTable *table = std::get_if<CsvTable>(&result);
  if (!table) {
    std::cerr << std::get<CsvError>(result).toString() << '\n';
    return 1;
  }
  std::optional<Solution> solution = packBySize(table->problem);
  if (solution)
    writeCsv(*table, solution->offsets, std::cout);
  return solution ? 0 : 3;
}

int main(int argc, char **argv) {
  std::ios::sync_with_stdio(false);
  if (argc == 2 && std::string_view(argv[1]) == "greedy")
    return packGreedily();
  auto number = [&](int i) { return std::strtoull(argv[i], nullptr, 10); };
  std::optional<Problem> problem;
  if (argc == 5)
    problem = generate(argv[1], number(2), number(3), number(4));
  if (!problem) {
    std::cerr << usage;
    return 2;
  }
  std::vector<std::string> ids;
  for (Buffer &buffer : problem->buffers) {
    ids.push_back(std::to_string(ids.size()));
    // Every size is a multiple of it anyway, and SuperMalloc takes none.
    buffer.alignment = 1;
  }
  writeCsv(*problem, ids, {}, std::cout);
  return 0;
}
