// The arenas of a function and the buffers in them, read from its ops and
// types.

#ifndef BERTH_VERIFY_ARENAS_H
#define BERTH_VERIFY_ARENAS_H

#include "Verify/Arithmetic.h"
#include "Verify/Trace.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

namespace berth::verify {

struct PlacedBuffer {
  /// A view of an arena. In a result argument: a cast of it, or for the result
  /// the argument itself.
  mlir::Value value;
  /// The offset of a view. In a result argument, `offset` and `bytes` say all.
  mlir::Value shift;
  /// None if it is not a constant.
  std::optional<int64_t> offset;
  /// The most that it takes; none if that is not a constant.
  std::optional<int64_t> bytes;
  /// None if its elements have no known size.
  std::optional<Size> size;
  int64_t alignment = 1;
  Trace trace;

  /// Whether it has bytes, at a known place.
  bool hasExtent() const { return offset && *offset >= 0 && bytes > 0; }
  int64_t end() const;
  bool isLiveAt(Tick tick) const;
};

struct Arena {
  /// An allocation, a global or an argument. A result argument counts as an
  /// arena if it has guests.
  mlir::Value value;
  /// How large it surely is: a constant, or else a value, or neither.
  std::optional<int64_t> bytes;
  mlir::Value size;
  int64_t alignment = 1;
  std::vector<PlacedBuffer> buffers;
};

std::vector<Arena> findArenas(const Control &control, const Uses &uses);

/// The result arguments that have guests.
std::vector<Arena> findHostArguments(const Control &control, const Uses &uses);

/// All but the trace. Without `bounded`, a dynamic size is not taken for the
/// constant that it is asserted to be below.
PlacedBuffer measure(mlir::memref::ViewOp view, const Arithmetic &arithmetic,
                     bool bounded);

/// The size and the alignment of an element in LLVM, where a scalar or a row of
/// lanes is padded to a power of two.
std::optional<std::pair<uint64_t, uint64_t>>
measureElement(mlir::Type element, const mlir::DataLayout &layout);

/// The alignment that the op or the argument says that `memref` has.
int64_t statedAlignment(mlir::Value memref);

} // namespace berth::verify

#endif // BERTH_VERIFY_ARENAS_H
