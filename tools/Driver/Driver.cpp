#include "Driver/Driver.h"

#include "Driver/Commands.h"
#include "Driver/Crashes.h"
#include "Terminal/Label.h"
#include "Terminal/Paths.h"
#include "llvm/ADT/ScopeExit.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace berth;

constexpr int badInput = 1;
constexpr int wrongUsage = 2;
constexpr int doesNotFit = 3;

/// The analyses are dropped and made anew many times. Fresh pages for each
/// would add a tenth to the time.
static void keepFreedPages() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

int berth::driverMain(int argc, char **argv) {
  terminal::reserveStandardStreams();
  // LLVM would turn a message that could not be written into a crash at exit.
  llvm::scope_exit forgive([] { llvm::errs().clear_error(); });
  std::vector<llvm::StringRef> words(argv + 1, argv + argc);
  llvm::Expected<Request> request = parseRequest(words);
  if (!request) {
    llvm::errs() << terminal::label(terminal::Severity::Error)
                 << llvm::toString(request.takeError()) << "\n";
    return wrongUsage;
  }
  if (request->help) {
    printHelp(request->command, llvm::outs());
    return 0;
  }

  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    llvm::errs() << "berth: error: out of memory\n";
    std::_Exit(badInput);
  });
  llvm::install_out_of_memory_new_handler();
  guardStack(request->program == "-" ? "<stdin>" : request->program);
  if (request->command == Command::Compile)
    keepFreedPages();

  Workbench workbench(*request);
  auto command = request->command == Command::Compile ? compileCommand
                 : request->command == Command::Run   ? runCommand
                                                      : verifyCommand;
  if (succeeded(workbench.read()) && succeeded(command(workbench)))
    return 0;
  return workbench.missesBudget ? doesNotFit : badInput;
}
