// Sparse linear expressions over integers, such as `4*i - j + 3`.
//
// Subscripts, offsets and bounds stay symbolic while they are added and
// compared, so that terms cancel: `(i + 2) - i` is the constant 2.
// ArithWriter.h writes an expression as `arith` ops.

#ifndef BERTH_BUILDERS_LINEAREXPR_H
#define BERTH_BUILDERS_LINEAREXPR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <numeric>
#include <optional>

namespace berth {

/// A constant plus a multiple of each of a few variables. A `Variable` is a
/// number or any other small value with `==`, such as an `mlir::Value`.
///
/// An expression *overflows* when one of its numbers passes `maxMagnitude`, and
/// so does each expression that is computed from it. Its numbers are then right
/// only modulo 2^64, as the results of `arith` ops are. It can still be written
/// as IR, but it proves nothing: it is no constant, and equals no expression.
template <typename Variable>
class LinearExpr {
public:
  /// A variable and its coefficient.
  using Term = std::pair<Variable, int64_t>;

  /// Above the size of any buffer, and low enough that three such numbers can
  /// be added without a check.
  static constexpr int64_t maxMagnitude = int64_t(1) << 61;

  LinearExpr(int64_t constant = 0)
      : constantTerm(constant), overflowed(!isInRange(constant)) {}

  static LinearExpr variable(Variable variable) {
    LinearExpr expr;
    expr.variableTerms.emplace_back(variable, 1);
    return expr;
  }

  bool hasOverflowed() const { return overflowed; }
  int64_t constant() const { return constantTerm; }
  /// The terms whose coefficient is not 0. Variables that are numbers come in
  /// ascending order, and others in the order in which they were added.
  llvm::ArrayRef<Term> terms() const { return variableTerms; }

  /// The value of an expression that has no variables.
  std::optional<int64_t> asConstant() const {
    if (overflowed || !variableTerms.empty())
      return std::nullopt;
    return constantTerm;
  }

  int64_t coefficientOf(Variable variable) const {
    for (const Term &term : variableTerms)
      if (term.first == variable)
        return term.second;
    return 0;
  }

  /// The greatest number known to divide the value, whatever the variables are.
  /// That is 0 for the expression 0.
  int64_t knownDivisor() const {
    if (overflowed)
      return 1;
    int64_t divisor = std::abs(constantTerm);
    for (const Term &term : variableTerms)
      divisor = std::gcd(divisor, term.second);
    return divisor;
  }

  /// Returns `*this + other * factor`.
  LinearExpr plusMultiple(const LinearExpr &other, int64_t factor) const {
    LinearExpr sum = *this;
    sum.overflowed |= other.overflowed;
    sum.accumulate(sum.constantTerm, other.constantTerm, factor);
    for (auto [variable, coefficient] : other.variableTerms) {
      Term *term = sum.findOrInsert(variable);
      sum.accumulate(term->second, coefficient, factor);
      if (!term->second)
        sum.variableTerms.erase(term);
    }
    return sum;
  }

  LinearExpr operator+(const LinearExpr &other) const {
    return plusMultiple(other, 1);
  }
  LinearExpr operator-(const LinearExpr &other) const {
    return plusMultiple(other, -1);
  }
  LinearExpr operator*(int64_t factor) const {
    return LinearExpr().plusMultiple(*this, factor);
  }

  /// Returns this expression with `replacement` in the place of `replaced`.
  LinearExpr substitute(Variable replaced,
                        const LinearExpr &replacement) const {
    int64_t coefficient = coefficientOf(replaced);
    if (!coefficient)
      return *this;
    LinearExpr rest = *this;
    rest.variableTerms.erase(rest.findOrInsert(replaced));
    return rest.plusMultiple(replacement, coefficient);
  }

  /// Whether the two are equal for all values of the variables.
  bool operator==(const LinearExpr &other) const {
    return !overflowed && !other.overflowed &&
           constantTerm == other.constantTerm &&
           variableTerms.size() == other.variableTerms.size() &&
           llvm::all_of(variableTerms, [&](const Term &term) {
             return other.coefficientOf(term.first) == term.second;
           });
  }

  /// Prints text such as `4*i - j + 3`.
  void print(llvm::raw_ostream &out,
             llvm::function_ref<void(Variable)> printVariable) const {
    if (overflowed) {
      out << "<overflow>";
      return;
    }
    bool isFirst = true;
    auto printSign = [&](int64_t number) {
      if (std::exchange(isFirst, false))
        out << (number < 0 ? "-" : "");
      else
        out << (number < 0 ? " - " : " + ");
    };
    for (auto [variable, coefficient] : variableTerms) {
      printSign(coefficient);
      if (std::abs(coefficient) != 1)
        out << std::abs(coefficient) << '*';
      printVariable(variable);
    }
    if (constantTerm || isFirst) {
      printSign(constantTerm);
      out << std::abs(constantTerm);
    }
  }

private:
  static bool isInRange(int64_t number) {
    return -maxMagnitude <= number && number <= maxMagnitude;
  }

  /// Adds `number * factor` to `total`, modulo 2^64.
  void accumulate(int64_t &total, int64_t number, int64_t factor) {
    int64_t product = 0;
    if (llvm::MulOverflow(number, factor, product))
      overflowed = true;
    if (llvm::AddOverflow(total, product, total) || !isInRange(total))
      overflowed = true;
  }

  Term *findOrInsert(Variable variable) {
    Term *term = variableTerms.begin(), *end = variableTerms.end();
    for (; term != end; ++term) {
      if (term->first == variable)
        return term;
      if constexpr (std::is_integral_v<Variable>)
        if (term->first > variable)
          break;
    }
    return variableTerms.insert(term, {variable, 0});
  }

  llvm::SmallVector<Term, 3> variableTerms;
  int64_t constantTerm;
  bool overflowed;
};

} // namespace berth

#endif // BERTH_BUILDERS_LINEAREXPR_H
