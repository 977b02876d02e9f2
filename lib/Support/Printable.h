// Users' text, made safe for a terminal.

#ifndef BERTH_SUPPORT_PRINTABLE_H
#define BERTH_SUPPORT_PRINTABLE_H

#include <string>
#include <string_view>

namespace berth {

/// `text` with each control character written as `\1B` is, so that a name
/// cannot steer a terminal.
std::string printable(std::string_view text);

} // namespace berth

#endif // BERTH_SUPPORT_PRINTABLE_H
