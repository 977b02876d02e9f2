// The arenas of a function and the buffers in them, read from its ops and
// types.

#ifndef BERTH_VERIFY_ARENAS_H
#define BERTH_VERIFY_ARENAS_H

#include "Verify/OffsetProver.h"
#include "Verify/Trace.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth::verify {

/// A buffer that lies in an arena.
struct CheckedBuffer {
  /// A view of an arena. If the arena is a result argument, a cast of that or,
  /// for the result, the argument itself.
  mlir::Value value;
  /// The operand that gives a view its offset; null in a result argument.
  mlir::Value shift;
  /// The offset in bytes, if that is a constant.
  std::optional<int64_t> offset;
  /// The most bytes that the buffer takes, if that is a constant.
  std::optional<int64_t> bytes;
  /// The size as a product, if that of the elements is known.
  std::optional<SymbolicSize> size;
  int64_t alignment = 1;
  Trace trace;

  /// Whether it has bytes, at a known place.
  bool hasExtent() const {
    return offset && *offset >= 0 && bytes && *bytes > 0;
  }
  int64_t end() const;
  bool isLiveAt(PointIndex index) const;
};

struct CheckedArena {
  /// An allocation, a global or an argument. A result argument counts as an
  /// arena if temporaries reuse its bytes.
  mlir::Value value;
  /// The least size that the arena has, as a constant and as a value. Either
  /// may be missing.
  std::optional<int64_t> bytes;
  mlir::Value size;
  int64_t alignment = 1;
  std::vector<CheckedBuffer> buffers;
};

/// Returns the arenas of a function, with a trace of each buffer.
std::vector<CheckedArena> findArenas(const ControlFlow &control,
                                     const UseModel &uses);

/// Returns the result arguments whose bytes temporaries reuse.
std::vector<CheckedArena> findReusedResults(const ControlFlow &control,
                                            const UseModel &uses);

/// Returns the buffer that `view` makes, with no trace. With `bounded`, a
/// dynamic size counts as the constant that it is asserted to be below.
CheckedBuffer measure(mlir::memref::ViewOp view, const OffsetProver &prover,
                      bool bounded);

/// Returns the size and the alignment of an element in LLVM, where a scalar or
/// a row of lanes is padded to a power of two.
std::optional<std::pair<uint64_t, uint64_t>>
measureElement(mlir::Type element, const mlir::DataLayout &layout);

/// Returns the alignment that the op or the argument says that `memref` has.
int64_t statedAlignment(mlir::Value memref);

} // namespace berth::verify

#endif // BERTH_VERIFY_ARENAS_H
