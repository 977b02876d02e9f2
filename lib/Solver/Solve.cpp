// Solves a problem part by part. The height is that of the highest part, so the
// budget always goes to that one, and the others need only get below the bound
// that any part has shown.

#include "Solver/Solve.h"

#include "Solver/Portfolio.h"
#include "Solver/Split.h"

#include <queue>

namespace berth::solver {
namespace {

class Solver {
public:
  Solver(const Problem &problem, const Options &options, Rules rules);
  Solution run(Work &work);

private:
  void keep(const Part &part, const Packing &packing);
  void packGreedily();
  void improveHighest(Work &work);

  const Options &options;
  Rules rules;
  Deadline deadline;
  Split split;
  /// Its height is that of the parts that are done.
  Solution solution;
  /// For the parts that greedy packing did not settle.
  std::vector<std::unique_ptr<Portfolio>> portfolios;
};

Solver::Solver(const Problem &problem, const Options &options, Rules rules)
    : options(options), rules(rules), deadline(options),
      split(splitIntoParts(problem)) {
  solution.offsets.reserve(problem.buffers.size());
  for (const Buffer &buffer : problem.buffers) {
    solution.offsets.push_back(buffer.pin.value_or(0));
    solution.height =
        std::max(solution.height, solution.offsets.back() + buffer.size);
  }
  solution.maxLoad = split.maxLoad;
  solution.lowerBound = solution.height;
  for (const Part &part : split.parts)
    solution.lowerBound = std::max(solution.lowerBound, boundByLoad(part));
}

void Solver::keep(const Part &part, const Packing &packing) {
  copyOffsets(part, packing, solution.offsets);
  solution.height = std::max(solution.height, packing.height);
}

void Solver::packGreedily() {
  for (const Part &part : split.parts) {
    auto portfolio = std::make_unique<Portfolio>(
        part, solution.lowerBound, options.capacity, rules, deadline);
    if (portfolio->getProgress().isClosed())
      keep(part, portfolio->getProgress().best);
    else
      portfolios.push_back(std::move(portfolio));
  }
}

void Solver::improveHighest(Work &work) {
  std::priority_queue<std::pair<Bytes, size_t>> heights;
  for (const std::unique_ptr<Portfolio> &portfolio : portfolios)
    heights.emplace(portfolio->getProgress().best.height, heights.size());
  while (!heights.empty() && work < options.budget && !deadline.hasPassed()) {
    auto [height, highest] = heights.top();
    if (Progress{solution.lowerBound, {{}, height}, options.capacity}
            .isClosed())
      return;
    if (options.onProgress)
      options.onProgress(std::max(height, solution.height),
                         solution.lowerBound);
    heights.pop();
    Portfolio &portfolio = *portfolios[highest];
    work += portfolio.runRound(solution.lowerBound, options.budget - work,
                               options.threads);
    solution.lowerBound = portfolio.getProgress().lowerBound;
    heights.emplace(portfolio.getProgress().best.height, highest);
  }
}

Solution Solver::run(Work &work) {
  packGreedily();
  improveHighest(work);
  for (const std::unique_ptr<Portfolio> &portfolio : portfolios)
    keep(portfolio->getPart(), portfolio->getProgress().best);
  solution.proven = solution.height == solution.lowerBound;
  return std::move(solution);
}

} // namespace

Solution solve(const Problem &problem, const Options &options, Rules rules,
               Work &work) {
  work = 0;
  return Solver(problem, options, rules).run(work);
}

Solution solve(const Problem &problem, const Options &options) {
  Work work = 0;
  return solve(problem, options, {}, work);
}

} // namespace berth::solver
