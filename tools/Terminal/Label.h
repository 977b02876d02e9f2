// How a message on standard error starts, and when that is in colour.

#ifndef BERTH_TERMINAL_LABEL_H
#define BERTH_TERMINAL_LABEL_H

#include <string>
#include <string_view>

namespace berth::terminal {

enum class Severity { Error, Warning, Remark, Note };

/// Whether standard error is a terminal that has colours, and `NO_COLOR` is
/// unset or empty.
bool wantsColour();

/// "place: error: ".
std::string label(Severity severity, std::string_view place = "berth");

} // namespace berth::terminal

#endif // BERTH_TERMINAL_LABEL_H
