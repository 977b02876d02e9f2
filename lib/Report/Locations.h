// Source locations, as reports name them.

#ifndef BERTH_REPORT_LOCATIONS_H
#define BERTH_REPORT_LOCATIONS_H

#include "mlir/IR/Location.h"

#include <string>

namespace berth {

/// The first place in a file that `location` has, as "file:line:column", or
/// else "unknown".
std::string locationText(mlir::Location location);

} // namespace berth

#endif // BERTH_REPORT_LOCATIONS_H
