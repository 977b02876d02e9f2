#include "Conversion/Bufferize/Workarounds/Gathers.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

namespace {
/// Slices of a whole tensor, side by side. Their leading dimensions are those
/// of the coordinates. The others are those of the whole, in which a dimension
/// that is `picked` has size 1 or is left out.
struct Slices {
  TypedValue<RankedTensorType> whole, coordinates;
  ArrayRef<int64_t> picked;
  int64_t rank;

  int64_t leading() const { return coordinates.getType().getRank() - 1; }
  bool keepsPicked() const {
    return rank == leading() + whole.getType().getRank();
  }

  SmallVector<OpFoldResult> sizes(ImplicitLocOpBuilder &builder) const {
    auto sizes = tensor::getMixedSizes(builder, builder.getLoc(), coordinates);
    sizes.pop_back();
    for (int64_t i : llvm::seq(whole.getType().getRank())) {
      if (!llvm::is_contained(picked, i))
        sizes.push_back(
            tensor::getMixedSize(builder, builder.getLoc(), whole, i));
      else if (keepsPicked())
        sizes.push_back(builder.getIndexAttr(1));
    }
    return sizes;
  }

  /// Returns where the element at `position` lies in the whole.
  SmallVector<Value> locate(OpBuilder &builder, Location location,
                            ValueRange position) const {
    SmallVector<Value> inWhole, entry = position.take_front(leading());
    entry.emplace_back();
    int64_t next = leading(), number = 0;
    for (int64_t i : llvm::seq(whole.getType().getRank())) {
      if (!llvm::is_contained(picked, i)) {
        inWhole.push_back(position[next++]);
        continue;
      }
      next += keepsPicked();
      entry.back() =
          arith::ConstantIndexOp::create(builder, location, number++);
      inWhole.push_back(getValueOrCreateCastToIndexLike(
          builder, location, builder.getIndexType(),
          tensor::ExtractOp::create(builder, location, coordinates, entry)));
    }
    return inWhole;
  }
};
} // namespace

static void expandGather(tensor::GatherOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  RankedTensorType type = op.getResultType();
  Slices slices{op.getSource(), op.getIndices(), op.getGatherDims(),
                type.getRank()};
  SmallVector<Value> dynamicSizes;
  for (auto [i, size] : llvm::enumerate(slices.sizes(builder)))
    if (type.isDynamicDim(i))
      dynamicSizes.push_back(
          getValueOrCreateConstantIndexOp(builder, op.getLoc(), size));
  op->replaceAllUsesWith(tensor::GenerateOp::create(
      builder, type, dynamicSizes,
      [&](OpBuilder &inner, Location location, ValueRange position) {
        tensor::YieldOp::create(inner, location,
                                tensor::ExtractOp::create(
                                    inner, location, op.getSource(),
                                    slices.locate(inner, location, position)));
      }));
  op.erase();
}

static void expandScatter(tensor::ScatterOp op) {
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  Slices slices{op.getDest(), op.getIndices(), op.getScatterDims(),
                op.getSourceType().getRank()};
  SmallVector<Value> zeros(slices.rank,
                           arith::ConstantIndexOp::create(builder, 0));
  SmallVector<Value> ones(slices.rank,
                          arith::ConstantIndexOp::create(builder, 1));
  scf::LoopNest nest = scf::buildLoopNest(
      builder, op.getLoc(), zeros,
      getValueOrCreateConstantIndexOp(builder, op.getLoc(),
                                      slices.sizes(builder)),
      ones, op.getDest(),
      [&](OpBuilder &inner, Location location, ValueRange position,
          ValueRange whole) -> scf::ValueVector {
        Value element = tensor::ExtractOp::create(inner, location,
                                                  op.getSource(), position);
        return {
            tensor::InsertOp::create(inner, location, element, whole[0],
                                     slices.locate(inner, location, position))};
      });
  op->replaceAllUsesWith(nest.results);
  op.erase();
}

void berth::expandGathers(ModuleOp module) {
  module.walk(expandGather);
  module.walk(expandScatter);
}
