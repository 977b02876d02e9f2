// What a mistyped command, flag or value was meant to be.

#ifndef BERTH_TERMINAL_SUGGESTION_H
#define BERTH_TERMINAL_SUGGESTION_H

#include <string>
#include <string_view>
#include <vector>

namespace berth::terminal {

/// " (did you mean 'x'?)", with the choices that are nearest to `typed`. Empty
/// if none is near, or if `typed` is one of them.
std::string suggest(std::string_view typed,
                    const std::vector<std::string> &choices);

} // namespace berth::terminal

#endif // BERTH_TERMINAL_SUGGESTION_H
