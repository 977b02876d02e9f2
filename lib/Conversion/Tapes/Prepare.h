// The part of `simplifyTapes` that comes before its first decision.

#ifndef BERTH_CONVERSION_TAPES_PREPARE_H
#define BERTH_CONVERSION_TAPES_PREPARE_H

#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// On memrefs: inlines the functions that make pushed buffers, serializes loops
/// and simplifies direct tapes.
void normalizeTapes(mlir::ModuleOp module, const CompileOptions &options);

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_PREPARE_H
