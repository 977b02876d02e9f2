// Carries out what was decided for one function: its ops become calls of
// routines, and its cells are counted. Its rows keep their types.

#ifndef BERTH_CONVERSION_SEQUENCES_REWRITE_H
#define BERTH_CONVERSION_SEQUENCES_REWRITE_H

#include "Conversion/Sequences/Families.h"
#include "Conversion/Sequences/Routines.h"

namespace berth::sequence {

struct Decision {
  Elements elements;
  std::vector<Family> families;
};

mlir::LogicalResult rewrite(const Decision &decision, Routines &routines);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_REWRITE_H
