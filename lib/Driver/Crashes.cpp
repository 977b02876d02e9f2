#include "Driver/Crashes.h"

#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstdio>
#include <vector>

constexpr int fatalSignals[] = {SIGABRT, SIGBUS,  SIGFPE,
                                SIGILL,  SIGSEGV, SIGTRAP};

static llvm::StringRef running;

// The process ends here, so a call that is unsafe in a handler can do no more
// harm than the crash would have done.
static void reportCrash(int signal) {
  std::fflush(stdout); // It holds the message of a failed assertion.
  llvm::errs() << "berth: error: " << running
               << (signal == SIGABRT  ? " stopped at a failed assertion"
                   : signal == SIGFPE ? " divided by zero"
                                      : " crashed")
               << "; check that its inputs are valid ones\n";
  llvm::sys::RunInterruptHandlers();
  std::_Exit(1);
}

void berth::runGuarded(llvm::StringRef subject,
                       llvm::function_ref<void()> body) {
  running = subject;
  // The handler needs a stack of its own, in case the program's ran out.
  std::vector<char> room(size_t(1) << 17);
  stack_t stack{}, oldStack{};
  stack.ss_sp = room.data();
  stack.ss_size = room.size();
  sigaltstack(&stack, &oldStack);

  struct sigaction action = {}, old[std::size(fatalSignals)];
  action.sa_handler = reportCrash;
  action.sa_flags = SA_ONSTACK;
  for (size_t i = 0; i < std::size(fatalSignals); ++i)
    sigaction(fatalSignals[i], &action, &old[i]);
  body();
  std::fflush(stdout);
  for (size_t i = 0; i < std::size(fatalSignals); ++i)
    sigaction(fatalSignals[i], &old[i], nullptr);
  sigaltstack(&oldStack, nullptr);
}
