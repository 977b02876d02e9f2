// A deep stack for the main thread, and an error in place of a crash if a
// program needs more.
//
// The library would start a thread for that. The main thread's stack is used
// here, because it follows `ulimit -s`, and because the wide gap below it also
// stops a large `alloca` of a program that is run.

#ifndef BERTH_BERTH_MLIR_STACKGUARD_H
#define BERTH_BERTH_MLIR_STACKGUARD_H

#include <string>

namespace berth {

/// Deepens this thread's stack, and gives signal handlers one of their own. If
/// the stack runs out, the process exits with an error about the input `path`.
/// Any other crash stays one.
void guardStack(const std::string &path);

} // namespace berth

#endif // BERTH_BERTH_MLIR_STACKGUARD_H
