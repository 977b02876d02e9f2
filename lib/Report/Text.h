// Sizes, counts and locations in words.

#ifndef BERTH_REPORT_TEXT_H
#define BERTH_REPORT_TEXT_H

#include "Support/Printable.h"
#include "Support/Quantities.h"
#include "mlir/IR/Location.h"

namespace berth {

/// "file:line:column", or "unknown".
std::string locationText(mlir::Location location);

} // namespace berth

#endif // BERTH_REPORT_TEXT_H
