// Allocations with a layout, which neither an arena nor stock lowering takes.

#ifndef BERTH_BUILDERS_LAYOUTS_H
#define BERTH_BUILDERS_LAYOUTS_H

#include "berth/Policy.h"

namespace berth {

/// Each with a strided layout, on the heap or the stack, becomes a view of a
/// flat one. Says whether there were any.
bool flattenLayouts(mlir::Operation *root, const Policy &policy);

} // namespace berth

#endif // BERTH_BUILDERS_LAYOUTS_H
