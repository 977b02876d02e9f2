// Arithmetic on what a function knows on entry: its integer arguments and the
// shapes of the others.

#ifndef BERTH_ANALYSIS_SIZES_FORMULAS_H
#define BERTH_ANALYSIS_SIZES_FORMULAS_H

#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <map>

namespace berth {

/// Writes formulas at the start of a function, folded and each only once. Those
/// that have found no use are erased with it.
class Formulas {
public:
  explicit Formulas(mlir::FunctionOpInterface function);
  Formulas(const Formulas &) = delete;
  ~Formulas() { release(); }
  /// Does that now. No formula may be written afterwards.
  void release();

  mlir::Value constant(int64_t number, mlir::Type type = {});
  mlir::Value dimension(mlir::Value argument, int64_t index);
  /// What `op` would compute from `operands`.
  mlir::Value like(mlir::Operation *op, mlir::ValueRange operands);
  template <typename Op, typename... Operands>
  mlir::Value make(Operands... operands) {
    return intern(Op::create(builder, location, operands...));
  }
  /// `number`, which is not negative, rounded up to a power of two's multiple.
  mlir::Value roundUp(mlir::Value number, int64_t alignment);

  /// What `formula` is when each size on entry is a typical one.
  int64_t typical(mlir::Value formula) const;
  void setTypical(mlir::Value formula, int64_t number) {
    typicals[formula] = number;
  }

  /// The ops of `formula`, in their order.
  static llvm::SmallVector<mlir::Operation *> opsOf(mlir::Value formula);

  /// Places the next op that is written after all formulas so far.
  mlir::OpBuilder afterAll() const { return builder; }
  /// Erases `op` at the end, unless it has found a use.
  void adopt(mlir::Operation *op) { made.push_back(op); }

private:
  mlir::Value intern(mlir::Operation *op);
  void evaluate(mlir::Operation *op);

  mlir::OpBuilder builder;
  mlir::Location location;
  /// The builder writes before it, whatever becomes of the function's own ops.
  mlir::Operation *end;
  std::vector<mlir::Operation *> made;
  std::map<std::vector<const void *>, mlir::Value> interned;
  llvm::DenseMap<mlir::Value, int64_t> typicals;
};

/// A formula apart from its function, for a caller to work out for itself.
class Formula {
public:
  explicit Formula(mlir::Value formula);

  /// `arguments` may go on beyond those that the function had at the time.
  mlir::Value write(mlir::OpBuilder &builder, mlir::ValueRange arguments,
                    Formulas *owner = nullptr) const;

private:
  std::shared_ptr<mlir::Block> block = std::make_shared<mlir::Block>();
  mlir::Value result;
};

} // namespace berth

#endif // BERTH_ANALYSIS_SIZES_FORMULAS_H
