// The lowering of sequences, as one pass before bufferization and one after.

#ifndef BERTH_CONVERSION_SEQUENCES_SEQUENCEPASSES_H
#define BERTH_CONVERSION_SEQUENCES_SEQUENCEPASSES_H

#include "berth/Passes.h"

namespace berth {

std::unique_ptr<mlir::Pass>
createPrepareSequencesPass(const CompileOptions &options);
std::unique_ptr<mlir::Pass>
createLowerSequencesPass(const CompileOptions &options);

} // namespace berth

#endif // BERTH_CONVERSION_SEQUENCES_SEQUENCEPASSES_H
