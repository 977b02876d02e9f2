// The commands that work on CSV, and so need no MLIR.

#ifndef BERTH_SOLVERDRIVER_COMMANDS_H
#define BERTH_SOLVERDRIVER_COMMANDS_H

#include <optional>
#include <span>

namespace berth::solver {

enum ExitStatus { Done, BadInput, WrongUsage, DoesNotFit };

/// Both take the words after the command's name.
ExitStatus solveCommand(std::span<char *> words);

/// Returns nothing if the words are about an MLIR program instead. If it had to
/// read a pipe to learn that, it leaves the same bytes on standard input, and
/// "-" in the place of the pipe's name.
std::optional<ExitStatus> verifyCommand(std::span<char *> words);

} // namespace berth::solver

#endif // BERTH_SOLVERDRIVER_COMMANDS_H
