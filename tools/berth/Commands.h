// The commands that work on CSV, and so need no MLIR. Each takes the words
// after its name.

#ifndef BERTH_BERTH_COMMANDS_H
#define BERTH_BERTH_COMMANDS_H

#include "Terminal/Command.h"

namespace berth::solver {

terminal::ExitStatus solveCommand(std::span<const std::string> words);

/// Checks a solved CSV file. Returns no status if the input is an MLIR program
/// instead, for `berth-mlir` to check. If it had to read a pipe to learn that,
/// it leaves the same bytes on standard input, and "-" for the pipe in `words`.
std::optional<terminal::ExitStatus> verifyCommand(std::span<std::string> words);

} // namespace berth::solver

#endif // BERTH_BERTH_COMMANDS_H
