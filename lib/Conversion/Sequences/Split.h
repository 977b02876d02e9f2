// Expands `berth.seq.split` into a loop that appends slices.
//
//   %s = berth.seq.split %t by %k axis 0
//   =>
//   %s, %end = scf.for ... iter_args(%pieces = %empty, %offset = %c0) {
//     %piece = tensor.extract_slice %t[%offset] [%size] [1]
//     %more = berth.seq.insert %piece into %pieces

#ifndef BERTH_CONVERSION_SEQUENCES_SPLIT_H
#define BERTH_CONVERSION_SEQUENCES_SPLIT_H

#include "Dialect/Containers.h"

namespace berth::sequence {

void expandSplit(SplitOp split);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_SPLIT_H
