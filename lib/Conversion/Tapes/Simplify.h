// The rewrites of direct tapes that need no bound.
//
//   berth.tape.push %tape, %x
//   %y = berth.tape.pop %tape    =>    use(%x)
//   use(%y)

#ifndef BERTH_CONVERSION_TAPES_SIMPLIFY_H
#define BERTH_CONVERSION_TAPES_SIMPLIFY_H

#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// Forwards each push that reaches one pop, erases the tapes that are never
/// popped, and makes a tape anew in each iteration that leaves it empty.
void simplifyDirectTapes(mlir::FunctionOpInterface function);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_SIMPLIFY_H
