// Collects what a running program prints.

#ifndef BERTH_RUN_CAPTURE_H
#define BERTH_RUN_CAPTURE_H

#include <string>

namespace berth {

/// Sends standard output to a temporary file, if one can be made.
void startCapture();

/// Gives standard output back, and returns what was written meanwhile. That is
/// empty if no capture is under way.
std::string endCapture();

/// Writes to C's standard output, where the program's own text would have gone.
void replayOutput(const std::string &text);

} // namespace berth

#endif // BERTH_RUN_CAPTURE_H
