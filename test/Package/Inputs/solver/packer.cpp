// Packs a chain of three buffers, whose ends can share.

#include "berth/Solver.h"

#include <cstdio>

int main() {
  using namespace berth::solver;
  Problem problem{{{.size = 300, .lifetime = {{0, 2}}},
                   {.size = 200, .lifetime = {{1, 3}}},
                   {.size = 300, .lifetime = {{2, 4}}}}};
  Solution solution = solve(problem);
  std::printf("height %lld\n", static_cast<long long>(solution.height));
  return validate(problem, solution).has_value();
}
