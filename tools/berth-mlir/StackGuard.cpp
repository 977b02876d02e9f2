#include "StackGuard.h"

#include "Terminal/Command.h"
#include "Terminal/Messages.h"
#include "berth/Compiler.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <sys/resource.h>

using namespace berth;

/// Linux leaves at least 128 MiB free below the first thread's stack.
constexpr rlim_t deepStackBytes = CompileRequest::defaultStackBytes;
static_assert(deepStackBytes < 128 << 20);

static const char *overflowError;
/// A fault at an address between these two is an overflow of the stack.
static uintptr_t stackBottom, stackTop;

static void reportOverflow(int, siginfo_t *info, void *) {
  auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  if (address < stackBottom || address > stackTop)
    return; // The fault comes again, with no handler.
  llvm::errs() << overflowError;
  std::_Exit(int(terminal::ExitStatus::BadInput));
}

void berth::guardStack(const std::string &path) {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur =
      std::min(std::max(limit.rlim_cur, deepStackBytes), limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
  constexpr uintptr_t slack = 1 << 20;
  stackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  stackBottom =
      stackTop - std::min<uintptr_t>(limit.rlim_cur, stackTop / 2) - slack;
  static std::string error =
      labelOf(terminal::MessageKind::Error, terminal::inputName(path)) +
      "an expression, a location or a chain of ops is too deep for the stack; "
      "split it, or raise 'ulimit -s'\n";
  overflowError = error.c_str();

  static char handlerStack[size_t(1) << 17];
  stack_t stack{};
  stack.ss_sp = handlerStack;
  stack.ss_size = sizeof handlerStack;
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = reportOverflow;
  action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}
