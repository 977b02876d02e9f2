// The `berth` command. Loading MLIR takes longer than some commands do, so this
// links none, and hands those that need it to `berth-mlir` beside it.

#include "SolverDriver/Commands.h"
#include "Terminal/Installation.h"
#include "Terminal/Label.h"
#include "Terminal/Paths.h"
#include "Terminal/Suggestion.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string_view>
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

static int executeSibling(char **argv) {
  std::filesystem::path folder = programFolder();
  if (folder.empty())
    folder = std::filesystem::path(argv[0]).parent_path();
  std::string sibling = folder / "berth-mlir";
  execvp(sibling.c_str(), argv);
  const char *cause = std::strerror(errno);
  std::fprintf(stderr, "%scannot execute %s: %s\n",
               label(Severity::Error).c_str(), sibling.c_str(), cause);
  return berth::solver::BadInput;
}

/// No flag takes a word that starts with "--" as its value.
static bool asksForVersion(std::span<char *> words) {
  auto end = std::ranges::find(words, std::string_view("--"));
  return std::find(words.begin(), end, std::string_view("--version")) != end;
}

static bool isHelp(std::string_view word) {
  return word == "--help" || word == "-h" || word == "help";
}

static int refuse(const char *command) {
  std::string suggestion = suggest(
      command, {"compile", "run", "verify", "solve", "--help", "--version"});
  std::fprintf(stderr, "%sunknown %s '%s'%s; see 'berth --help'\n",
               label(Severity::Error).c_str(),
               *command == '-' ? "option" : "command", command,
               suggestion.c_str());
  return berth::solver::WrongUsage;
}

int main(int argc, char **argv) {
  reserveStandardStreams();
  if (argc < 2) {
    std::fputs(usage, stderr);
    return berth::solver::WrongUsage;
  }
  if (asksForVersion({argv + 1, argv + argc})) {
    std::puts("berth " BERTH_VERSION);
    return berth::solver::Done;
  }
  // `berth help run` is `berth run --help`.
  static char help[] = "--help";
  if (argc > 2 && isHelp(argv[1]))
    argv[1] = std::exchange(argv[2], help);

  std::string_view command = argv[1];
  if (command == "solve")
    return berth::solver::solveCommand({argv + 2, argv + argc});
  if (command == "verify")
    if (auto status = berth::solver::verifyCommand({argv + 2, argv + argc}))
      return *status;
  if (command == "compile" || command == "run" || command == "verify")
    return executeSibling(argv);
  if (!isHelp(command))
    return refuse(argv[1]);
  std::printf("%sManual: %s\n", usage, manualPage("commands.md").c_str());
  return berth::solver::Done;
}
