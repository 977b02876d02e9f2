// The command line of `berth solve`.

#ifndef BERTH_BERTH_SOLVEARGUMENTS_H
#define BERTH_BERTH_SOLVEARGUMENTS_H

#include "Terminal/Command.h"
#include "berth/Solver.h"

namespace berth::solver {

struct SolveArguments {
  std::string input;
  std::string output = "-";
  /// The paths of further outputs; empty for one that is not asked for.
  std::string json, report;
  std::optional<Bytes> capacity;
  std::optional<std::chrono::nanoseconds> timeLimit;
  std::optional<unsigned> threads;
  /// Whether the search goes on below the capacity.
  bool minimizes = false;
  bool validates = false;
  /// Whether MiniMalloc's picture in LaTeX is asked for, which is not drawn.
  bool wantsPicture = false;
};

/// The syntax of `berth solve`, whose options store into `arguments`.
terminal::CommandSyntax solveSyntax(SolveArguments &arguments);

} // namespace berth::solver

#endif // BERTH_BERTH_SOLVEARGUMENTS_H
