// Orders the uses of each sequence so that more of them can work in place.
//
//   %t = berth.seq.erase %s[%i]           %e = berth.seq.at %s[%j]
//   %e = berth.seq.at %s[%j]       =>     %t = berth.seq.erase %s[%i]
//
// Only the last use of a sequence can change it in place, and only an element
// that it no longer holds can be written in place. So reads go before a change,
// and an `erase` right after the reads.

#ifndef BERTH_CONVERSION_SEQUENCES_REORDERUSES_H
#define BERTH_CONVERSION_SEQUENCES_REORDERUSES_H

#include "mlir/IR/BuiltinOps.h"

namespace berth::sequence {

void reorderUses(mlir::ModuleOp module);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_REORDERUSES_H
