// The model of a whole module: each function's flow graph and aliases, with the
// effects of calls carried up the call graph.

#ifndef BERTH_ANALYSIS_PROGRAM_H
#define BERTH_ANALYSIS_PROGRAM_H

#include "Analysis/Aliases.h"
#include "mlir/IR/BuiltinOps.h"

#include <memory>

namespace berth {

struct FunctionModel {
  explicit FunctionModel(mlir::FunctionOpInterface function)
      : graph(function) {}

  FlowGraph graph;
  std::optional<Aliases> aliases;
  CallEffects effects;
  /// The functions of the module that this one may call.
  std::vector<FunctionModel *> callees;
  /// Whether a call of it may lead to another before it returns.
  bool recursive = false;
  /// Whether the module refers to it, by a call or otherwise.
  bool referenced = false;
};

/// A snapshot: it is out of date once the module changes.
class Program {
public:
  explicit Program(mlir::ModuleOp module);

  /// The functions that have a body, in the order of the text. Those of device
  /// modules, such as `gpu.module`, are not ours to manage and are left out.
  auto functions() const { return llvm::make_pointee_range(models); }

private:
  void collect(mlir::ModuleOp module);
  void findReferences(mlir::ModuleOp module);
  llvm::SmallVector<mlir::Operation *> calleesOf(mlir::CallOpInterface call);
  CallEffects effectsOf(mlir::CallOpInterface call);
  void solve();

  mlir::SymbolTableCollection symbols;
  std::vector<std::unique_ptr<FunctionModel>> models;
  llvm::DenseMap<mlir::Operation *, FunctionModel *> modelOf;
  /// The functions that an indirect call may reach.
  llvm::SetVector<mlir::Operation *> addressTaken;
};

} // namespace berth

#endif // BERTH_ANALYSIS_PROGRAM_H
