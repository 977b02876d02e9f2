#include "Analysis/Sizes/SizePolynomial.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace berth;

/// These keep the work for each op of a program constant.
constexpr size_t maxPolynomialTerms = 64, maxPolynomialDegree = 16;

/// Adds `a * b * monomial` to `sum`. Returns false if that passes a limit.
static bool addTerm(SizePolynomial &sum,
                    const SizePolynomial::Monomial &monomial, int64_t a,
                    int64_t b) {
  int64_t &coefficient = sum.terms[monomial];
  int64_t product = 0;
  if (llvm::MulOverflow(a, b, product) ||
      llvm::AddOverflow(coefficient, product, coefficient))
    return false;
  if (!coefficient)
    sum.terms.erase(monomial);
  return sum.terms.size() <= maxPolynomialTerms &&
         monomial.size() <= maxPolynomialDegree;
}

SizePolynomial SizePolynomial::constant(int64_t number) {
  SizePolynomial result;
  if (number)
    result.terms[{}] = number;
  return result;
}

std::optional<SizePolynomial> SizePolynomial::plus(const SizePolynomial &other,
                                                   int64_t factor) const {
  SizePolynomial sum = *this;
  for (const auto &[monomial, coefficient] : other.terms)
    if (!addTerm(sum, monomial, coefficient, factor))
      return std::nullopt;
  return sum;
}

std::optional<SizePolynomial>
SizePolynomial::times(const SizePolynomial &other) const {
  SizePolynomial product;
  for (const auto &[left, a] : terms) {
    for (const auto &[right, b] : other.terms) {
      Monomial monomial;
      std::ranges::merge(left, right, std::back_inserter(monomial));
      if (!addTerm(product, monomial, a, b))
        return std::nullopt;
    }
  }
  return product;
}

std::optional<SizePolynomial> SizePolynomial::dividedBy(int64_t divisor) const {
  SizePolynomial quotient = *this;
  for (auto &[monomial, coefficient] : quotient.terms) {
    if (coefficient % divisor)
      return std::nullopt;
    coefficient /= divisor;
  }
  return quotient;
}

std::optional<int64_t> SizePolynomial::asConstant() const {
  if (terms.empty())
    return 0;
  if (terms.size() == 1 && terms.begin()->first.empty())
    return terms.begin()->second;
  return std::nullopt;
}
