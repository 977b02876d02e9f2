// What all commands have in common: help, one input file, and exit statuses.

#ifndef BERTH_TERMINAL_COMMAND_H
#define BERTH_TERMINAL_COMMAND_H

#include "Support/OptionParser.h"

namespace berth::terminal {

enum class ExitStatus { Done, BadInput, WrongUsage, DoesNotFit };

/// All that a command's help is made from, and its command line is parsed by.
struct CommandSyntax {
  /// The word after `berth`.
  std::string name;
  /// The rest of the line that starts with "usage: berth NAME".
  std::string usage;
  /// The paragraphs before the options and after them.
  std::string purpose, epilogue;
  /// The options but for `--help` and `--version`.
  OptionTable table;
};

/// Applies the options among `words`, and sets `input` to the one other word,
/// unless an option has set it. Returns a status if the command is over: after
/// an error, or after printing its help or the version.
std::optional<ExitStatus> parseCommandLine(CommandSyntax syntax,
                                           std::span<const std::string> words,
                                           std::string &input);

/// Prints `message` with a pointer to the help of `command`.
ExitStatus reportWrongUsage(std::string_view command, std::string_view message);

} // namespace berth::terminal

#endif // BERTH_TERMINAL_COMMAND_H
