// The C interface through which a program compiled with `--dma calls` moves
// data between main memory and the scratchpad.
//
// To drive your own DMA engine, define `berth_dma_start` and `berth_dma_wait`.
// The library `BerthDma` is a reference engine that copies on a worker thread.

#ifndef BERTH_DMA_H
#define BERTH_DMA_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

/// Starts a transfer of `runs` runs of `bytes` bytes each, and may return at
/// once. Run k goes from `from + k * from_step` to `to + k * to_step`. Steps
/// are in bytes and may be negative. `runs` or `bytes` may be 0.
///
/// `tag` identifies the transfer by its address. The memory there is
/// uninitialised, and may be as small as one byte. Any number of transfers may
/// be in flight, with the same tag or with different ones.
///
/// Until it has waited for `tag`, the caller must not touch the bytes that the
/// transfer writes, nor write those that it reads.
void berth_dma_start(void *tag, void *to, const void *from, size_t runs,
                     size_t bytes, ptrdiff_t to_step, ptrdiff_t from_step);

/// Returns when all the transfers started with `tag` are complete: at once, if
/// there is none.
void berth_dma_wait(void *tag);

/// Makes each later transfer take `runs * bytes / bytes_per_second` of the
/// engine's time, to model a slower memory. 0, the default, means no limit.
///
/// Only the reference engine has this. Compiled programs never call it.
void berth_dma_set_bandwidth(double bytes_per_second);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
} // extern "C"
#endif

#endif // BERTH_DMA_H
