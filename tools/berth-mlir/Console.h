// What a person at a terminal sees of a compile.

#ifndef BERTH_BERTH_MLIR_CONSOLE_H
#define BERTH_BERTH_MLIR_CONSOLE_H

#include "Terminal/Command.h"
#include "berth/Compiler.h"

namespace berth {

/// An observer that prints diagnostics, the progress of a long search and the
/// trace to standard error.
CompileObserver consoleObserver();

terminal::ExitStatus exitStatusOf(CompileStatus status);

} // namespace berth

#endif // BERTH_BERTH_MLIR_CONSOLE_H
