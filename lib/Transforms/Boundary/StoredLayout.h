// The size and the alignment of an element as the generated code has them.

#ifndef BERTH_TRANSFORMS_BOUNDARY_STOREDLAYOUT_H
#define BERTH_TRANSFORMS_BOUNDARY_STOREDLAYOUT_H

#include "Analysis/Sizes/ByteSize.h"

namespace berth {

/// Returns what LLVM makes of `element` for the target of the module around
/// `user`. `elementLayout` is a bound that holds for all targets, which is
/// enough for a plan but not for a caller: it gives a `vector<8xi1>` 8 bytes,
/// and LLVM one. Returns none for a type that has no lowering to LLVM.
std::optional<ElementLayout> storedLayout(mlir::Type element,
                                          mlir::Operation *user);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_STOREDLAYOUT_H
