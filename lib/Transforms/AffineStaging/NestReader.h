// Builds the model of a normalized clone.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_NESTREADER_H
#define BERTH_TRANSFORMS_AFFINESTAGING_NESTREADER_H

#include "Transforms/AffineStaging/NestModel.h"
#include "Transforms/AffineStaging/NormalizedClone.h"
#include "Transforms/AffineStaging/SiblingNests.h"

namespace berth::staging {

/// Returns the model of `clone` as it is now. Its arrays are taken not to
/// alias, until `analyzeAliasing` has run.
NestModel readNestModel(NormalizedClone &clone, const SizeMaxima &maxima,
                        mlir::SymbolTableCollection &symbols);

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_NESTREADER_H
