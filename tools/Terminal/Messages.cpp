#include "Terminal/Messages.h"

#include "Support/Printable.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace berth::terminal {

static std::string_view environmentVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool wantsColour() {
  std::string_view kind = environmentVariable("TERM");
  return isatty(STDERR_FILENO) && environmentVariable("NO_COLOR").empty() &&
         !kind.empty() && kind != "dumb";
}

std::string labelOf(MessageKind kind, std::string_view place) {
  // In the order of `MessageKind`. The colours are Clang's.
  constexpr struct {
    const char *word, *colour;
  } styles[] = {{"error", "\33[31m"},
                {"warning", "\33[35m"},
                {"remark", "\33[34m"},
                {"note", "\33[36m"}};
  auto [word, colour] = styles[int(kind)];
  std::string start = printable(place) + ": ";
  return wantsColour() ? "\33[1m" + start + colour + word + ":\33[0m "
                       : start + word + ": ";
}

void printMessage(MessageKind kind, std::string_view text,
                  std::string_view place) {
  std::fputs((labelOf(kind, place) + printable(text) + "\n").c_str(), stderr);
}

std::string inputName(const std::string &path) {
  return path == "-" ? "<stdin>" : path;
}

} // namespace berth::terminal
