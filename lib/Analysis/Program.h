// The analyses of a whole module: each function's flow graph and points-to
// sets, with call summaries carried up the call graph.

#ifndef BERTH_ANALYSIS_PROGRAM_H
#define BERTH_ANALYSIS_PROGRAM_H

#include "Analysis/PointsTo.h"
#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace berth {

/// Whether code outside the module may call `function`.
inline bool isExported(mlir::FunctionOpInterface function) {
  return !function.isPrivate() || function->hasAttr("llvm.emit_c_interface") ||
         function->hasAttr("llvm.linkage");
}

/// The analyses of one function, and its place in the call graph.
struct FunctionModel {
  explicit FunctionModel(mlir::FunctionOpInterface function)
      : function(function) {}

  mlir::FunctionOpInterface function;
  std::optional<FlowGraph> graph;
  std::optional<PointsTo> pointsTo;
  /// What a call of the function does. Unless `isReferenced()`, nobody asks
  /// what it reads and writes, and any access is assumed.
  CallSummary summary;
  /// The functions of the module that this one may call.
  std::vector<FunctionModel *> callees;
  /// The `func.call`s that name this function.
  std::vector<mlir::Operation *> calls;
  /// Whether a call of the function may lead to another before it returns.
  bool recursive = false;
  /// Whether the module refers to the function in any other way than by
  /// `calls`.
  bool referencedOtherwise = false;

  /// Whether some caller may lose sight of a buffer that the function returns.
  bool resultsMayBeLost = false;
  /// Whether some caller may give the address of such a buffer to C's `free`.
  bool resultsMayReachFree = false;

  bool isReferenced() const { return referencedOtherwise || !calls.empty(); }
  /// Whether the function is called, and `calls` are all that there can be.
  bool isOnlyCalledByName() const {
    return !isExported(function) && !referencedOtherwise && !calls.empty();
  }
  /// Whether the program's frees of `origin` can all be left to Berth.
  bool canReplaceFreesOf(const Origin &origin) const {
    return !origin.escapesAt &&
           (origin.isOwned() ||
            (origin.kind == Origin::Kind::Argument && isOnlyCalledByName()));
  }
};

/// A snapshot: the model of a function is out of date once that changes.
class Program {
public:
  explicit Program(mlir::ModuleOp module);

  /// Returns the functions that have a body, in the order of the text. Those of
  /// device modules, such as `gpu.module`, are left out.
  auto functions() const { return llvm::make_pointee_range(models); }
  /// Returns the same functions, each after those that it calls, as far as
  /// recursion allows.
  llvm::ArrayRef<FunctionModel *> calleesFirst() const { return order; }

  /// Returns the model of the function around `op`, or null if that is not one
  /// of `functions()`.
  const FunctionModel *modelAround(mlir::Operation *op) const {
    return modelOf.lookup(op->getParentOfType<mlir::FunctionOpInterface>());
  }
  const FunctionModel *modelAround(mlir::Value value) const {
    return modelOf.lookup(
        value.getParentRegion()->getParentOfType<mlir::FunctionOpInterface>());
  }
  /// Returns the model of the function that `op` calls, or null unless `op` is
  /// a `func.call` of one of `functions()`.
  const FunctionModel *calleeOf(mlir::Operation *op) const {
    return directCallees.lookup(op);
  }

  /// Whether every buffer that a callee may free is one that Berth can follow
  /// from its allocation, so that those frees could all be taken out.
  bool canReplaceCalleeFrees() const;

  mlir::SymbolTableCollection &symbolTables() { return symbols; }

  /// Analyses a function again. It must still call the same functions.
  void refresh(FunctionModel &model);

private:
  void collect(mlir::ModuleOp module);
  void findReferences(mlir::ModuleOp module);
  llvm::SmallVector<mlir::Operation *> calleesOf(mlir::CallOpInterface call);
  CallSummary summarizeCall(mlir::CallOpInterface call);
  bool analyse(FunctionModel &model);
  void solve();
  void findLostResults();

  mlir::SymbolTableCollection symbols;
  SharedMemory sharedMemory;
  std::vector<std::unique_ptr<FunctionModel>> models;
  std::vector<FunctionModel *> order;
  llvm::DenseMap<mlir::Operation *, FunctionModel *> modelOf;
  llvm::DenseMap<mlir::Operation *, FunctionModel *> directCallees;
  /// The functions that an indirect call may reach.
  llvm::SetVector<mlir::Operation *> addressTaken;
};

} // namespace berth

#endif // BERTH_ANALYSIS_PROGRAM_H
