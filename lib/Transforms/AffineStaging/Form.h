// Linear forms over the variables of a nest, and ranges bounded by them.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_FORM_H
#define BERTH_TRANSFORMS_AFFINESTAGING_FORM_H

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace berth::staging {

using Variable = unsigned;

/// A constant plus multiples of variables. Where a number grows too large, the
/// form becomes unknown, and so does all that is made from it.
class Form {
public:
  using Term = std::pair<Variable, int64_t>;

  Form(int64_t constant = 0);
  static Form of(Variable variable);

  bool isKnown() const { return known; }
  int64_t constant() const { return offset; }
  /// By rising variable, and none is 0.
  llvm::ArrayRef<Term> terms() const { return allTerms; }
  std::optional<int64_t> asConstant() const;
  int64_t factorOf(Variable variable) const;
  /// What divides its value, whatever the variables are. 0 for the form 0.
  int64_t divisor() const;

  Form plus(const Form &other, int64_t factor) const;
  Form operator+(const Form &other) const { return plus(other, 1); }
  Form operator-(const Form &other) const { return plus(other, -1); }
  Form operator*(int64_t factor) const { return Form().plus(*this, factor); }
  Form with(Variable variable, const Form &value) const;

  bool operator==(const Form &other) const {
    return known && other.known && offset == other.offset &&
           allTerms == other.allTerms;
  }

private:
  llvm::SmallVector<Term, 3> allTerms;
  int64_t offset;
  bool known;
};

using Forms = llvm::SmallVector<Form, 2>;

/// The integers that are at least each low and at most each high. To drop a
/// bound is to make it larger.
struct Bounds {
  bool isPoint() const { return lows.size() == 1 && lows == highs; }
  /// The number of its integers, if that is the same whatever the variables.
  std::optional<int64_t> exactCount() const;
  void intersect(const Bounds &other);
  bool uses(Variable variable) const;
  bool operator==(const Bounds &) const = default;

  Forms lows, highs;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_FORM_H
