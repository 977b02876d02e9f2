#include "Report/Text.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

std::string berth::sizeText(int64_t bytes) {
  if (bytes < 1024)
    return llvm::formatv("{0} B", bytes);
  const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double scaled = double(bytes) / 1024;
  const char *const *unit = units;
  while (scaled >= 1023.995) {
    scaled /= 1024;
    ++unit;
  }
  return llvm::formatv("{0:F2} {1}", scaled, *unit);
}

std::string berth::countText(int64_t count, StringRef noun) {
  return llvm::formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string berth::locationText(Location location) {
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place)
    return "unknown";
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(),
                       place.getStartLine(), place.getStartColumn());
}

std::string berth::printable(StringRef text) {
  std::string result;
  for (unsigned char c : text) {
    if (c < ' ' || c == 0x7F)
      result += llvm::formatv("\\{0:X-2}", unsigned(c));
    else
      result += char(c);
  }
  return result;
}
