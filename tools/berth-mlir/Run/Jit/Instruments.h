// What `--check` reads from a translated program, and changes in it, before
// that is compiled.

#ifndef BERTH_RUN_JIT_INSTRUMENTS_H
#define BERTH_RUN_JIT_INSTRUMENTS_H

#include "CodeGen/Translate.h"
#include "Run/Array.h"

namespace berth {

struct MutableGlobal {
  std::string name;
  size_t bytes = 0;
  /// Its element, if it is made of numbers that a `HostArray` can hold.
  std::optional<ArrayElement> element;
};

/// Exports the mutable globals, so that LLVM keeps their stores and they can be
/// read after a call.
std::vector<MutableGlobal> exportMutableGlobals(Translation &translation);

/// Whether an external function other than the C library's allocators could
/// give the program memory to free, as `strdup` does.
bool mayGetForeignBlocks(const Translation &translation);

/// Whether an instruction has flags that let LLVM change its result.
bool hasFastMath(const llvm::Module &module);
void dropFastMath(llvm::Module &module);

/// Makes each stack buffer start out filled with `byte`.
void fillStackBuffers(llvm::Module &module, uint8_t byte);

} // namespace berth

#endif // BERTH_RUN_JIT_INSTRUMENTS_H
