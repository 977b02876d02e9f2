// What a mistyped command, flag or value was meant to be.

#ifndef BERTH_SUPPORT_SUGGESTION_H
#define BERTH_SUPPORT_SUGGESTION_H

#include <string>
#include <string_view>
#include <vector>

namespace berth {

/// Returns " (did you mean 'x'?)", with the choices that are nearest to
/// `typed`. The text is empty if none is near, or if `typed` is one of them.
std::string suggest(std::string_view typed,
                    const std::vector<std::string> &choices);

} // namespace berth

#endif // BERTH_SUPPORT_SUGGESTION_H
