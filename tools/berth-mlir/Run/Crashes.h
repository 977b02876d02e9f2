// Turns a crash of the program that is run into an error, with exit status 1.

#ifndef BERTH_RUN_CRASHES_H
#define BERTH_RUN_CRASHES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace berth {

/// Calls `body`. If that crashes, says that `subject` did, and exits. With
/// `mustReturn`, a call of `exit` is an error too. An overflow of the stack is
/// caught only if signal handlers have a stack of their own.
void runGuarded(llvm::StringRef subject, bool mustReturn,
                llvm::function_ref<void()> body);

} // namespace berth

#endif // BERTH_RUN_CRASHES_H
