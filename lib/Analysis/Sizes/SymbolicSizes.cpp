#include "Analysis/Sizes/SymbolicSizes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace berth;

/// A longer chain of arithmetic is not followed, so that the stack stays small.
constexpr unsigned maxTracingDepth = 400;
/// The most sizes that the search from one join looks through.
constexpr size_t maxJoinedSizes = 1024;

SymbolicSizes::SymbolicSizes(MLIRContext *context, SymbolicSizeHooks hooks)
    : sizeContext(context), definitions(sizeContext), hooks(std::move(hooks)) {}

/// Whether arithmetic on `type` is taken not to overflow.
static bool isSizeType(Type type) {
  return type.isIndex() || type.isInteger(64);
}

bool SymbolicSizes::isNonNegative(const SizePolynomial &polynomial) const {
  return llvm::all_of(polynomial.terms, [&](const auto &term) {
    return term.second > 0 && llvm::all_of(term.first, [&](unsigned variable) {
             return nonNegativeVariables.contains(variable);
           });
  });
}

/// The polynomial of `expr`, from those of its operands. There is none unless
/// it is a constant, a sum, a product or an exact quotient.
std::optional<SizePolynomial> SymbolicSizes::expand(SizeExpr expr) {
  if (std::optional<int64_t> number = expr.asConstant())
    return SizePolynomial::constant(*number);
  if (!expr.op() || !isSizeType(expr.type()) ||
      !llvm::all_of(expr.op()->getOperandTypes(), isSizeType))
    return std::nullopt;
  auto operand = [&](unsigned number) -> const SizePolynomial & {
    return normalForms.at(expr.operands()[number].id()).polynomial;
  };
  if (expr.is<arith::IndexCastOp>())
    return operand(0);
  if (expr.is<arith::AddIOp, arith::SubIOp>())
    return operand(0).plus(operand(1), expr.is<arith::AddIOp>() ? 1 : -1);
  if (expr.is<arith::MulIOp>())
    return operand(0).times(operand(1));
  if (expr.is<arith::DivSIOp, arith::DivUIOp, arith::FloorDivSIOp,
              arith::CeilDivSIOp, arith::CeilDivUIOp>()) {
    int64_t divisor = operand(1).asConstant().value_or(0);
    if (divisor > 0 && isNonNegative(operand(0)))
      return operand(0).dividedBy(divisor);
  }
  return std::nullopt;
}

const SymbolicSizes::NormalForm &SymbolicSizes::normalFormOf(SizeExpr expr) {
  auto isNormalized = [&](SizeExpr part) {
    return normalForms.contains(part.id());
  };
  for (SizeExpr part : expr.subexpressions(isNormalized)) {
    NormalForm form{expand(part).value_or(SizePolynomial::variable(part.id())),
                    part.asSymbol()};
    if (form.symbol) {
      form.isKnownOnEntry = form.symbol->isFunctionArgument();
      if (form.symbol->isDim())
        nonNegativeVariables.insert(part.id());
    } else {
      form.isKnownOnEntry =
          llvm::all_of(part.operands(), [&](SizeExpr operand) {
            return normalForms.at(operand.id()).isKnownOnEntry;
          });
    }
    // The broadcast of two dimensions is their maximum.
    if (part.is<arith::MaxSIOp, arith::MaxUIOp>() &&
        llvm::all_of(part.operands(), [&](SizeExpr operand) {
          return isNonNegative(normalForms.at(operand.id()).polynomial);
        }))
      nonNegativeVariables.insert(part.id());
    normalForms.emplace(part.id(), std::move(form));
  }
  return normalForms.at(expr.id());
}

SizeExpr SymbolicSizes::canonicalize(SizeExpr expr) {
  const SizePolynomial &polynomial = normalFormOf(expr).polynomial;
  if (std::optional<int64_t> number = polynomial.asConstant())
    return sizeContext.constant(*number, expr.type());
  return representatives
      .try_emplace({expr.type().getAsOpaquePointer(), polynomial}, expr)
      .first->second;
}

SizeExpr SymbolicSizes::applyCanonically(Operation *op,
                                         ArrayRef<SizeExpr> operands) {
  SmallVector<SizeExpr, 3> ordered(operands);
  if (op->hasTrait<OpTrait::IsCommutative>())
    std::ranges::sort(ordered, {}, &SizeExpr::id);
  return canonicalize(sizeContext.apply(op, ordered));
}

SizeExpr SymbolicSizes::opaque(ValueOrDim size) {
  return canonicalize(sizeContext.symbol(size));
}

SizeExpr
SymbolicSizes::substitute(SizeExpr expr,
                          function_ref<SizeExpr(ValueOrDim)> replacementOf) {
  return expr.evaluate<SizeExpr>(
      replacementOf, [&](Operation *op, ArrayRef<SizeExpr> operands) {
        return applyCanonically(op, operands);
      });
}

/// The one expression of all sizes that flow into `size` from outside the joins
/// that it is part of; null if they differ. The symbols of that expression
/// dominate every source, and so the join too.
SizeExpr SymbolicSizes::traceJoin(ValueOrDim size) {
  SetVector<ValueOrDim> reached;
  reached.insert(size);
  SizeExpr common;
  for (size_t i = 0; i < reached.size(); ++i) {
    if (i == maxJoinedSizes)
      return {};
    ValueOrDim next = reached[i];
    SmallVector<ValueOrDim, 2> sources;
    if (!known.lookup(next))
      sources = definitions.definitionOf(next).possibleValues();
    reached.insert_range(sources);
    if (!sources.empty())
      continue;
    SizeExpr source = exprOf(next);
    if (source.asSymbol() == size)
      continue;
    if (common && source != common)
      return {};
    common = source;
  }
  return common;
}

SizeExpr SymbolicSizes::traceCallResult(ValueOrDim size) {
  auto result = dyn_cast<OpResult>(size.value);
  Value returned =
      result && hooks.returnedValueOf ? hooks.returnedValueOf(result) : Value();
  if (!returned || !isKnownOnEntry({returned, size.dim}))
    return {};
  return substitute(exprOf({returned, size.dim}), [&](ValueOrDim argument) {
    unsigned number = cast<BlockArgument>(argument.value).getArgNumber();
    return exprOf({result.getOwner()->getOperand(number), argument.dim});
  });
}

/// The expression for `size`; null if it is only equal to itself.
SizeExpr SymbolicSizes::trace(ValueOrDim size,
                              const SizeDefinition &definition) {
  if (depth == maxTracingDepth)
    return {};
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (definition.isJoin)
    return traceJoin(size);
  if (definition.exact)
    return substitute(definition.exact,
                      [&](ValueOrDim operand) { return exprOf(operand); });
  Operation *op = definition.arithmetic;
  if (!op)
    return traceCallResult(size);
  // Without operands, an op that is no constant asks the machine something.
  if (!op->getNumOperands())
    return {};
  SmallVector<SizeExpr, 3> operands;
  for (Value operand : op->getOperands())
    operands.push_back(exprOf(operand));
  return applyCanonically(op, operands);
}

SizeExpr SymbolicSizes::exprOf(ValueOrDim size) {
  // Most of a chain only passes a size on. A loop follows that part, so that
  // its length is not limited.
  SmallVector<ValueOrDim> chain;
  SizeExpr expr;
  while (!expr) {
    auto [entry, isNew] = known.try_emplace(size);
    if (!isNew) {
      expr = entry->second ? entry->second : opaque(size);
      break;
    }
    chain.push_back(size);
    SizeDefinition definition = definitions.definitionOf(size);
    if (!definition.isJoin && !definition.choices.empty()) {
      size = definition.choices.front();
      continue;
    }
    expr = trace(size, definition);
    if (!size.isDim() && hooks.isNonNegative &&
        hooks.isNonNegative(size.value) &&
        (!expr || !isNonNegative(normalFormOf(expr).polynomial))) {
      expr = opaque(size);
      nonNegativeVariables.insert(expr.id());
    }
    if (!expr)
      expr = opaque(size);
  }
  for (ValueOrDim link : chain)
    known[link] = expr;
  return expr;
}

SizeExpr SymbolicSizes::exprOfMixed(OpFoldResult size) {
  if (auto value = dyn_cast<Value>(size))
    return exprOf(value);
  return sizeContext.constant(*getConstantIntValue(size));
}

bool SymbolicSizes::haveEqualShapes(Value a, Value b) {
  auto first = cast<ShapedType>(a.getType());
  auto second = cast<ShapedType>(b.getType());
  if (!first.hasRank() || !second.hasRank() ||
      first.getRank() != second.getRank())
    return false;
  if (first.hasStaticShape() && second.hasStaticShape())
    return first.getShape() == second.getShape();
  return llvm::all_of(llvm::seq(first.getRank()), [&](int64_t dim) {
    return areEqual({a, dim}, {b, dim});
  });
}

bool SymbolicSizes::isKnownOnEntry(ValueOrDim size) {
  return normalFormOf(exprOf(size)).isKnownOnEntry;
}

std::optional<std::pair<ValueOrDim, int64_t>>
SymbolicSizes::asSymbolPlusConstant(ValueOrDim size) {
  std::optional<ValueOrDim> symbol;
  int64_t constant = 0;
  for (auto &[monomial, coefficient] :
       normalFormOf(exprOf(size)).polynomial.terms) {
    if (monomial.empty()) {
      constant = coefficient;
      continue;
    }
    if (symbol || monomial.size() != 1 || coefficient != 1)
      return std::nullopt;
    symbol = normalForms.at(monomial.front()).symbol;
    if (!symbol)
      return std::nullopt;
  }
  if (!symbol)
    return std::nullopt;
  return std::pair(*symbol, constant);
}

std::optional<int64_t> SymbolicSizes::constantValueOf(SizeExpr expr) {
  return normalFormOf(expr).polynomial.asConstant();
}

std::optional<int64_t> SymbolicSizes::multipleOf(SizeExpr expr, SizeExpr unit) {
  const SizePolynomial &whole = normalFormOf(expr).polynomial;
  const SizePolynomial &part = normalFormOf(unit).polynomial;
  if (whole.terms.empty())
    return 0;
  if (part.terms.empty() || part.terms.begin()->second < 0)
    return std::nullopt;
  int64_t factor = whole.terms.begin()->second / part.terms.begin()->second;
  if (part.times(SizePolynomial::constant(factor)) != whole)
    return std::nullopt;
  return factor;
}

bool SymbolicSizes::isAtMost(SizeExpr a, SizeExpr b) {
  std::optional<SizePolynomial> difference =
      normalFormOf(b).polynomial.plus(normalFormOf(a).polynomial, -1);
  return difference && isNonNegative(*difference);
}

void SymbolicSizes::assumeEqual(ValueOrDim size, SizeExpr expr) {
  expr = assumed[size] = canonicalize(expr);
  auto [entry, isNew] = known.try_emplace(size, expr);
  // What was traced through `size` before has to be traced again.
  if (!isNew && entry->second != expr)
    known = assumed;
}
