// Integer expressions over the sizes of a program, which exist outside its IR.
//
// An expression is a constant, a *symbol* (a `ValueOrDim` of the program), or
// an integer op applied to expressions. Expressions are folded and hash-consed,
// so `==` compares their structure in constant time. Building one changes
// nothing in the program; only `materialize` writes ops.
//
// Each expression keeps its op in a block that belongs to no function. That way
// upstream's folders and range inference apply to it, and any op that has those
// can be an operator.

#ifndef BERTH_ANALYSIS_SIZES_SIZEEXPR_H
#define BERTH_ANALYSIS_SIZES_SIZEEXPR_H

#include "Analysis/Sizes/ValueOrDim.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include <deque>
#include <map>

namespace berth {

class SizeContext;
struct SizeExprStorage;

/// A handle, which is valid as long as its `SizeContext`. It may be null.
class SizeExpr {
public:
  SizeExpr(const SizeExprStorage *storage = nullptr) : storage(storage) {}
  explicit operator bool() const { return storage; }
  bool operator==(const SizeExpr &) const = default;

  SizeContext &context() const;
  mlir::Type type() const;
  /// A number that is unique in the context, and above those of the operands.
  unsigned id() const;

  /// The sign-extended value, if this is a constant.
  std::optional<int64_t> asConstant() const;
  std::optional<ValueOrDim> asSymbol() const;
  /// The operator, which must not be changed. It is null for a symbol, and an
  /// `arith.constant` for a constant.
  mlir::Operation *op() const;
  template <typename... Ops>
  bool is() const {
    return llvm::isa_and_nonnull<Ops...>(op());
  }
  llvm::ArrayRef<SizeExpr> operands() const;

  /// This expression and all that it is made of, each once, operands first.
  /// The search does not enter those for which `skip` holds.
  llvm::SmallVector<SizeExpr, 8>
  subexpressions(llvm::function_ref<bool(SizeExpr)> skip = {}) const;

  /// Evaluates the expression from the bottom up in any domain `T`, visiting
  /// each subexpression once.
  template <typename T>
  T evaluate(llvm::function_ref<T(ValueOrDim)> evaluateSymbol,
             llvm::function_ref<T(mlir::Operation *, llvm::ArrayRef<T>)>
                 evaluateOp) const;

  /// Writes the ops at `builder`. `valueOf` gives the integer for each symbol.
  mlir::Value
  materialize(mlir::OpBuilder &builder, mlir::Location location,
              llvm::function_ref<mlir::Value(ValueOrDim)> valueOf) const;
  /// Writes an expression over a function's arguments for one of its calls:
  /// the operands of `call` take their place.
  mlir::Value materializeForCall(mlir::OpBuilder &builder,
                                 mlir::Operation *call) const;

  /// Prints `maxsi(dim(%arg0, 1) - 2, 0) * 4`, cut short if it is very long.
  void print(llvm::raw_ostream &out) const;

private:
  friend SizeContext;
  friend llvm::DenseMapInfo<SizeExpr>;

  const SizeExprStorage *storage;
};

} // namespace berth

template <>
struct llvm::DenseMapInfo<berth::SizeExpr> {
  using Key = berth::SizeExpr;
  using PointerInfo = DenseMapInfo<const berth::SizeExprStorage *>;

  static Key getEmptyKey() { return PointerInfo::getEmptyKey(); }
  static Key getTombstoneKey() { return PointerInfo::getTombstoneKey(); }
  static unsigned getHashValue(Key key) {
    return PointerInfo::getHashValue(key.storage);
  }
  static bool isEqual(Key a, Key b) { return a == b; }
};

namespace berth {

/// What a `SizeExpr` points to.
struct SizeExprStorage {
  SizeContext *context;
  unsigned id;
  /// An op's result or an argument, in the block of `context`.
  mlir::Value node;
  std::optional<ValueOrDim> symbol = {};
  llvm::SmallVector<SizeExpr, 2> operands = {};
};

/// Makes and owns expressions. It needs the `arith` dialect to be loaded.
class SizeContext {
public:
  explicit SizeContext(mlir::MLIRContext *context);
  SizeContext(const SizeContext &) = delete;

  /// `number` as a constant of `type`, which is `index` by default.
  SizeExpr constant(int64_t number, mlir::Type type = {});
  SizeExpr boolean(bool value) { return constant(value, builder.getI1Type()); }
  SizeExpr symbol(ValueOrDim size);

  /// The expression `Op(arguments...)`. The arguments are those of
  /// `Op::create`, with expressions in place of values.
  template <typename Op, typename... Arguments>
  SizeExpr make(Arguments... arguments) {
    return intern(
        Op::create(builder, builder.getUnknownLoc(), unwrap(arguments)...));
  }
  /// What `op` would compute from `operands`. Its promises about overflow and
  /// exactness are dropped, since they hold only where the program runs it.
  SizeExpr apply(mlir::Operation *op, llvm::ArrayRef<SizeExpr> operands);

private:
  template <typename T>
  static T unwrap(T argument) {
    return argument;
  }
  mlir::Value unwrap(SizeExpr expr) const;
  /// The expression for a new op of `block`, which is erased if it folds or if
  /// there is an equal one.
  SizeExpr intern(mlir::Operation *op);
  SizeExpr constant(mlir::IntegerAttr number);
  SizeExprStorage &addStorage(mlir::Value node);

  mlir::Block block;
  mlir::OpBuilder builder;
  std::deque<SizeExprStorage> storages;
  llvm::DenseMap<mlir::Value, SizeExpr> exprOfNode;
  llvm::DenseMap<mlir::Attribute, SizeExpr> constants;
  llvm::DenseMap<ValueOrDim, SizeExpr> symbols;
  /// The other expressions, by name, attributes, type and operands.
  std::map<llvm::SmallVector<const void *, 6>, SizeExpr> applications;
};

/// These wrap around, as `arith` does. A number takes the type of `a`.
SizeExpr operator+(SizeExpr a, SizeExpr b);
SizeExpr operator-(SizeExpr a, SizeExpr b);
SizeExpr operator*(SizeExpr a, SizeExpr b);
SizeExpr operator*(SizeExpr a, int64_t b);
SizeExpr signedMin(SizeExpr a, SizeExpr b);
SizeExpr signedMax(SizeExpr a, SizeExpr b);
/// `size`, which is not negative, rounded up to a multiple of `alignment`,
/// which is a power of two.
SizeExpr roundUp(SizeExpr size, int64_t alignment);

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &out, SizeExpr expr) {
  expr.print(out);
  return out;
}

template <typename T>
T SizeExpr::evaluate(llvm::function_ref<T(ValueOrDim)> evaluateSymbol,
                     llvm::function_ref<T(mlir::Operation *, llvm::ArrayRef<T>)>
                         evaluateOp) const {
  llvm::DenseMap<SizeExpr, T> results;
  for (SizeExpr part : subexpressions()) {
    llvm::SmallVector<T, 3> inputs;
    for (SizeExpr operand : part.operands())
      inputs.push_back(results.at(operand));
    results.try_emplace(part, part.op() ? evaluateOp(part.op(), inputs)
                                        : evaluateSymbol(*part.asSymbol()));
  }
  return results.at(*this);
}

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_SIZEEXPR_H
