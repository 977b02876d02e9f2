// How tables and boxes lie in memory. Either is a *cell*, which starts with
// five words of 64 bits:
//
//   0  its count; in a free cell of a pool, the place of the next free one
//   1  in a pool, the first word of its class
//   2  in a pool, its own place
//   3  a table's length, or the rank of a box
//   4  its kind
//
// A table then has a memref of each box. A box has a flat memref of its data,
// its sizes from word 10 on, and unless it is lent or adopted the data itself.
// The empty sequence and an unset slot are one constant cell of zeros.
//
// A pool starts with four words for each class of cells: the first free cell,
// the next unused one, the end, and the bytes of each. Tables are class 0.

#ifndef BERTH_CONVERSION_SEQUENCES_CELLS_H
#define BERTH_CONVERSION_SEQUENCES_CELLS_H

#include "Analysis/Sizes/ByteSize.h"
#include "berth/Policy.h"

namespace berth::sequence {

enum class CellKind { None, Own, Lent, Adopted };

constexpr int64_t wordBytes = 8, wordsOfClass = 4;
constexpr int64_t lengthWord = 3, kindWord = 4, firstSizeWord = 10;
constexpr int64_t headerBytes = 40, descriptorBytes = 40;

constexpr int64_t tableBytes(int64_t length) {
  return headerBytes + length * descriptorBytes;
}

/// How the boxes of one type of scalar hold their data.
struct BoxLayout {
  BoxLayout(mlir::Type scalar, mlir::Operation *near, const Policy &policy) {
    ElementLayout element =
        elementLayout(scalar, mlir::DataLayout::closest(near))
            .value_or(ElementLayout());
    stride = element.stride;
    alignment =
        std::max({wordBytes, element.alignment, policy.alignmentIn({})});
  }

  int64_t dataOffset(int64_t rank) const {
    return llvm::alignTo((firstSizeWord + rank) * wordBytes, alignment);
  }

  /// 0 if it is not known.
  int64_t stride;
  int64_t alignment;
};

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_CELLS_H
