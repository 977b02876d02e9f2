// Carries out what was decided for one function: its ops become calls of
// routines, and its cells are counted. Its rows keep their types.

#ifndef BERTH_SEQUENCE_REWRITE_H
#define BERTH_SEQUENCE_REWRITE_H

#include "Sequence/Families.h"
#include "Sequence/Routines.h"

namespace berth::sequence {

struct Decision {
  Elements elements;
  std::vector<Family> families;
};

mlir::LogicalResult rewrite(const Decision &decision, Routines &routines);

} // namespace berth::sequence

#endif // BERTH_SEQUENCE_REWRITE_H
