#include "Transforms/Policy/DmaOperands.h"

#include "Builders/ArithWriter.h"
#include "Builders/MemRefTypes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace berth;

static bool areIndices(ValueRange values) {
  return llvm::all_of(values.getTypes(), llvm::IsaPred<IndexType>);
}

/// Takes a memref and its indices off the front of `operands`, if they are
/// there.
static std::optional<DmaElement> takeElement(ValueRange &operands) {
  auto type =
      operands.empty() ? nullptr : dyn_cast<MemRefType>(operands[0].getType());
  if (!type || int64_t(operands.size()) <= type.getRank())
    return std::nullopt;
  DmaElement element{operands[0], operands.slice(1, type.getRank())};
  operands = operands.drop_front(1 + type.getRank());
  return areIndices(element.indices) ? std::optional(element) : std::nullopt;
}

std::optional<DmaStartOperands> berth::parseDmaStart(ValueRange operands) {
  std::optional<DmaElement> from = takeElement(operands);
  std::optional<DmaElement> to = takeElement(operands);
  if (!from || !to || operands.empty() || !areIndices(operands[0]))
    return std::nullopt;
  Value numElements = operands[0];
  operands = operands.drop_front();
  std::optional<DmaElement> tag = takeElement(operands);
  if (tag && operands.empty())
    return DmaStartOperands{*from, *to, *tag, numElements, {}, {}};
  if (tag && operands.size() == 2 && areIndices(operands))
    return DmaStartOperands{*from,       *to,         *tag,
                            numElements, operands[0], operands[1]};
  return std::nullopt;
}

std::optional<DmaElement> berth::parseDmaWait(ValueRange operands) {
  std::optional<DmaElement> tag = takeElement(operands);
  return operands.size() == 1 && areIndices(operands) ? tag : std::nullopt;
}

Value DmaElement::writeOffset(ImplicitLocOpBuilder &builder) const {
  ArithWriter out(builder.getLoc(), builder);
  auto metadata = memref::ExtractStridedMetadataOp::create(out, memref);
  Value offset = metadata.getOffset();
  for (auto [index, stride] : llvm::zip(indices, metadata.getStrides()))
    offset = out.add(offset, out.multiply(index, stride));
  return offset;
}

/// The other factor, if `product` is written as a multiple of `factor`; or
/// null.
static Value cofactorOf(Value product, Value factor) {
  auto multiplication = product.getDefiningOp<arith::MulIOp>();
  if (!multiplication)
    return nullptr;
  if (multiplication.getLhs() == factor)
    return multiplication.getRhs();
  return multiplication.getRhs() == factor ? multiplication.getLhs() : Value();
}

/// The number of the memory space of `element`. A higher one is faster.
static uint64_t spaceNumberOf(const DmaElement &element) {
  auto space = dyn_cast_if_present<IntegerAttr>(spaceOf(element.memref));
  return space ? space.getValue().getLimitedValue() : 0;
}

SmallVector<DmaRuns, 2>
DmaStartOperands::writeRuns(ImplicitLocOpBuilder &builder) const {
  ArithWriter out(builder.getLoc(), builder);
  Value one = out.index(1);
  Value length = stride ? runLength : numElements;
  DmaRuns whole{one,
                length,
                {from.writeOffset(out), length},
                {to.writeOffset(out), length}};
  if (!stride)
    return {whole};
  if (spaceNumberOf(to) < spaceNumberOf(from))
    whole.to.step = stride;
  else
    whole.from.step = stride;
  whole.count = cofactorOf(numElements, runLength);
  if (whole.count)
    return {whole};

  // An empty transfer may well have empty runs.
  Value divisor = out.maxUnsigned(runLength, one);
  whole.count = out.createOrFold<arith::DivUIOp>(numElements, divisor);
  Value left = out.createOrFold<arith::RemUIOp>(numElements, divisor);
  if (matchPattern(left, m_Zero()))
    return {whole};
  auto afterWholeRuns = [&](DmaRuns::RunLayout layout) {
    return DmaRuns::RunLayout{
        out.add(layout.offset, out.multiply(whole.count, layout.step)), left};
  };
  return {whole, DmaRuns{one, left, afterWholeRuns(whole.from),
                         afterWholeRuns(whole.to)}};
}
