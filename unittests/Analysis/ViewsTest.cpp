#include "Analysis/Views.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Parser/Parser.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace berth;

namespace {
class ViewsTest : public testing::Test {
protected:
  /// Returns the result of the last op of `body`, which has `%m` (a `!m`),
  /// `%bytes` and `%n` at hand.
  Value parse(const std::string &body) {
    context.loadDialect<func::FuncDialect, memref::MemRefDialect>();
    module = parseSourceString<ModuleOp>(
        "!m = memref<4x4xf32>\n"
        "func.func @f(%m: !m, %bytes: memref<64xi8>, %n: index) {" +
            body + " return }",
        &context);
    auto function = *module->getOps<func::FuncOp>().begin();
    return function.front().back().getPrevNode()->getResult(0);
  }

  /// Returns the properties of that op, in words.
  std::string propertiesOf(const std::string &body) {
    std::optional<ViewInfo> view = viewDefining(parse(body));
    if (!view)
      return "no view";
    return std::string("view") + (view->keepsBasePointer ? " base" : "") +
           (view->isPlain ? " plain" : "") +
           (view->selectsElements ? " selects" : "") +
           (view->isInjective ? " injective" : "") +
           (view->coversSource ? " covers" : "");
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
};
} // namespace

TEST_F(ViewsTest, CastsReshapesAndTransposesCoverTheirSource) {
  for (const char *op :
       {"memref.cast %m : !m to memref<*xf32>",
        "memref.collapse_shape %m [[0, 1]] : !m into memref<16xf32>",
        "memref.transpose %m (i, j) -> (j, i) : !m to memref<4x4xf32, "
        "strided<[1, 4]>>"})
    EXPECT_EQ(propertiesOf(op), "view base plain selects injective covers")
        << op;
}

TEST_F(ViewsTest, ASubviewIsInjectiveIfNoStrideCanBeZero) {
  EXPECT_EQ(propertiesOf("memref.subview %m[0, 0] [2, 2] [1, 2] : !m to "
                         "memref<2x2xf32, strided<[4, 2]>>"),
            "view base plain selects injective");
  EXPECT_EQ(propertiesOf("memref.subview %m[0, 0] [2, 2] [1, %n] : !m to "
                         "memref<2x2xf32, strided<[4, ?]>>"),
            "view base plain selects");
}

TEST_F(ViewsTest, OtherViewsPromiseLess) {
  EXPECT_EQ(
      propertiesOf("memref.reinterpret_cast %m to offset: [0], sizes: [8], "
                   "strides: [0] : !m to memref<8xf32, strided<[0]>>"),
      "view base plain");
  EXPECT_EQ(propertiesOf("memref.assume_alignment %m, 64 : !m"), "view base");
  EXPECT_EQ(
      propertiesOf("memref.view %bytes[%n][] : memref<64xi8> to memref<4xf32>"),
      "view");
  EXPECT_EQ(propertiesOf("memref.alloc() : !m"), "no view");
}

TEST_F(ViewsTest, StripsOnlyTheViewsThatAreAskedFor) {
  Value flat =
      parse("%v = memref.view %bytes[%n][] : memref<64xi8> to !m "
            "memref.collapse_shape %v [[0, 1]] : !m into memref<16xf32>");
  EXPECT_TRUE(isa<BlockArgument>(stripViews(flat)));
  EXPECT_TRUE(stripViews(flat, std::mem_fn(&ViewInfo::keepsBasePointer))
                  .getDefiningOp<memref::ViewOp>());
}
