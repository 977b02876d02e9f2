// A mutable index for code that is written piece by piece. It lies in a
// `memref.alloca` until `promote` turns it into values that loops carry.
//
//   scf.for ... { store (load %v) + 1, %v }
//   ->  scf.for ... iter_args(%v = %c0) { scf.yield %v + 1 }

#ifndef BERTH_CONVERSION_TAPES_INDEXVARIABLE_H
#define BERTH_CONVERSION_TAPES_INDEXVARIABLE_H

#include "Conversion/Sequences/Runtime/ContainerWriter.h"

namespace berth::tape {

using sequence::ContainerWriter;

class IndexVariable {
public:
  /// Writes a variable that starts at 0.
  explicit IndexVariable(ContainerWriter &writer);

  mlir::Value load(ContainerWriter &writer) const;
  void store(ContainerWriter &writer, mlir::Value value) const;

  /// Replaces the loops and branches around the stores, so call it once no op
  /// is referred to.
  void promote() const;

private:
  mlir::Value memory;
};

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_INDEXVARIABLE_H
