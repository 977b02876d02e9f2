// The normal form in which sizes are compared.

#ifndef BERTH_ANALYSIS_SIZES_SIZEPOLYNOMIAL_H
#define BERTH_ANALYSIS_SIZES_SIZEPOLYNOMIAL_H

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace berth {

/// A sum of products of numbered variables, with integer coefficients. An
/// operation gives none if a coefficient overflows or the result is very long.
struct SizePolynomial {
  /// The variables of a product, in ascending order; none for the constant.
  using Monomial = std::vector<unsigned>;

  static SizePolynomial constant(int64_t number);
  static SizePolynomial variable(unsigned number) { return {{{{number}, 1}}}; }

  /// This polynomial plus `factor` times `other`.
  std::optional<SizePolynomial> plus(const SizePolynomial &other,
                                     int64_t factor = 1) const;
  std::optional<SizePolynomial> times(const SizePolynomial &other) const;
  /// The quotient, if the positive `divisor` divides every coefficient.
  std::optional<SizePolynomial> dividedBy(int64_t divisor) const;

  std::optional<int64_t> asConstant() const;
  auto operator<=>(const SizePolynomial &) const = default;

  /// The coefficients, none of which is 0.
  std::map<Monomial, int64_t> terms;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SIZEPOLYNOMIAL_H
