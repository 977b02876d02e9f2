// NumPy's `.npy` format, versions 1 to 3.

#ifndef BERTH_RUN_NPY_H
#define BERTH_RUN_NPY_H

#include "Run/Array.h"
#include "llvm/Support/Error.h"

namespace berth {

/// Reads the bytes of a file. It takes either byte order, and Fortran order
/// too. As `numpy.load` does, it ignores what follows the array. NumPy has no
/// `bfloat16`: ml_dtypes saves it as two untyped bytes, which is how it is read
/// and written.
llvm::Expected<HostArray> readNpy(llvm::StringRef file);

/// Writes the bytes that `numpy.save` does.
void writeNpy(const HostArray &array, llvm::raw_ostream &out);

} // namespace berth

#endif // BERTH_RUN_NPY_H
