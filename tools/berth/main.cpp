// The `berth` command. Loading MLIR takes longer than some commands do, so this
// links none, and hands those that need it to `berth-mlir` beside it.

#include "Commands.h"
#include "Support/Suggestion.h"
#include "Terminal/Installation.h"
#include "Terminal/Messages.h"
#include "Terminal/Paths.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <unistd.h>
#include <utility>

using namespace berth::terminal;

constexpr const char *usage = R"(usage: berth COMMAND [ARGUMENT]...

Gives an MLIR program its memory at compile time.

  compile   plan a program's memory, and check the plan
  run       compile a program and call it
  verify    check a planned program, or a solved CSV file
  solve     pack the buffers of a CSV file

Examples:
  berth compile net.mlir --budget 256KiB -o planned.mlir
  berth run net.mlir --check
  berth solve buffers.csv -o solved.csv

'berth COMMAND --help' lists a command's options; --version gives the version.
Exit status: 0 done, 1 bad input or a failed check, 2 wrong usage,
3 does not fit.
)";

/// Replaces this process by `berth-mlir`, and returns only if that fails.
static ExitStatus executeSibling(char *program, std::span<std::string> words) {
  std::filesystem::path folder = programFolder();
  if (folder.empty())
    folder = std::filesystem::path(program).parent_path();
  std::string sibling = folder / "berth-mlir";
  std::vector<char *> argv = {program};
  for (std::string &word : words)
    argv.push_back(word.data());
  argv.push_back(nullptr);
  execvp(sibling.c_str(), argv.data());
  std::string cause = std::strerror(errno);
  printError("cannot execute " + sibling + ": " + cause);
  return ExitStatus::BadInput;
}

/// Whether `--version` is among the options. No table is needed to tell, since
/// no option takes a word that starts with "--" as its value.
static bool asksForVersion(std::span<const std::string> words) {
  auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, "--version") != end;
}

static bool isHelp(std::string_view word) {
  return word == "--help" || word == "-h" || word == "help";
}

static ExitStatus reportUnknownCommand(const std::string &word) {
  printError(
      (word.starts_with('-') ? "unknown option '" : "unknown command '") +
      word + "'" +
      berth::suggest(
          word, {"compile", "run", "verify", "solve", "--help", "--version"}) +
      "; see 'berth --help'");
  return ExitStatus::WrongUsage;
}

static ExitStatus dispatch(char *program, std::span<std::string> words) {
  if (words.empty()) {
    std::fputs(usage, stderr);
    return ExitStatus::WrongUsage;
  }
  if (asksForVersion(words)) {
    std::puts(versionText().c_str());
    return ExitStatus::Done;
  }
  // `berth help run` is `berth run --help`.
  if (words.size() > 1 && isHelp(words[0]))
    words[0] = std::exchange(words[1], "--help");

  const std::string &command = words.front();
  if (command == "solve")
    return berth::solver::solveCommand(words.subspan(1));
  if (command == "verify")
    if (auto status = berth::solver::verifyCommand(words.subspan(1)))
      return *status;
  if (command == "compile" || command == "run" || command == "verify")
    return executeSibling(program, words);
  if (!isHelp(command))
    return reportUnknownCommand(command);
  std::printf("%sManual: %s\n", usage, manualPage("commands.md").c_str());
  return ExitStatus::Done;
}

int main(int argc, char **argv) {
  reserveStandardStreams();
  std::vector<std::string> words(argv + 1, argv + argc);
  return int(dispatch(argv[0], words));
}
