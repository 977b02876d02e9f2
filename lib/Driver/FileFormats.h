// Guesses what a file is, from its first bytes and its name.

#ifndef BERTH_DRIVER_FILEFORMATS_H
#define BERTH_DRIVER_FILEFORMATS_H

#include "llvm/Support/MemoryBuffer.h"

#include <string>

namespace berth {

/// Whether `bytes` start as text does.
bool looksLikeText(llvm::StringRef bytes);

/// A sentence that says which other tool's model `file` is, or empty for none.
std::string describeForeignModel(const llvm::MemoryBuffer &file);

/// A sentence that says which newer MLIR wrote the bytecode, or empty for none.
std::string describeNewerBytecode(llvm::StringRef bytes);

} // namespace berth

#endif // BERTH_DRIVER_FILEFORMATS_H
