// The options of a compile: the flags of `berth compile` that shape the plan.

#ifndef BERTH_OPTIONS_H
#define BERTH_OPTIONS_H

#include "berth/Policy.h"

#include <vector>

namespace berth {

enum class OptLevel {
  /// Every buffer stays on the heap, and is freed after its last use.
  O0,
  /// Buffers share arenas.
  O1,
  /// The program is also rewritten to need less, for next to no added work.
  O2,
  /// The program is rewritten to need the least, for up to about 1.3 times the
  /// work.
  Oz,
};

/// An integer argument, or a dimension of a shaped one, is from 0 to `limit`.
struct Bound {
  unsigned argument = 0;
  std::optional<unsigned> dimension;
  int64_t limit = 0;
};

/// Who provides the buffers that a public function returns.
enum class Results { Heap, Argument };

/// Where the arrays that the entry function takes and returns lie.
enum class Io { Arguments, Arena };

/// What becomes of `dma_start` and `dma_wait`.
enum class Dma {
  /// The ops stay.
  Ops,
  /// Each start copies at once.
  Copy,
  /// The ops become calls of the C functions of berth/Dma.h.
  Calls,
};

struct CompileOptions {
  /// Whether any option that is set is about the entry function.
  bool needsEntry() const {
    return !bounds.empty() || !donated.empty() || donateAll || budget ||
           io == Io::Arena;
  }

  OptLevel level = OptLevel::O2;
  Policy policy;
  Results results = Results::Heap;
  Dma dma = Dma::Ops;

  /// The entry function's name. If empty: `main`, `forward` or the only public
  /// function.
  std::string entry;
  /// Upper bounds of the entry function's dimensions and integer arguments.
  std::vector<Bound> bounds;
  /// The arguments that the entry function may overwrite or return.
  std::vector<unsigned> donated;
  bool donateAll = false;
  /// The most bytes that the entry function's arena in the default memory space
  /// may have.
  std::optional<int64_t> budget;
  /// The capacity of memory space 1, in bytes. If it is set, loop nests are
  /// staged through that space.
  std::optional<int64_t> scratchpad;
  /// With `Arena`, the workspace is an argument unless it is static.
  Io io = Io::Arguments;

  /// LLVM's names of the machine to plan for, as `--target` and `--cpu` take
  /// them. If both are empty, the module's own attributes describe it.
  std::string target, cpu;
};

} // namespace berth

#endif // BERTH_OPTIONS_H
