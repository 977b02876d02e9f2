// The arenas of a function and the buffers in them, read from its ops and
// types.

#ifndef BERTH_VERIFY_ARENAS_H
#define BERTH_VERIFY_ARENAS_H

#include "Verify/Trace.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace berth::verify {

struct PlacedBuffer {
  mlir::memref::ViewOp view;
  /// None if it is not a constant.
  std::optional<int64_t> offset;
  std::optional<int64_t> bytes;
  int64_t alignment = 1;
  Trace trace;

  /// Whether it has bytes, at a known place.
  bool hasExtent() const { return offset && *offset >= 0 && bytes > 0; }
  int64_t end() const;
  bool isLiveAt(Tick tick) const;
};

struct Arena {
  mlir::memref::AllocOp allocation;
  std::vector<PlacedBuffer> buffers;
};

std::vector<Arena> findArenas(const Control &control, const Uses &uses);

} // namespace berth::verify

#endif // BERTH_VERIFY_ARENAS_H
