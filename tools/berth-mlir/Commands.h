// The commands that need MLIR. Each takes the words after its name, and has
// said why if it is not done.

#ifndef BERTH_BERTH_MLIR_COMMANDS_H
#define BERTH_BERTH_MLIR_COMMANDS_H

#include "Terminal/Command.h"

namespace berth {

terminal::ExitStatus compileCommand(std::span<const std::string> words);
terminal::ExitStatus runCommand(std::span<const std::string> words);
terminal::ExitStatus verifyCommand(std::span<const std::string> words);

} // namespace berth

#endif // BERTH_BERTH_MLIR_COMMANDS_H
