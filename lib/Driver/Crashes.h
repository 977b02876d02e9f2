// A crash of the program that is run is its failure, not Berth's.

#ifndef BERTH_DRIVER_CRASHES_H
#define BERTH_DRIVER_CRASHES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace berth {

/// If `body` crashes, says that `subject` did, removes the staged files and
/// exits with status 1.
void runGuarded(llvm::StringRef subject, llvm::function_ref<void()> body);

} // namespace berth

#endif // BERTH_DRIVER_CRASHES_H
