#include "Run/Crashes.h"

#include "Run/Capture.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstdio>

constexpr int fatalSignals[] = {SIGABRT, SIGBUS,  SIGFPE,
                                SIGILL,  SIGSEGV, SIGTRAP};

/// What messages call the program that is running.
static llvm::StringRef runningSubject;
static bool exitIsError = false;

// The process ends here, so a call that is unsafe in a handler can do no more
// harm than the crash would have done.
static void reportCrash(int signal) {
  berth::replayOutput(berth::endCapture());
  llvm::errs() << "berth: error: " << runningSubject
               << (signal == SIGABRT  ? " stopped at a failed assertion"
                   : signal == SIGFPE ? " divided by zero"
                                      : " crashed")
               << "; check that its inputs are valid ones\n";
  std::_Exit(1);
}

static void reportExit() {
  if (!exitIsError)
    return;
  berth::replayOutput(berth::endCapture());
  llvm::errs() << "berth: error: " << runningSubject
               << " calls 'exit', so it has no outputs to check\n";
  std::_Exit(1);
}

void berth::runGuarded(llvm::StringRef subject, bool mustReturn,
                       llvm::function_ref<void()> body) {
  runningSubject = subject;
  struct sigaction action = {}, old[std::size(fatalSignals)];
  action.sa_handler = reportCrash;
  action.sa_flags = SA_ONSTACK;
  for (size_t i = 0; i < std::size(fatalSignals); ++i)
    sigaction(fatalSignals[i], &action, &old[i]);
  // The handler that is registered last runs first.
  std::atexit(reportExit);
  exitIsError = mustReturn;
  body();
  exitIsError = false;
  std::fflush(stdout);
  for (size_t i = 0; i < std::size(fatalSignals); ++i)
    sigaction(fatalSignals[i], &old[i], nullptr);
}
