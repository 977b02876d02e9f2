// Follows the address of a buffer: through arithmetic and branches, into local
// arrays and out again, and through the functions of the module.

#ifndef BERTH_ANALYSIS_ADDRESSES_H
#define BERTH_ANALYSIS_ADDRESSES_H

#include "Analysis/Waits.h"

namespace berth {

/// The results of `op` that may stand for the memrefs that it is given.
llvm::SmallVector<mlir::Value> addressesFrom(mlir::Operation *op);

/// Whether the result of `op` is too small to be an address.
bool dropsAddress(mlir::Operation *op);

/// Whether the external `function` may free what its argument points to, as C's
/// `free` does.
bool freesArgument(mlir::Operation *function, unsigned number);

/// Whether the external `function` may keep its argument for a later call. Null
/// stands for any function.
bool mayKeepArgument(mlir::Operation *function, unsigned number);

/// Where an address, or a value computed from it, gets to.
struct AddressUses {
  /// Into a block argument, out of a region, or into an unknown op's handle.
  bool forwarded = false;
  bool returned = false;
  /// An op that puts it in memory which is not local, or back into a memref.
  mlir::Operation *lostAt = nullptr;
  /// A call that may give it to C's `free`.
  mlir::Operation *freedAt = nullptr;
  /// An external call or an unknown op that may keep it.
  mlir::Operation *keptAt = nullptr;
  /// The local arrays in which it may lie until they are next read.
  llvm::SmallVector<mlir::Value, 0> arrays;
  /// The tasks that may use it, and how they end.
  llvm::SmallVector<std::pair<mlir::Operation *, const Completion *>, 0> tasks;
};

/// The functions that a call may reach. Null stands for one from outside.
using CalleesOf = llvm::function_ref<llvm::SmallVector<mlir::Operation *>(
    mlir::CallOpInterface)>;

/// `addresses` are the results of one op.
AddressUses followAddresses(llvm::ArrayRef<mlir::Value> addresses,
                            CalleesOf calleesOf, WaitFinder &waits);

} // namespace berth

#endif // BERTH_ANALYSIS_ADDRESSES_H
