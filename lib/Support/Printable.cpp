#include "Support/Printable.h"

std::string berth::printable(std::string_view text) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string escaped;
  for (unsigned char letter : text) {
    if (letter < ' ' || letter == 0x7F)
      escaped += {'\\', hex[letter / 16], hex[letter % 16]};
    else
      escaped += char(letter);
  }
  return escaped;
}
