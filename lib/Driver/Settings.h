// All that a compile is told, and the options that tell it.

#ifndef BERTH_DRIVER_SETTINGS_H
#define BERTH_DRIVER_SETTINGS_H

#include "Support/OptionParser.h"
#include "berth/Compiler.h"
#include "berth/Options.h"

#include <map>

namespace berth {

struct DriverSettings {
  bool wants(CompilerOutput output) const { return outputs.contains(output); }
  /// Whether an output is made by LLVM.
  bool wantsCode() const {
    return wants(CompilerOutput::LlvmIr) || wants(CompilerOutput::Object);
  }
  /// Whether the entry function is to be called through plain C.
  bool isForC() const {
    return wants(CompilerOutput::Object) || wants(CompilerOutput::Header);
  }
  /// Whether a flag names the machine, which then shapes the plan.
  bool namesMachine() const {
    return !options.target.empty() || !options.cpu.empty();
  }
  /// Whether the outputs are for one machine: the named one, or else this one.
  bool needsMachine() const {
    return namesMachine() || isForC() || !sections.empty();
  }

  /// The options of the passes.
  CompileOptions options;
  /// Whether `--results` was given, so that no output changes its default.
  bool choosesResults = false;
  std::set<CompilerOutput> outputs;
  /// Whether the caller goes on to lower the planned program and run it.
  bool willRun = false;

  /// The linker sections of arenas, by the number of their memory space, and
  /// that of `weights`.
  std::map<std::string, std::string> sections;

  bool allowsUnregistered = false;
  bool printsIrAfterAll = false;
  bool timesPasses = false;
};

/// The options that shape a plan. Like the next two tables, they store into
/// `settings`.
std::vector<CommandOption> planningOptions(DriverSettings &settings);

/// The options that only code for another program's linker can honour.
std::vector<CommandOption> linkingOptions(DriverSettings &settings);

/// The options of a `CompilerInstance`: what it reads, and what it traces.
std::vector<CommandOption> instanceOptions(DriverSettings &settings);

/// Fills in the defaults that follow from the outputs. Returns a message if the
/// settings do not go together.
std::optional<std::string> resolveSettings(DriverSettings &settings);

} // namespace berth

#endif // BERTH_DRIVER_SETTINGS_H
