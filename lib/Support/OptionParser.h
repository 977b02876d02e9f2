// The parser of every command line, and of the flags of berth/Compiler.h. A
// command declares its options in a table, from which its help is made too.
//
// A value follows its option after "=" or as the next word. An option may be
// repeated: each value is applied in turn. "-" is a file, and so is each word
// after "--".
//
// LLVM's parsers are not used, since `berth solve` must start without LLVM.

#ifndef BERTH_SUPPORT_OPTIONPARSER_H
#define BERTH_SUPPORT_OPTIONPARSER_H

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

struct CommandOption {
  /// The name with its dashes: "--budget", "-o".
  std::string name;
  /// The form of the value, such as "SIZE" or "heap|arg"; empty for a switch.
  /// Its words in lower case are suggested for a mistyped value.
  std::string valueForm;
  /// One or more lines. An option without help is not listed.
  std::string help;
  /// Stores a value, and returns whether it is valid. A switch is given "true"
  /// or "false".
  std::function<bool(std::string_view value)> apply;
  /// What errors say in place of `valueForm`, if that says too little.
  std::string valueDescription = {};
};

/// A switch that sets `target`. Like the next three, it keeps the reference.
CommandOption switchOption(std::string name, std::string help, bool &target);

/// An option whose last value is kept in `target`.
CommandOption textOption(std::string name, std::string valueForm,
                         std::string help, std::string &target);

/// An option whose values are appended to `target`.
CommandOption listOption(std::string name, std::string valueForm,
                         std::string help, std::vector<std::string> &target);

/// An option whose last value is kept in `target`, as `parse` reads it.
template <typename Value>
CommandOption parsedOption(std::string name, std::string valueForm,
                           std::string help, std::optional<Value> &target,
                           std::optional<Value> (*parse)(std::string_view),
                           std::string valueDescription) {
  return {std::move(name), std::move(valueForm), std::move(help),
          [&target, parse](std::string_view value) {
            target = parse(value);
            return target.has_value();
          },
          std::move(valueDescription)};
}

struct OptionTable {
  void add(const std::vector<CommandOption> &more) {
    options.insert(options.end(), more.begin(), more.end());
  }
  /// The option called `name`, or null.
  const CommandOption *find(std::string_view name) const;

  std::vector<CommandOption> options;
  /// Whether Abseil's spellings are taken too, which scripts for MiniMalloc
  /// use: one dash or two, `--noswitch` and `--switch=false`.
  bool takesAbseilSpellings = false;
  /// May say where an unknown option belongs, in place of a suggestion.
  std::function<std::string(std::string_view name)> explainUnknown = {};
};

/// Applies the options among `words`, and appends the other words to `files`.
/// Stops at the first wrong word, and returns a message about it.
std::optional<std::string> parseOptions(const OptionTable &table,
                                        std::span<const std::string> words,
                                        std::vector<std::string> &files);

/// The options that have help, in two columns.
std::string optionsHelp(const OptionTable &table);

} // namespace berth

#endif // BERTH_SUPPORT_OPTIONPARSER_H
