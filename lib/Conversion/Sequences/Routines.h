// The functions that work on cells. Each is written into the module when it is
// first called, and marked, so that Place and Verify take it on trust.

#ifndef BERTH_CONVERSION_SEQUENCES_ROUTINES_H
#define BERTH_CONVERSION_SEQUENCES_ROUTINES_H

#include "berth/Policy.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

namespace berth::sequence {

/// A routine as MLIR. If its first argument is `%pool`, the variant for the
/// heap goes without that. `!scalar`, `$stride` and `$alignment` are a box's.
struct RoutineText {
  enum class For { All, Heap, Pool, OneThread, Threads };

  llvm::StringLiteral name;
  For variant;
  /// Its signature and its body.
  llvm::StringLiteral text;
};

llvm::ArrayRef<RoutineText> routineTexts();
/// The aliases that the texts use, and the constants that each body has.
extern const llvm::StringLiteral routineAliases, routineConstants;

/// Which variant of a routine is meant.
struct Variant {
  mlir::Type scalar;
  bool isPooled = false;
};

class Routines {
public:
  /// With `areShared`, counts are atomic. Another container gives a `prefix`
  /// for the names, and texts of its `own`, which come before those of
  /// sequences.
  Routines(mlir::ModuleOp module, const Policy &policy, bool areShared,
           llvm::StringRef prefix = "berth.seq.",
           llvm::ArrayRef<RoutineText> own = {})
      : policy(policy), module(module), symbols(module), areShared(areShared),
        prefix(prefix), texts(own) {
    llvm::append_range(texts, routineTexts());
  }

  /// The type of a reference to a cell, and of a pool.
  static mlir::MemRefType cellType(mlir::MLIRContext *context);
  mlir::MemRefType cellType() const { return cellType(module->getContext()); }

  mlir::func::FuncOp get(llvm::StringRef name, Variant variant);

  /// One that has no text, but a body that `write` fills on the first call.
  mlir::func::FuncOp get(llvm::StringRef name, mlir::FunctionType type,
                         llvm::StringRef role,
                         llvm::function_ref<void(mlir::func::FuncOp)> write);

  /// `pool` is left out where the routine takes none.
  mlir::func::CallOp call(mlir::ImplicitLocOpBuilder &builder,
                          mlir::func::FuncOp routine, mlir::Value pool,
                          mlir::ValueRange arguments);

  /// Puts a function in the module, under a name that no other has.
  void insert(mlir::func::FuncOp function) { symbols.insert(function); }

  /// Whether a call of a routine takes over a count of this operand.
  bool consumes(mlir::OpOperand &use) const;
  void setConsumed(mlir::func::FuncOp routine, unsigned argument) {
    consumed.insert({routine.getSymNameAttr(), argument});
  }

  const Policy &policy;

private:
  mlir::func::FuncOp parse(const RoutineText &text, Variant variant);
  void adopt(mlir::func::FuncOp routine, const llvm::Twine &name,
             llvm::StringRef role);
  mlir::StringAttr noneName();

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  bool areShared;
  llvm::StringRef prefix;
  std::vector<RoutineText> texts;
  llvm::StringMap<mlir::func::FuncOp> written;
  llvm::DenseSet<std::pair<mlir::StringAttr, unsigned>> consumed;
  mlir::StringAttr none;
};

/// The last step of lowering a container: each of its types becomes a cell.
/// Fails if one of its ops is left.
mlir::LogicalResult
retypeAsCells(mlir::ModuleOp module,
              llvm::function_ref<bool(mlir::Operation *)> isOwnOp,
              llvm::function_ref<bool(mlir::Type)> isOwnType);

} // namespace berth::sequence

#endif // BERTH_CONVERSION_SEQUENCES_ROUTINES_H
