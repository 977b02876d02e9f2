// What a caller from outside must guarantee of each memref that it passes: its
// alignment, and what it may overlap.

#ifndef BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCONTRACTS_H
#define BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCONTRACTS_H

#include "Transforms/Boundary/Alignments.h"
#include "berth/Options.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace berth {

/// What a buffer may overlap.
enum class OverlapRule {
  /// Nothing. This is the rule for a result, a workspace, and an overwritten
  /// argument that is donated or has `llvm.noalias`.
  Exclusive,
  /// Any buffer but a tensor or an exclusive one, since the function writes it.
  Written,
  /// Any buffer that is not exclusive.
  Plain,
  /// No written buffer. It was a tensor, which the function takes not to
  /// change.
  Tensor,
};

struct ArgumentContract {
  unsigned argument = 0;
  /// The name in messages, such as "result 0".
  std::string name;
  int64_t elementBytes = 1;
  Alignment alignment;
  OverlapRule rule = OverlapRule::Plain;
};

/// Records what bufferization would forget about the arguments of public
/// functions: which are donated, and which are tensors among memrefs.
///
///   func.func @f(%x: tensor<8xf32>, %y: memref<8xf32>)          // --donate 1
/// =>
///   func.func @f(%x: tensor<8xf32> {berth.tensor},
///                %y: memref<8xf32> {berth.donated})
mlir::LogicalResult markArguments(mlir::ModuleOp module,
                                  const CompileOptions &options);

/// The alignment that the caller must give a ranked memref argument of a
/// finished function.
Alignment neededAlignment(mlir::BlockArgument argument,
                          const AssumedAlignments &assumed,
                          const Policy &policy);

/// Returns the contract of each argument of a finished function that is a
/// strided memref with elements. `isWritten` says whether it may write one.
llvm::SmallVector<ArgumentContract>
findArgumentContracts(mlir::func::FuncOp function,
                      const AssumedAlignments &assumed, const Policy &policy,
                      llvm::function_ref<bool(mlir::Value)> isWritten);

} // namespace berth

#endif // BERTH_TRANSFORMS_BOUNDARY_ARGUMENTCONTRACTS_H
