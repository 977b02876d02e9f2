// The command lines of `berth solve` and `berth verify`.

#ifndef BERTH_SOLVERDRIVER_ARGUMENTS_H
#define BERTH_SOLVERDRIVER_ARGUMENTS_H

#include "berth/Solver.h"

namespace berth::solver {

enum class Command { Solve, Verify };

struct Arguments {
  std::string input;
  std::string output = "-";
  /// Empty for none.
  std::string json, report;
  std::optional<Bytes> capacity;
  std::optional<std::chrono::nanoseconds> timeLimit;
  unsigned threads = 0;
  /// Go on below the capacity.
  bool minimize = false;
  bool validate = false;
  /// MiniMalloc's picture in LaTeX, which is not drawn.
  bool picture = false;
  bool help = false;
};

/// Prints an error if the usage is wrong.
std::optional<Arguments> parseArguments(Command command,
                                        std::span<char *> words);

void printHelp(Command command);

} // namespace berth::solver

#endif // BERTH_SOLVERDRIVER_ARGUMENTS_H
