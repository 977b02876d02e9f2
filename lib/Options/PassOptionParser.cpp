#include "Options/PassOptionParser.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

std::string berth::escapeOptionText(StringRef text) {
  std::string escaped;
  for (char letter : text) {
    if (isPrint(letter) && !StringRef(" \"%'(),[]{}").contains(letter))
      escaped += letter;
    else
      escaped += "%" + toHex(StringRef(&letter, 1));
  }
  return escaped;
}

std::string berth::unescapeOptionText(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    uint8_t byte = 0;
    bool isEscape = text.size() >= 3 && text[0] == '%' &&
                    tryGetHexFromNibbles(text[1], text[2], byte);
    plain += isEscape ? char(byte) : text[0];
    text = text.drop_front(isEscape ? 3 : 1);
  }
  return plain;
}
