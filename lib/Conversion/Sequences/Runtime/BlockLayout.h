// How sequences lie in memory. This is the only statement of that layout: the
// routines in the .mlir files take these numbers by name.
//
// A *block* is a reference-counted `memref<?xi8>` that starts with a header of
// 64-bit words. A sequence is a *table* block, which after its header has a
// memref descriptor for each of its *element* blocks. An element has a flat
// descriptor of its data, then its sizes, and then, if it owns it, the data.
// The empty sequence and an unset slot are the *null block*, a constant of
// zeros.
//
// A *pool* is one buffer with room for a fixed number of blocks in each of a
// few *size classes*. It starts with a record for each class.

#ifndef BERTH_CONVERSION_SEQUENCES_RUNTIME_BLOCKLAYOUT_H
#define BERTH_CONVERSION_SEQUENCES_RUNTIME_BLOCKLAYOUT_H

#include "Analysis/Sizes/ByteSize.h"
#include "berth/Policy.h"

namespace berth::sequence {

constexpr int64_t wordBytes = 8;
/// The size of a descriptor of rank 1: two pointers, offset, size and stride.
constexpr int64_t descriptorBytes = 5 * wordBytes;

/// The reference count. In a free block of a pool, the offset of the next one.
constexpr int64_t countWord = 0;
/// In a pool, the word at which the record of the block's size class starts.
constexpr int64_t classWord = 1;
/// In a pool, the block's own offset.
constexpr int64_t offsetWord = 2;
/// The length of a table, or the rank of an element.
constexpr int64_t lengthWord = 3;
/// The `BlockKind`.
constexpr int64_t kindWord = 4;
constexpr int64_t headerBytes = (kindWord + 1) * wordBytes;
/// The first dimension of an element.
constexpr int64_t firstSizeWord = (headerBytes + descriptorBytes) / wordBytes;
constexpr int64_t nullBlockBytes = firstSizeWord * wordBytes;

enum class BlockKind {
  Null,
  /// A table, or an element whose data lies in the block.
  Owned,
  /// An element that points to data which outlives it.
  Borrowed,
  /// An element that points to an allocation, and frees it.
  Adopted,
};

/// The record of a size class starts with the offset of its first free block.
/// Then come that of its next unused block, its end, and the bytes of a block.
constexpr int64_t nextField = 1, endField = 2, bytesField = 3;
constexpr int64_t wordsPerClass = 4;

/// Where elements with one type of scalar have their data.
struct ElementBlockLayout {
  /// `scope` is any op under the data layout that applies.
  ElementBlockLayout(mlir::Type scalar, mlir::Operation *scope,
                     const Policy &policy) {
    ElementLayout element =
        elementLayout(scalar, mlir::DataLayout::closest(scope))
            .value_or(ElementLayout());
    stride = element.stride;
    alignment =
        std::max({wordBytes, element.alignment, policy.alignmentIn({})});
  }

  int64_t dataOffset(int64_t rank) const {
    return llvm::alignTo((firstSizeWord + rank) * wordBytes, alignment);
  }

  /// The bytes from one scalar to the next; 0 if that is not known.
  int64_t stride;
  int64_t alignment;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_RUNTIME_BLOCKLAYOUT_H
