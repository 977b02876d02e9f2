#include "Schedule/Batch/BatchRows.h"

#include "Analysis/Views.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace berth;
using namespace berth::batch;

constexpr unsigned maxViewDepth = 12;
/// The most rows in an item, and elements in a row. Their product cannot
/// overflow.
constexpr int64_t maxCount = int64_t(1) << 28;

static double elementsInRow(MemRefType type) {
  double count = 1;
  for (int64_t size : type.getShape())
    count *= ShapedType::isDynamic(size) ? 1 : double(size);
  return count;
}

std::optional<unsigned> batch::batchDimensionOf(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getNumDynamicDims() != 1 || memref.getMemorySpace() ||
      !memref.getElementType().isIntOrIndexOrFloat() || !memref.isStrided())
    return std::nullopt;
  if (elementsInRow(memref) < 1 || elementsInRow(memref) > maxCount)
    return std::nullopt;
  ArrayRef<int64_t> shape = memref.getShape();
  unsigned dimension =
      llvm::find_if(shape, [](int64_t size) { return size != 1; }) -
      shape.begin();
  return memref.isDynamicDim(dimension) ? std::optional(dimension)
                                        : std::nullopt;
}

/// Returns whether the view keeps the order of its dimensions and elements, so
/// that it can be written again for one item.
static bool isItemView(const ViewInfo &view) {
  return view.selectsElements &&
         !view.result.getDefiningOp<memref::TransposeOp>();
}

Value batch::batchRootOf(Value memref) {
  return stripViews(memref, isItemView);
}

/// Returns the memref whose batch dimension `op` measures, or null.
static Value measuredBy(Operation *op) {
  auto dim = dyn_cast_if_present<memref::DimOp>(op);
  std::optional<unsigned> dimension =
      dim ? batchDimensionOf(dim.getSource().getType()) : std::nullopt;
  return dimension && dim.getConstantIndex() == *dimension ? dim.getSource()
                                                           : Value();
}

static ValueOrDim batchSizeOf(Value memref) {
  return {memref, *batchDimensionOf(memref.getType())};
}

BatchRows::BatchRows(Value size) : size(size) {
  SymbolicSizeHooks hooks;
  hooks.isNonNegative = [size](Value value) { return value == size; };
  sizes = std::make_unique<SymbolicSizes>(size.getContext(), std::move(hooks));

  // A reshape may have folded the batch into the rows of a matrix.
  Value memref = measuredBy(size.getDefiningOp());
  if (memref && batchDimensionOf(batchRootOf(memref).getType())) {
    batchSize = sizes->exprOf(batchSizeOf(batchRootOf(memref)));
    if (std::optional<int64_t> rows = rowsOf(memref)) {
      rowsOfSize = *rows;
      return;
    }
    knownRows.clear();
  }
  batchSize = sizes->exprOf(size);
  if (memref)
    knownRows[memref] = 1;
}

Value BatchRows::writeSize(ImplicitLocOpBuilder &builder, int64_t rows) const {
  auto constant = [&](int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  };
  if (rows == rowsOfSize)
    return size;
  Value items = rowsOfSize == 1 ? size
                                : arith::DivUIOp::create(builder, size,
                                                         constant(rowsOfSize));
  return rows == 1 ? items
                   : arith::MulIOp::create(builder, items, constant(rows));
}

void BatchRows::assume(Value memref, int64_t rows) {
  knownRows[memref] = rows;
  if (!multipleOf(batchSizeOf(memref)))
    sizes->assumeEqual(batchSizeOf(memref), batchSize * rows);
}

/// Returns how many times the batch size `value` is.
std::optional<int64_t> BatchRows::multipleOf(ValueOrDim value) {
  std::optional<int64_t> rows =
      sizes->multipleOf(sizes->exprOf(value), batchSize);
  return rows && *rows >= 1 && *rows <= maxCount ? rows : std::nullopt;
}

/// Returns whether each item of `view`, of `rows` rows, is a view of the same
/// item of its source.
bool BatchRows::keepsItemsWhole(Operation *view, int64_t rows) {
  Value source = view->getOperand(0);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  std::optional<int64_t> sourceRows =
      depth <= maxViewDepth ? rowsOf(source) : std::nullopt;
  if (!sourceRows)
    return false;
  auto type = cast<MemRefType>(view->getResult(0).getType());
  auto sourceType = cast<MemRefType>(source.getType());
  if (isa<memref::CastOp>(view))
    return sourceType.getShape() == type.getShape() && rows == sourceRows;
  auto slice = dyn_cast<memref::SubViewOp>(view);
  if (!slice)
    return rows * int64_t(elementsInRow(type)) ==
           *sourceRows * int64_t(elementsInRow(sourceType));
  unsigned dimension = *batchDimensionOf(sourceType);
  if (!slice.getOffsets().empty() || !slice.getStrides().empty() ||
      !slice.isDynamicSize(dimension))
    return false;
  return slice.getStaticOffset(dimension) == 0 &&
         slice.getStaticStride(dimension) == 1 && rows == sourceRows;
}

std::optional<int64_t> BatchRows::rowsOf(Value memref) {
  if (auto found = knownRows.find(memref); found != knownRows.end())
    return found->second;
  if (!batchDimensionOf(memref.getType()))
    return std::nullopt;
  std::optional<int64_t> rows = multipleOf(batchSizeOf(memref));
  std::optional<ViewInfo> view = viewDefining(memref);
  if (!rows || (view && isItemView(*view) &&
                !keepsItemsWhole(memref.getDefiningOp(), *rows)))
    return std::nullopt;
  return knownRows[memref] = *rows;
}

std::optional<int64_t> BatchRows::rowsMeasuredBy(Operation *op) {
  Value memref = measuredBy(op);
  return memref ? rowsOf(memref) : std::nullopt;
}

SmallVector<int64_t> BatchRows::itemShapeOf(Value memref) const {
  SmallVector<int64_t> shape(cast<MemRefType>(memref.getType()).getShape());
  llvm::replace(shape, ShapedType::kDynamic, knownRows.lookup(memref));
  return shape;
}
