// Turns the crashes that the input causes into errors, with exit status 1.

#ifndef BERTH_DRIVER_CRASHES_H
#define BERTH_DRIVER_CRASHES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace berth {

/// Gives this thread a deep stack. If that runs out all the same, the error is
/// about `file`. Any other crash stays one.
void guardStack(llvm::StringRef file);

/// If `body` crashes, says that `subject` did. With `mustReturn`, a call of
/// `exit` is an error too. It needs `guardStack` first.
void runGuarded(llvm::StringRef subject, bool mustReturn,
                llvm::function_ref<void()> body);

} // namespace berth

#endif // BERTH_DRIVER_CRASHES_H
