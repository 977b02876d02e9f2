#include "Terminal/Label.h"

#include <cstdlib>
#include <unistd.h>

namespace berth::terminal {

static std::string_view variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

bool wantsColour() {
  std::string_view kind = variable("TERM");
  return isatty(STDERR_FILENO) && variable("NO_COLOR").empty() &&
         !kind.empty() && kind != "dumb";
}

std::string label(Severity severity, std::string_view place) {
  // In the order of `Severity`. The colours are Clang's.
  constexpr struct {
    const char *word, *colour;
  } styles[] = {{"error", "\33[31m"},
                {"warning", "\33[35m"},
                {"remark", "\33[34m"},
                {"note", "\33[36m"}};
  auto [word, colour] = styles[int(severity)];
  std::string start = std::string(place) + ": ";
  return wantsColour() ? "\33[1m" + start + colour + word + ":\33[0m "
                       : start + word + ": ";
}

} // namespace berth::terminal
