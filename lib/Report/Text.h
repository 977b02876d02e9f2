// Sizes, counts and locations in words.

#ifndef BERTH_REPORT_TEXT_H
#define BERTH_REPORT_TEXT_H

#include "mlir/IR/Location.h"

namespace berth {

/// "512 B", "1.50 KiB", "9.27 MiB".
std::string sizeText(int64_t bytes);

/// "1 buffer", "1,024 buffers".
std::string countText(int64_t count, llvm::StringRef noun);

/// "file:line:column", or "unknown".
std::string locationText(mlir::Location location);

/// With control characters escaped, so that a name cannot steer a terminal.
std::string printable(llvm::StringRef text);

} // namespace berth

#endif // BERTH_REPORT_TEXT_H
