#include "Transforms/AffineStaging/Form.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace berth::staging;

/// Leaves room to add a few such numbers without a check.
constexpr int64_t maxMagnitude = int64_t(1) << 48;

static bool isModest(int64_t number) {
  return -maxMagnitude <= number && number <= maxMagnitude;
}

Form::Form(int64_t constant)
    : offset(isModest(constant) ? constant : 0), known(isModest(constant)) {}

Form Form::of(Variable variable) {
  Form form;
  form.allTerms.emplace_back(variable, 1);
  return form;
}

std::optional<int64_t> Form::asConstant() const {
  return known && allTerms.empty() ? std::optional(offset) : std::nullopt;
}

int64_t Form::factorOf(Variable variable) const {
  for (auto [own, factor] : allTerms)
    if (own == variable)
      return factor;
  return 0;
}

int64_t Form::divisor() const {
  int64_t all = known ? std::abs(offset) : 1;
  for (auto [variable, factor] : allTerms)
    all = std::gcd(all, factor);
  return all;
}

Form Form::plus(const Form &other, int64_t factor) const {
  Form sum = *this;
  sum.known &= other.known;
  auto add = [&](int64_t &to, int64_t number) {
    int64_t product = 0;
    if (llvm::MulOverflow(number, factor, product) || !isModest(product) ||
        !isModest(to + product))
      sum.known = false;
    else
      to += product;
  };
  add(sum.offset, other.offset);
  for (auto [variable, number] : other.allTerms) {
    auto *term = llvm::lower_bound(sum.allTerms, Term(variable, INT64_MIN));
    if (term == sum.allTerms.end() || term->first != variable)
      term = sum.allTerms.insert(term, {variable, 0});
    add(term->second, number);
    if (!term->second)
      sum.allTerms.erase(term);
  }
  return sum;
}

Form Form::with(Variable variable, const Form &value) const {
  int64_t factor = factorOf(variable);
  return factor ? plus(of(variable), -factor).plus(value, factor) : *this;
}

std::optional<int64_t> Bounds::exactCount() const {
  if (lows.size() != 1 || highs.size() != 1)
    return std::nullopt;
  return (highs[0] - lows[0] + 1).asConstant();
}

void Bounds::intersect(const Bounds &other) {
  lows.append(other.lows);
  highs.append(other.highs);
}

bool Bounds::uses(Variable variable) const {
  return llvm::any_of(
      llvm::concat<const Form>(lows, highs),
      [&](const Form &form) { return form.factorOf(variable); });
}
