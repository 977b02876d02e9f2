// Lowers the ops that read their input at computed positions: resizes, and
// tiles and slices of a dynamic size.
//
//   %y = tosa.resize %x
// becomes
//   %y = linalg.generic { linalg.index ...; tensor.extract %x[...] ... }

#include "Conversion/Tosa/Steps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace berth;

namespace {
/// One axis of a resize: output `o` lies at `(o * denominator + offset) /
/// numerator` in the input.
struct Axis {
  OpFoldResult size;
  int64_t numerator, denominator, offset;
};

/// The two inputs around an output, which lies `rest / numerator` of the way
/// from the first to the second.
struct Neighbours {
  Value first, second, rest;
};
} // namespace

// Workaround tosa-resize-before-image: for integers, stock MLIR rounds a
// position before the first row or column towards zero, and so extrapolates.
static Neighbours neighboursOf(TosaWriter &w, Value output, const Axis &axis) {
  Type i32 = w.getI32Type();
  auto number = [&](int64_t value) { return w.number(i32, value); };
  Value numerator = number(axis.numerator);
  Value place = w.multiply(w.convert(output, i32), number(axis.denominator));
  place = w.add(place, number(axis.offset));
  Value whole = arith::FloorDivSIOp::create(w, place, numerator);
  Value last = w.subtract(w.convert(w.valueOf(axis.size), i32), number(1));
  auto inside = [&](Value at) {
    at = arith::MaxSIOp::create(w, at, number(0));
    return w.convert(arith::MinSIOp::create(w, at, last), w.getIndexType());
  };
  return {inside(whole), inside(w.add(whole, number(1))),
          w.subtract(place, w.multiply(whole, numerator))};
}

static Value nearest(TosaWriter &w, const Neighbours &around,
                     const Axis &axis) {
  Value isSecond = arith::CmpIOp::create(
      w, arith::CmpIPredicate::sge, w.add(around.rest, around.rest),
      w.number(w.getI32Type(), axis.numerator));
  return arith::SelectOp::create(w, isSecond, around.second, around.first);
}

/// Integers come out multiplied by the numerator.
static Value interpolate(TosaWriter &w, const Neighbours &around,
                         const Axis &axis, function_ref<Value(Value)> valueAt) {
  Value first = valueAt(around.first);
  Type type = first.getType();
  if (isa<FloatType>(type) && isOneInteger(axis.size))
    return first;
  Value share = w.convert(around.rest, type);
  Value whole = w.number(type, axis.numerator);
  if (isa<FloatType>(type)) {
    share = arith::DivFOp::create(w, share, whole);
    whole = w.number(type, 1);
  }
  first = w.multiply(first, w.subtract(whole, share));
  return w.add(first, w.multiply(valueAt(around.second), share));
}

static SmallVector<int64_t> valuesOf(Value shape) {
  return llvm::to_vector(denseConstant(shape).getValues<int64_t>());
}

static Value lowerResize(TosaWriter &w, tosa::ResizeOp op) {
  SmallVector<int64_t> scale = valuesOf(op.getScale());
  SmallVector<int64_t> offset = valuesOf(op.getOffset());
  SmallVector<int64_t> border = valuesOf(op.getBorder());
  MixedSizes sizes = w.sizesOf(op.getInput());
  SmallVector<Axis> axes;
  for (size_t i : {0, 1}) {
    Axis axis = {sizes[i + 1], scale[2 * i], scale[2 * i + 1], offset[i]};
    AffineExpr span = (w.getAffineSymbolExpr(0) - 1) * axis.numerator;
    sizes[i + 1] =
        w.apply((span - axis.offset + border[i]).floorDiv(axis.denominator) + 1,
                axis.size);
    axes.push_back(axis);
  }

  Type element = getElementTypeOrSelf(op.getType());
  Type exact = isa<FloatType>(element) && element.getIntOrFloatBitWidth() < 32
                   ? w.getF32Type()
                   : signless(element);
  return w.generate(withStaticSizes(sizes, op.getType()), element, [&] {
    Value batch = w.position(0), channel = w.position(3);
    Neighbours rows = neighboursOf(w, w.position(1), axes[0]);
    Neighbours columns = neighboursOf(w, w.position(2), axes[1]);
    auto read = [&](Value row, Value column) -> Value {
      return tensor::ExtractOp::create(w, op.getInput(),
                                       ValueRange{batch, row, column, channel});
    };
    if (op.getMode() == tosa::ResizeMode::NEAREST_NEIGHBOR) {
      Value row = nearest(w, rows, axes[0]);
      return w.convert(read(row, nearest(w, columns, axes[1])), element);
    }
    Value sample = interpolate(w, rows, axes[0], [&](Value row) {
      return interpolate(w, columns, axes[1], [&](Value column) {
        return w.convert(read(row, column), exact);
      });
    });
    return w.convert(sample, element);
  });
}

static Value lowerTile(TosaWriter &w, tosa::TileOp op) {
  Value x = op.getInput1();
  SmallVector<int64_t> multiples = valuesOf(op.getMultiples());
  if (op.getInput1().getType().hasStaticShape() &&
      !llvm::is_contained(multiples, -1))
    return {};
  MixedSizes sizes = w.sizesOf(x), tiled;
  for (auto [size, multiple] : llvm::zip(sizes, multiples))
    tiled.push_back(w.apply(w.getAffineSymbolExpr(0) * multiple, size));
  tiled = withStaticSizes(tiled, op.getType());
  return w.generate(tiled, getElementTypeOrSelf(x), [&]() -> Value {
    SmallVector<Value> place;
    for (auto [i, size] : llvm::enumerate(sizes)) {
      place.push_back(w.position(i));
      if (multiples[i] != 1)
        place[i] = arith::RemUIOp::create(w, place[i], w.valueOf(size));
    }
    return tensor::ExtractOp::create(w, x, place);
  });
}

/// A size of -1 stands for all that is left of an axis.
static Value lowerSlice(TosaWriter &w, tosa::SliceOp op) {
  SmallVector<int64_t> starts = valuesOf(op.getStart()),
                       given = valuesOf(op.getSize());
  if (!llvm::is_contained(given, -1))
    return {};
  MixedSizes sizes = w.sizesOf(op.getInput1());
  for (auto [size, start, wanted] : llvm::zip(sizes, starts, given))
    size = wanted == -1 ? w.apply(w.getAffineSymbolExpr(0) - start, size)
                        : w.getIndexAttr(wanted);
  return tensor::ExtractSliceOp::create(
      w, op.getInput1(), getAsIndexOpFoldResult(w.getContext(), starts),
      withStaticSizes(sizes, op.getType()),
      MixedSizes(sizes.size(), w.getIndexAttr(1)));
}

Value berth::lowerSampling(TosaWriter &w, Operation *op) {
  if (auto resize = dyn_cast<tosa::ResizeOp>(op))
    return lowerResize(w, resize);
  if (auto slice = dyn_cast<tosa::SliceOp>(op))
    return lowerSlice(w, slice);
  auto tile = dyn_cast<tosa::TileOp>(op);
  return tile ? lowerTile(w, tile) : Value();
}
