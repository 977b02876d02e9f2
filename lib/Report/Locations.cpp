#include "Report/Locations.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

std::string berth::locationText(Location location) {
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place)
    return "unknown";
  return llvm::formatv("{0}:{1}:{2}", place.getFilename().getValue(),
                       place.getStartLine(), place.getStartColumn());
}
