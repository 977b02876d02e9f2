// The command lines of `berth compile` and `berth run`.

#ifndef BERTH_BERTH_MLIR_ARGUMENTS_H
#define BERTH_BERTH_MLIR_ARGUMENTS_H

#include "Driver/Settings.h"
#include "Terminal/Command.h"

namespace berth {

/// An output of the compiler, and the file that it goes to.
struct OutputPath {
  CompilerOutput output;
  std::string path;
};

struct CompileArguments {
  std::string input;
  /// The outputs, with the program last. It often goes to standard output,
  /// which cannot be taken back if another file fails.
  std::vector<OutputPath> outputs;
  /// The options that belong to the library, as words and as resolved settings.
  std::vector<std::string> flags;
  DriverSettings settings;
};

struct RunArguments : CompileArguments {
  /// Whether an option was given that only planning can honour.
  bool asksForPlan = false;
  /// The `.npy` files of `--input` and of `--output`.
  std::vector<std::string> inputArrays, outputArrays;
  bool checks = false;
  bool fakesWeights = false;
};

/// Fills in `arguments`, and acts on `--debug-only`. Returns a status if the
/// command is over: after wrong usage, or after printing its help.
std::optional<terminal::ExitStatus>
parseCompileArguments(std::span<const std::string> words,
                      CompileArguments &arguments);

/// Does the same for `berth run`.
std::optional<terminal::ExitStatus>
parseRunArguments(std::span<const std::string> words, RunArguments &arguments);

} // namespace berth

#endif // BERTH_BERTH_MLIR_ARGUMENTS_H
