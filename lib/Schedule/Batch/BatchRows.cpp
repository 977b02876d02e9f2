#include "Schedule/Batch/BatchRows.h"

#include "Analysis/Views.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace berth;
using namespace berth::batch;

constexpr unsigned maxRowsDepth = 12;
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

BatchRows::BatchRows(SymbolicSizes &sizes, Value size)
    : sizes(&sizes), size(size) {
  // A reshape may have folded the batch into the rows of a matrix.
  Value memref = measuredBy(size.getDefiningOp());
  if (memref && batchDimensionOf(batchRootOf(memref).getType())) {
    batchSize = sizes.exprOf(batchSizeOf(batchRootOf(memref)));
    assume(batchRootOf(memref), 1);
    if (std::optional<int64_t> rows = rowsOf(memref)) {
      firstRows = *rows;
      return;
    }
    knownRows.clear();
    assumedRows.clear();
  }
  batchSize = sizes.exprOf(size);
  if (memref)
    assume(memref, 1);
}

Value BatchRows::writeSize(ImplicitLocOpBuilder &builder, int64_t rows) const {
  auto constant = [&](int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  };
  if (rows == firstRows)
    return size;
  Value items = firstRows == 1 ? size
                               : arith::DivUIOp::create(builder, size,
                                                        constant(firstRows));
  return rows == 1 ? items
                   : arith::MulIOp::create(builder, items, constant(rows));
}

void BatchRows::assume(Value memref, int64_t rows) {
  knownRows[memref] = rows;
  assumedRows.try_emplace(sizes->exprOf(batchSizeOf(memref)), rows);
}

/// Returns how many times the batch size `expr` is.
std::optional<int64_t> BatchRows::rowsOfExpr(SizeExpr expr) {
  if (auto found = assumedRows.find(expr); found != assumedRows.end())
    return found->second;
  if (std::optional<int64_t> rows = sizes->multipleOf(expr, batchSize))
    return rows;
  // A broadcast takes the larger of two sizes, which may be only assumed equal.
  llvm::SaveAndRestore deeper(depth, depth + 1);
  bool isMax = expr.is<arith::MaxUIOp>() || expr.is<arith::MaxSIOp>();
  if (!isMax || depth > maxRowsDepth)
    return std::nullopt;
  std::optional<int64_t> rows = rowsOfExpr(expr.operands()[0]);
  if (!rows || rows != rowsOfExpr(expr.operands()[1]))
    return std::nullopt;
  return assumedRows[expr] = *rows;
}

/// As `rowsOfExpr`, for an index value.
std::optional<int64_t> BatchRows::rowsOfSize(Value value) {
  std::optional<int64_t> rows = rowsMeasuredBy(value.getDefiningOp());
  return rows ? rows : rowsOfExpr(sizes->exprOf(value));
}

/// Returns the rows of `view`, if each of its items is a view of the same item
/// of its source.
std::optional<int64_t> BatchRows::rowsOfView(Operation *view) {
  Value source = view->getOperand(0);
  std::optional<int64_t> rows = rowsOf(source);
  if (!rows)
    return std::nullopt;
  auto type = cast<MemRefType>(view->getResult(0).getType());
  auto sourceType = cast<MemRefType>(source.getType());
  if (isa<memref::CastOp>(view))
    return sourceType.getShape() == type.getShape() ? rows : std::nullopt;

  if (auto slice = dyn_cast<memref::SubViewOp>(view)) {
    unsigned dimension = *batchDimensionOf(sourceType);
    if (!slice.getOffsets().empty() || !slice.getStrides().empty() ||
        !slice.isDynamicSize(dimension))
      return std::nullopt;
    bool takesAllRows = slice.getStaticOffset(dimension) == 0 &&
                        slice.getStaticStride(dimension) == 1 &&
                        rowsOfSize(slice.getDynamicSize(dimension)) == rows;
    return takesAllRows ? rows : std::nullopt;
  }
  int64_t elements = *rows * int64_t(elementsInRow(sourceType));
  auto row = int64_t(elementsInRow(type));
  return elements % row ? std::nullopt : std::optional(elements / row);
}

std::optional<int64_t> BatchRows::rowsOf(Value memref) {
  if (auto found = knownRows.find(memref); found != knownRows.end())
    return found->second;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!batchDimensionOf(memref.getType()) || depth > maxRowsDepth)
    return std::nullopt;
  std::optional<int64_t> rows;
  std::optional<ViewInfo> view = viewDefining(memref);
  if (view && isItemView(*view))
    rows = rowsOfView(memref.getDefiningOp());
  else if (auto alloc = memref.getDefiningOp<memref::AllocOp>())
    rows = rowsOfSize(alloc.getDynamicSizes().front());
  else
    rows = rowsOfExpr(sizes->exprOf(batchSizeOf(memref)));
  if (!rows || *rows < 1 || *rows > maxCount)
    return std::nullopt;
  assume(memref, *rows);
  return rows;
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
