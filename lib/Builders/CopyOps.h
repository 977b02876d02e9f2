// Writes copies of memrefs.

#ifndef BERTH_BUILDERS_COPYOPS_H
#define BERTH_BUILDERS_COPYOPS_H

#include "berth/Policy.h"

namespace berth {

/// Copies between two strided memrefs of one shape. Stock lowering gives a
/// `memref.copy` that is not contiguous to a run-time library, so such a copy
/// is a `linalg.copy`, unless the policy does the copying.
void writeCopy(mlir::OpBuilder &builder, mlir::Location location,
               const Policy &policy, mlir::Value from, mlir::Value to);

/// Returns a copy of `memref` in a new allocation. The copy has the same type,
/// layout included. Returns null if that type cannot be allocated, as when its
/// rank is known only at run time.
mlir::Value duplicate(mlir::OpBuilder &builder, mlir::Location location,
                      mlir::Value memref, const Policy &policy);

} // namespace berth

#endif // BERTH_BUILDERS_COPYOPS_H
