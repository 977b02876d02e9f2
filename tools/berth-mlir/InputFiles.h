// The files that a command reads. A function that returns nothing has printed
// an error.

#ifndef BERTH_BERTH_MLIR_INPUTFILES_H
#define BERTH_BERTH_MLIR_INPUTFILES_H

#include "berth/Compiler.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/MemoryBuffer.h"

namespace berth {

/// The bytes of a file, or of standard input for "-". A large file is mapped.
std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string &path);

/// The program in a file. Its bytes stay until the process ends.
std::optional<CompilerInput> readProgram(const std::string &path);

/// Returns `object`, which is never destroyed. Taking a program apart is slow,
/// and quadratic in its depth, so a command leaves that to the process's end.
template <typename Value>
Value &keepUntilExit(std::unique_ptr<Value> object) {
  Value &kept = *object;
  llvm::BuryPointer(std::move(object));
  return kept;
}

} // namespace berth

#endif // BERTH_BERTH_MLIR_INPUTFILES_H
