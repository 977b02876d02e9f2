#include "Schedule/Lower/Index.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace berth::schedule;

Index Index::operator+(const Index &other) const {
  Index sum = *this;
  sum.constant += other.constant;
  for (auto [value, factor] : other.terms) {
    auto *found = llvm::find_if(
        sum.terms, [&](const auto &term) { return term.first == value; });
    if (found == sum.terms.end())
      sum.terms.emplace_back(value, factor);
    else if (found->second == -factor)
      sum.terms.erase(found);
    else
      found->second += factor;
  }
  return sum;
}

Index Index::operator*(int64_t factor) const {
  if (!factor)
    return {};
  Index product = *this;
  product.constant *= factor;
  for (auto &term : product.terms)
    term.second *= factor;
  return product;
}

Value Index::write(ImplicitLocOpBuilder &builder) const {
  Value sum;
  auto add = [&](Value part) {
    sum = sum ? arith::AddIOp::create(builder, sum, part) : part;
  };
  for (auto [value, factor] : terms)
    add(factor == 1 ? value
                    : arith::MulIOp::create(
                          builder, value,
                          arith::ConstantIndexOp::create(builder, factor)));
  if (constant || !sum)
    add(arith::ConstantIndexOp::create(builder, constant));
  return sum;
}

OpFoldResult Index::fold(ImplicitLocOpBuilder &builder) const {
  if (terms.empty())
    return builder.getIndexAttr(constant);
  return write(builder);
}
