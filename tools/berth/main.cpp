// The `berth` command. Loading MLIR takes longer than some commands do, so this
// links none, and hands those that need it to `berth-mlir` beside it.

#include "SolverDriver/Commands.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <unistd.h>

constexpr const char *usage = R"(usage: berth COMMAND [ARGUMENT]...

Gives an MLIR program its memory at compile time.

  compile   plan a program's memory, and check the plan
  run       compile a program and call it
  verify    check a planned program, or a solved CSV file
  solve     pack the buffers of a CSV file

'berth COMMAND --help' lists a command's options.
Exit status: 0 done, 1 bad input or a failed check, 2 wrong usage,
3 does not fit.
)";

static int executeSibling(char **argv) {
  std::error_code error;
  std::filesystem::path self =
      std::filesystem::read_symlink("/proc/self/exe", error);
  if (error)
    self = argv[0];
  std::string sibling = self.replace_filename("berth-mlir");
  execvp(sibling.c_str(), argv);
  std::fprintf(stderr, "berth: error: cannot execute %s: %s\n", sibling.c_str(),
               std::strerror(errno));
  return 1;
}

int main(int argc, char **argv) {
  std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "solve")
    return berth::solver::solveCommand({argv + 2, argv + argc});
  if (command == "verify")
    if (auto status = berth::solver::verifyCommand({argv + 2, argv + argc}))
      return *status;
  if (command == "compile" || command == "run" || command == "verify")
    return executeSibling(argv);
  if (command == "--help" || command == "-h" || command == "help") {
    std::fputs(usage, stdout);
    return 0;
  }
  if (command == "--version") {
    std::puts("berth " BERTH_VERSION);
    return 0;
  }
  if (argc > 1)
    std::fprintf(stderr, "berth: error: unknown command '%s'\n", argv[1]);
  std::fputs(usage, stderr);
  return 2;
}
