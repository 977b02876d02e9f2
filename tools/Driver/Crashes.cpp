#include "Driver/Crashes.h"

#include "Driver/Capture.h"
#include "Report/Text.h"
#include "Terminal/Label.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstdio>
#include <sys/resource.h>

constexpr int fatalSignals[] = {SIGABRT, SIGBUS,  SIGFPE,
                                SIGILL,  SIGSEGV, SIGTRAP};

/// Linux leaves at least 128 MiB free below the first thread's stack.
constexpr rlim_t deepStack = rlim_t(96) << 20;

static llvm::StringRef running;
static bool mustReturnNow = false;
static const char *overflowError;
/// A fault between these is one of the stack.
static uintptr_t stackBottom, stackTop;

static void reportOverflow(int, siginfo_t *info, void *) {
  auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  if (address < stackBottom || address > stackTop)
    return; // The fault comes again, with no handler.
  llvm::errs() << overflowError;
  std::_Exit(1);
}

void berth::guardStack(llvm::StringRef file) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur =
      std::min(std::max(limit.rlim_cur, deepStack), limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
  constexpr uintptr_t slack = 1 << 20;
  stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  stackBottom =
      stackTop - std::min<uintptr_t>(limit.rlim_cur, stackTop / 2) - slack;
  static std::string error =
      terminal::label(terminal::Severity::Error, printable(file)) +
      "an expression, a location or a chain of ops is too deep for the stack; "
      "split it, or raise 'ulimit -s'\n";
  overflowError = error.c_str();

  // The handlers need a stack of their own.
  static char room[size_t(1) << 17];
  stack_t stack{};
  stack.ss_sp = room;
  stack.ss_size = sizeof room;
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = reportOverflow;
  action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

// The process ends here, so a call that is unsafe in a handler can do no more
// harm than the crash would have done.
static void reportCrash(int signal) {
  berth::replay(berth::endCapture());
  llvm::errs() << "berth: error: " << running
               << (signal == SIGABRT  ? " stopped at a failed assertion"
                   : signal == SIGFPE ? " divided by zero"
                                      : " crashed")
               << "; check that its inputs are valid ones\n";
  std::_Exit(1);
}

static void reportExit() {
  if (!mustReturnNow)
    return;
  berth::replay(berth::endCapture());
  llvm::errs() << "berth: error: " << running
               << " calls 'exit', so it has no outputs to check\n";
  std::_Exit(1);
}

void berth::runGuarded(llvm::StringRef subject, bool mustReturn,
                       llvm::function_ref<void()> body) {
  running = subject;
  struct sigaction action = {}, old[std::size(fatalSignals)];
  action.sa_handler = reportCrash;
  action.sa_flags = SA_ONSTACK;
  for (size_t i = 0; i < std::size(fatalSignals); ++i)
    sigaction(fatalSignals[i], &action, &old[i]);
  // The handler that is registered last runs first.
  std::atexit(reportExit);
  mustReturnNow = mustReturn;
  body();
  mustReturnNow = false;
  std::fflush(stdout);
  for (size_t i = 0; i < std::size(fatalSignals); ++i)
    sigaction(fatalSignals[i], &old[i], nullptr);
}
