// Compiles a translated program for this machine, and calls it.

#ifndef BERTH_RUN_JIT_JIT_H
#define BERTH_RUN_JIT_JIT_H

#include "CodeGen/Translate.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace berth {

/// What the program calls in place of the C library's, and of the
/// functions that its policy names.
struct HeapHooks {
  void *(*malloc)(size_t bytes);
  void *(*alignedAlloc)(size_t alignment, size_t bytes);
  void *(*calloc)(size_t count, size_t each);
  void *(*realloc)(void *block, size_t bytes);
  int (*posixMemalign)(void **block, size_t alignment, size_t bytes);
  void (*free)(void *block);
};

/// What the program calls in place of its policy's copy, and of berth/Dma.h.
struct TransferHooks {
  void (*copy)(void *to, const void *from, size_t bytes);
  void (*start)(void *tag, void *to, const void *from, size_t runs,
                size_t bytes, ptrdiff_t toStep, ptrdiff_t fromStep);
  void (*wait)(void *tag);
};

class Jit {
public:
  /// Compiles a program, which reads its weights where the MLIR context holds
  /// them. With `skipsOptimization` it is not optimized, unless that could
  /// change a result.
  static llvm::Expected<std::unique_ptr<Jit>>
  create(Translation translation, llvm::StringRef entry, unsigned numResults,
         const HeapHooks &heap, const TransferHooks &transfers,
         bool skipsOptimization);
  ~Jit();

  /// Calls the entry function. `slots` has the address of each parameter, in
  /// MLIR's convention, where a memref is the fields of its descriptor; then an
  /// address for each result.
  // UBSan would look for a signature before the code, where nothing may be
  // mapped.
  LLVM_NO_SANITIZE("function")
  void call(llvm::ArrayRef<void *> slots) const { invoke(slots.data()); }

  /// The address of a global that the program exports, or null.
  const char *find(llvm::StringRef name) const;

private:
  Jit();
  llvm::Error addWeights(Translation &translation);

  std::unique_ptr<llvm::orc::LLJIT> engine;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> copies;
  void (*invoke)(void *const *) = nullptr;
};

} // namespace berth

#endif // BERTH_RUN_JIT_JIT_H
