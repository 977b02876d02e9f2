// Messages on standard error, and when they are in colour.

#ifndef BERTH_TERMINAL_MESSAGES_H
#define BERTH_TERMINAL_MESSAGES_H

#include <string>
#include <string_view>

namespace berth::terminal {

enum class MessageKind { Error, Warning, Remark, Note };

/// Whether standard error is a terminal that has colours, and `NO_COLOR` is
/// unset or empty.
bool wantsColour();

/// The start of a message: "place: error: ".
std::string labelOf(MessageKind kind, std::string_view place = "berth");

/// Prints a line that starts with its label.
void printMessage(MessageKind kind, std::string_view text,
                  std::string_view place = "berth");

inline void printError(std::string_view text,
                       std::string_view place = "berth") {
  printMessage(MessageKind::Error, text, place);
}

/// What messages call the input at `path`, where "-" is standard input.
std::string inputName(const std::string &path);

} // namespace berth::terminal

#endif // BERTH_TERMINAL_MESSAGES_H
