// The part of `berth` that needs MLIR. `berth` executes it with its own words.

#include "Commands.h"
#include "Terminal/Messages.h"
#include "Terminal/Paths.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

using namespace berth;
using terminal::ExitStatus;

static void reportLackOfMemory(void *, const char *, bool) {
  llvm::errs() << "berth: error: out of memory\n";
  std::_Exit(int(ExitStatus::BadInput));
}

static ExitStatus dispatch(std::span<const std::string> words) {
  std::string command = words.empty() ? "" : words.front();
  if (command == "compile")
    return compileCommand(words.subspan(1));
  if (command == "run")
    return runCommand(words.subspan(1));
  if (command == "verify")
    return verifyCommand(words.subspan(1));
  terminal::printError("no such command; see 'berth --help'");
  return ExitStatus::WrongUsage;
}

int main(int argc, char **argv) {
  terminal::reserveStandardStreams();
  // LLVM would turn a message that could not be written into a crash at exit.
  llvm::scope_exit clearError([] { llvm::errs().clear_error(); });
  llvm::install_bad_alloc_error_handler(reportLackOfMemory);
  llvm::install_out_of_memory_new_handler();
  return int(dispatch(std::vector<std::string>(argv + 1, argv + argc)));
}
