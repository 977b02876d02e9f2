// A copy of a memref in a new allocation.

#ifndef BERTH_BUILDERS_DUPLICATE_H
#define BERTH_BUILDERS_DUPLICATE_H

#include "berth/Policy.h"

namespace berth {

/// The copy has the type of `memref`, layout included. Null if nothing of that
/// type can be allocated, as when its rank is known only at run time.
mlir::Value duplicate(mlir::OpBuilder &builder, mlir::Location location,
                      mlir::Value memref, const Policy &policy);

} // namespace berth

#endif // BERTH_BUILDERS_DUPLICATE_H
