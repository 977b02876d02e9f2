// Solves a problem part by part. The height is that of the highest part, so the
// budget always goes to that one, and the others need only get below the bound
// that any part has shown.

#include "Solver/Solve.h"

#include "Solver/Portfolio.h"

#include <deque>
#include <queue>

namespace berth::solver {

static Bytes findMaxLoad(const Problem &problem) {
  std::vector<std::pair<Time, Bytes>> changes;
  for (const Buffer &buffer : problem.buffers)
    for (auto [begin, end] : buffer.lifetime) {
      changes.emplace_back(begin, buffer.size);
      changes.emplace_back(end, -buffer.size);
    }
  std::ranges::sort(changes);
  Bytes load = 0;
  Bytes maxLoad = 0;
  for (auto [time, change] : changes) {
    load += change;
    maxLoad = std::max(maxLoad, load);
  }
  return maxLoad;
}

static void improveHighest(std::deque<Portfolio> &portfolios,
                           const Options &options, Statistics &statistics) {
  std::priority_queue<std::pair<Bytes, size_t>> heights;
  for (const Portfolio &portfolio : portfolios)
    heights.emplace(portfolio.getProgress().best.height, heights.size());
  while (!heights.empty() && heights.top().first > statistics.lowerBound &&
         statistics.work < options.budget) {
    size_t highest = heights.top().second;
    heights.pop();
    Portfolio &portfolio = portfolios[highest];
    statistics.work += portfolio.runRound(
        statistics.lowerBound, options.budget - statistics.work, options);
    statistics.lowerBound = portfolio.getProgress().lowerBound;
    heights.emplace(portfolio.getProgress().best.height, highest);
  }
}

Solution solve(const Problem &problem, const Options &options,
               Statistics *statistics) {
  Solution solution;
  for (const Buffer &buffer : problem.buffers)
    solution.height = std::max(solution.height, buffer.size);
  std::vector<Part> parts = splitIntoParts(problem);
  Statistics totals{solution.height, 0};
  for (const Part &part : parts)
    totals.lowerBound = std::max(totals.lowerBound, boundByLoad(part));

  std::deque<Portfolio> portfolios;
  for (const Part &part : parts)
    portfolios.emplace_back(part, totals.lowerBound);
  improveHighest(portfolios, options, totals);

  solution.offsets.resize(problem.buffers.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const Packing &packing = portfolios[i].getProgress().best;
    for (size_t id = 0; id < packing.offsets.size(); ++id)
      solution.offsets[parts[i].items[id].buffer] =
          packing.offsets[id] * parts[i].unit;
    solution.height = std::max(solution.height, packing.height);
  }
  solution.maxLoad = findMaxLoad(problem);
  solution.proven = solution.height == totals.lowerBound;
  if (statistics)
    *statistics = totals;
  return solution;
}

} // namespace berth::solver
