// Compares the solver, as the compiler calls it, with greedy by size. Both run
// in this process, so their ratio of CPU times carries over between machines.

#include "Generate.h"
#include "Greedy.h"
#include "Solver/Solve.h"

#include <cmath>
#include <cstdio>
#include <ctime>
#include <functional>
#include <optional>

using namespace berth::solver;

namespace {

struct Family {
  const char *name;
  int seeds;
  std::function<Problem(uint64_t seed)> generate;
};

class GeometricMean {
public:
  void add(double value) {
    sumOfLogs += std::log(value);
    ++count;
  }
  /// Prints a dash if nothing was added.
  void print(int decimals) const {
    if (count == 0)
      std::printf(" %9s", "-");
    else
      std::printf(" %9.*f", decimals, std::exp(sumOfLogs / count));
  }

private:
  double sumOfLogs = 0;
  int count = 0;
};

/// CPU seconds for one call, summed over threads. Repeats a call that is too
/// quick for the clock.
template <typename Call>
double measure(Call call) {
  constexpr std::clock_t shortest = CLOCKS_PER_SEC / 200;
  std::clock_t start = std::clock();
  std::clock_t elapsed = 0;
  int calls = 0;
  for (; elapsed < shortest; elapsed = std::clock() - start) {
    call();
    ++calls;
  }
  return static_cast<double>(elapsed) / CLOCKS_PER_SEC / calls;
}

/// Prints one row. Returns false if a solution is invalid.
bool run(const Family &family) {
  GeometricMean greedyHeights, heights, ratios, milliseconds;
  double slowest = 0;
  int proven = 0;
  for (int seed = 0; seed < family.seeds; ++seed) {
    Problem problem = family.generate(seed);
    Solution solution;
    double seconds = measure([&] { solution = solve(problem); });
    if (auto violation = validate(problem, solution)) {
      std::fprintf(stderr, "%s, seed %d: %s\n", family.name, seed,
                   violation->message.c_str());
      return false;
    }
    double maxLoad = solution.maxLoad;
    heights.add(solution.height / maxLoad);
    milliseconds.add(1000 * seconds);
    slowest = std::max(slowest, 1000 * seconds);
    proven += solution.proven;

    std::optional<Solution> greedy;
    double greedySeconds = measure([&] { greedy = packBySize(problem); });
    if (greedy) {
      greedyHeights.add(greedy->height / maxLoad);
      ratios.add(seconds / greedySeconds);
    }
  }
  std::printf("%-28s", family.name);
  greedyHeights.print(4);
  heights.print(4);
  std::printf(" %4d/%-2d", proven, family.seeds);
  ratios.print(1);
  milliseconds.print(2);
  std::printf(" %9.1f\n", slowest);
  std::fflush(stdout);
  return true;
}

auto network(size_t buffers, int reusePercent) {
  return [=](uint64_t seed) {
    return generateNetwork(buffers, reusePercent, seed);
  };
}

auto perfect(size_t buffers) {
  return [=](uint64_t seed) { return generatePerfect(buffers, seed); };
}

auto dense(size_t buffers, int spans) {
  return [=](uint64_t seed) {
    return generateScatter(
        {buffers, static_cast<Time>(2 * buffers), spans, 100'000}, seed);
  };
}

} // namespace

int main() {
  const Family families[] = {
      {"network 100", 20, network(100, 0)},
      {"network 100, 60% reuse", 20, network(100, 60)},
      {"network 2,000", 20, network(2000, 0)},
      {"network 2,000, 30% reuse", 20, network(2000, 30)},
      {"network 2,000, 60% reuse", 20, network(2000, 60)},
      {"network 5,000, 90% reuse", 5, network(5000, 90)},
      {"perfect 50", 10, perfect(50)},
      {"perfect 300", 5, perfect(300)},
      {"network 100,000", 2, network(100'000, 0)},
      {"network 100,000, 30% reuse", 2, network(100'000, 30)},
      {"dense 2,000", 1, dense(2000, 1)},
      {"dense 100,000", 1, dense(100'000, 1)},
      {"dense 100,000, gaps", 1, dense(100'000, 3)}};

  std::printf("Geometric means over seeds. Times are CPU, on all threads.\n\n");
  std::printf("%-28s %19s %7s %9s %19s\n", "", "height / max load", "",
              "time /", "milliseconds");
  std::printf("%-28s %9s %9s %7s %9s %9s %9s\n", "buffers", "greedy", "solver",
              "proven", "greedy's", "mean", "slowest");
  for (const Family &family : families)
    if (!run(family))
      return 1;
  return 0;
}
