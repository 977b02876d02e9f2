// A range is useless once an unsigned op sees a difference that may be
// negative, as in a convolution's output size. So the search bisects the ranges
// of the symbols until each part gives a useful range, or is a single point.

#include "Analysis/Sizes/StatedMaximum.h"

#include "Analysis/Sizes/SizeBounds.h"

using namespace mlir;
using namespace berth;

namespace {
/// The values that one symbol takes in a part of the search, both included.
struct SymbolRange {
  ValueOrDim symbol;
  int64_t least, greatest;

  int64_t width() const { return greatest - least; }
};
using SymbolRanges = SmallVector<SymbolRange, 2>;
} // namespace

static ConstantIntRanges rangeOver(SizeExpr expr, const SymbolRanges &ranges) {
  auto rangeOfSymbol = [&](ValueOrDim symbol) {
    const SymbolRange *range =
        std::ranges::find(ranges, symbol, &SymbolRange::symbol);
    unsigned bits = ConstantIntRanges::getStorageBitwidth(symbol.type());
    return ConstantIntRanges::fromUnsigned(APInt(bits, range->least),
                                           APInt(bits, range->greatest));
  };
  return expr.evaluate<ConstantIntRanges>(rangeOfSymbol, inferRange);
}

std::optional<int64_t>
berth::searchMaximum(SizeExpr expr,
                     const DenseMap<ValueOrDim, int64_t> &maxima) {
  SymbolRanges whole;
  for (SizeExpr part : expr.subexpressions()) {
    std::optional<ValueOrDim> symbol = part.asSymbol();
    if (symbol && !maxima.contains(*symbol))
      return std::nullopt;
    if (symbol)
      whole.push_back({*symbol, 0, maxima.at(*symbol)});
  }
  if (whole.empty())
    return std::nullopt;

  constexpr unsigned maxParts = 1024;
  SmallVector<SymbolRanges> worklist = {whole};
  int64_t maximum = 0;
  for (unsigned parts = 0; !worklist.empty(); ++parts) {
    if (parts == maxParts)
      return std::nullopt;
    SymbolRanges part = worklist.pop_back_val();
    ConstantIntRanges range = rangeOver(expr, part);
    if (range.smax().slt(impossibleSize)) {
      maximum = std::max(maximum, range.smax().getSExtValue());
      continue;
    }
    if (range.smin().sge(impossibleSize))
      continue;
    SymbolRange &widest =
        *std::ranges::max_element(part, {}, &SymbolRange::width);
    if (!widest.width())
      return std::nullopt;
    int64_t greatest = widest.greatest;
    widest.greatest = widest.least + widest.width() / 2;
    worklist.push_back(part);
    widest = {widest.symbol, widest.greatest + 1, greatest};
    worklist.push_back(part);
  }
  return maximum;
}
