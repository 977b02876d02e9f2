#include "Analysis/Sizes/ByteSize.h"
#include "mlir/AsmParser/AsmParser.h"
#include "gtest/gtest.h"

using namespace mlir;

static std::optional<int64_t> bytesOf(StringRef type) {
  MLIRContext context;
  return berth::staticBytes(parseType(type, &context), DataLayout());
}

TEST(SizesTest, PadsAnElementAsLLVMDoes) {
  EXPECT_EQ(bytesOf("memref<7xi1>"), 7);
  EXPECT_EQ(bytesOf("memref<7xi4>"), 7);
  EXPECT_EQ(bytesOf("memref<7xi24>"), 28);
  EXPECT_EQ(bytesOf("memref<7xi96>"), 112);
  EXPECT_EQ(bytesOf("memref<7xcomplex<f16>>"), 28);
  EXPECT_EQ(bytesOf("memref<7xvector<5x3xf32>>"), 7 * 5 * 16);
  EXPECT_EQ(bytesOf("memref<7xmemref<?x?xf32>>"), 7 * 56);
}

TEST(SizesTest, TakesRankAndSizeZero) {
  EXPECT_EQ(bytesOf("memref<index>"), 8);
  EXPECT_EQ(bytesOf("memref<3x0xf32>"), 0);
}

TEST(SizesTest, KnowsNothingOfADynamicOrScalableSize) {
  EXPECT_EQ(bytesOf("memref<?xf32>"), std::nullopt);
  EXPECT_EQ(bytesOf("memref<2xvector<[4]xf32>>"), std::nullopt);
}

TEST(SizesTest, SaturatesInsteadOfWrapping) {
  EXPECT_EQ(bytesOf("memref<4294967296x4294967296xi8>"), berth::maxBytes);
}
