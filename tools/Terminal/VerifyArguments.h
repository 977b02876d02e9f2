// The command line of `berth verify`. Both programs parse it: `berth` checks a
// CSV file, and `berth-mlir` a program.

#ifndef BERTH_TERMINAL_VERIFYARGUMENTS_H
#define BERTH_TERMINAL_VERIFYARGUMENTS_H

#include "Terminal/Command.h"

#include <cstdint>

namespace berth::terminal {

struct VerifyArguments {
  std::string input;
  std::optional<int64_t> capacity;
  bool allowsUnregistered = false;
};

/// The syntax of `berth verify`, whose options store into `arguments`.
CommandSyntax verifySyntax(VerifyArguments &arguments);

/// `--capacity`, which `berth solve` has too.
CommandOption capacityOption(std::string help,
                             std::optional<int64_t> &capacity);

} // namespace berth::terminal

#endif // BERTH_TERMINAL_VERIFYARGUMENTS_H
