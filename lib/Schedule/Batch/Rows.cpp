#include "Schedule/Batch/Rows.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace berth;
using namespace berth::batch;

constexpr unsigned maxDepth = 12;
/// Of rows and of the elements in one, so that their product cannot overflow.
constexpr int64_t maxCount = int64_t(1) << 28;

static double rowElements(MemRefType type) {
  double count = 1;
  for (int64_t size : type.getShape())
    count *= ShapedType::isDynamic(size) ? 1 : double(size);
  return count;
}

std::optional<unsigned> batch::batchDimensionOf(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || memref.getNumDynamicDims() != 1 || memref.getMemorySpace() ||
      !memref.getElementType().isIntOrIndexOrFloat() || !memref.isStrided() ||
      rowElements(memref) < 1 || rowElements(memref) > maxCount)
    return std::nullopt;
  ArrayRef<int64_t> shape = memref.getShape();
  unsigned dimension =
      llvm::find_if(shape, [](int64_t size) { return size != 1; }) -
      shape.begin();
  return memref.isDynamicDim(dimension) ? std::optional(dimension)
                                        : std::nullopt;
}

Value batch::rootOf(Value memref) {
  while (isa_and_nonnull<memref::SubViewOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp, memref::CastOp>(
      memref.getDefiningOp()))
    memref = memref.getDefiningOp()->getOperand(0);
  return memref;
}

/// The memref whose batch dimension `op` measures.
static Value measuredBy(Operation *op) {
  auto dim = dyn_cast_if_present<memref::DimOp>(op);
  std::optional<unsigned> dimension =
      dim ? batchDimensionOf(dim.getSource().getType()) : std::nullopt;
  return dimension && dim.getConstantIndex() == *dimension ? dim.getSource()
                                                           : Value();
}

Rows::Rows(Value size) : size(size) {
  // A reshape may have folded the batch into the rows of a matrix.
  Value memref = measuredBy(size.getDefiningOp());
  if (memref && batchDimensionOf(rootOf(memref).getType())) {
    assume(rootOf(memref), 1);
    if (of(size))
      return;
    known.clear();
  }
  known[size] = 1;
  if (memref)
    assume(memref, 1);
}

Value Rows::write(ImplicitLocOpBuilder &builder, int64_t rows) const {
  auto constant = [&](int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  };
  int64_t own = known.at(size);
  if (rows == own)
    return size;
  Value items =
      own == 1 ? size : arith::DivUIOp::create(builder, size, constant(own));
  return rows == 1 ? items
                   : arith::MulIOp::create(builder, items, constant(rows));
}

std::optional<int64_t> Rows::of(Value value) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!op || depth > maxDepth)
    return std::nullopt;
  std::optional<int64_t> rows = value.getType().isIndex() ? traceIndex(op)
                                : batchDimensionOf(value.getType())
                                    ? traceMemRef(op)
                                    : std::nullopt;
  if (!rows || *rows < 1 || *rows > maxCount)
    return std::nullopt;
  return known[value] = *rows;
}

std::optional<int64_t> Rows::traceIndex(Operation *op) {
  if (Value memref = measuredBy(op))
    return of(memref);
  if (!isa<arith::MaxUIOp, arith::MaxSIOp, arith::AddIOp, arith::SubIOp,
           arith::MulIOp, arith::DivSIOp, arith::DivUIOp>(op))
    return std::nullopt;
  std::optional<int64_t> rows = of(op->getOperand(0));
  if (rows && isa<arith::MaxUIOp, arith::MaxSIOp>(op))
    return rows == of(op->getOperand(1)) ? rows : std::nullopt;
  std::optional<int64_t> constant = getConstantIntValue(op->getOperand(1));
  if (!rows || !constant || *constant < 0 || *constant > maxCount)
    return std::nullopt;
  if (isa<arith::MulIOp>(op))
    return *rows * *constant;
  if (isa<arith::AddIOp, arith::SubIOp>(op))
    return *constant ? std::nullopt : rows;
  return *constant && *rows % *constant == 0 ? std::optional(*rows / *constant)
                                             : std::nullopt;
}

std::optional<int64_t> Rows::traceMemRef(Operation *op) {
  if (auto alloc = dyn_cast<memref::AllocOp>(op))
    return of(alloc.getDynamicSizes().front());
  if (op->getNumResults() != 1 || rootOf(op->getResult(0)) == op->getResult(0))
    return std::nullopt;
  Value source = op->getOperand(0);
  std::optional<int64_t> rows = of(source);
  if (!rows)
    return std::nullopt;
  if (auto slice = dyn_cast<memref::SubViewOp>(op)) {
    unsigned dimension = *batchDimensionOf(source.getType());
    auto size = dyn_cast<Value>(slice.getMixedSizes()[dimension]);
    return size && slice.getOffsets().empty() && slice.getStrides().empty() &&
                   !slice.getStaticOffset(dimension) &&
                   slice.getStaticStride(dimension) == 1 && of(size) == rows
               ? rows
               : std::nullopt;
  }
  auto type = cast<MemRefType>(op->getResult(0).getType());
  if (isa<memref::CastOp>(op))
    return cast<MemRefType>(source.getType()).getShape() == type.getShape()
               ? rows
               : std::nullopt;
  int64_t elements =
      *rows * int64_t(rowElements(cast<MemRefType>(source.getType())));
  auto row = int64_t(rowElements(type));
  return elements % row ? std::nullopt : std::optional(elements / row);
}

SmallVector<int64_t> Rows::itemShapeOf(Value memref) const {
  SmallVector<int64_t> shape(cast<MemRefType>(memref.getType()).getShape());
  llvm::replace(shape, ShapedType::kDynamic, known.lookup(memref));
  return shape;
}
