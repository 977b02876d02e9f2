// Lowers a direct tape to a memref and the index of its top.
//
//   %tape = berth.tape.create           %values = memref.alloc(%depth)
//   berth.tape.push %tape, %x     =>    memref.store %x, %values[%top]
//                                       %next = arith.addi %top, %c1

#ifndef BERTH_CONVERSION_TAPES_FLAT_H
#define BERTH_CONVERSION_TAPES_FLAT_H

#include "Analysis/Sizes/SizeMaterializer.h"
#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// `depth` bounds the number of values. It is null if no pop's value is used,
/// and then only the index is kept.
void lowerToFlat(CreateOp create, SizeExpr depth, SizeMaterializer &sizes,
                 const Policy &policy);

/// Writes the allocation of `length` elements of `type`, whose name in the plan
/// is `name`. Its type is static if `length` is a constant.
mlir::Value allocateArray(mlir::ImplicitLocOpBuilder &builder,
                          llvm::StringRef name, mlir::Type type,
                          SizeExpr length, SizeMaterializer &sizes,
                          const Policy &policy, int64_t alignment = 1);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_FLAT_H
