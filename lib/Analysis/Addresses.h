// Follows the address of a buffer: through arithmetic and branches, into local
// arrays and out again, and through the functions of the module.

#ifndef BERTH_ANALYSIS_ADDRESSES_H
#define BERTH_ANALYSIS_ADDRESSES_H

#include "Analysis/Waits.h"

namespace berth {

/// Returns the results of `op` that may stand for the memrefs that it is given.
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
  /// An op that puts the address in a local array.
  struct ArrayStore {
    mlir::Operation *op;
    mlir::Value array;

    /// Whether no read of the array sees what an earlier run of `op` put there.
    bool isRenewed() const;
  };

  void add(const AddressUses &other);

  /// Whether it goes into a block argument, out of a region, or into an unknown
  /// op's handle.
  bool forwarded = false;
  bool returned = false;
  /// Whether it goes into memory that is not local, or back into a memref.
  bool lost = false;
  /// A call that may give it to C's `free`.
  mlir::Operation *freedAt = nullptr;
  /// A call of another external function with the signature of `free`.
  mlir::Operation *mayBeFreedAt = nullptr;
  /// An external call or an unknown op that may keep it.
  mlir::Operation *keptAt = nullptr;
  llvm::SmallVector<ArrayStore, 0> stores;
  /// The tasks that may use it, and how they end.
  llvm::SmallVector<std::pair<mlir::Operation *, const Completion *>, 0> tasks;
};

/// Returns the functions that a call may reach, with null for one from outside.
using CalleesOf = llvm::function_ref<llvm::SmallVector<mlir::Operation *>(
    mlir::CallOpInterface)>;

/// Follows the addresses that one function takes.
class AddressFollower {
public:
  AddressFollower(CalleesOf calleesOf, WaitFinder &waits)
      : calleesOf(calleesOf), waits(waits) {}

  /// Returns where `addresses`, the results of one op, get to.
  AddressUses follow(llvm::ArrayRef<mlir::Value> addresses) {
    return follow(addresses, /*depth=*/0);
  }

private:
  class AddressWalk;
  AddressUses follow(llvm::ArrayRef<mlir::Value> values, unsigned depth);

  CalleesOf calleesOf;
  WaitFinder &waits;
  /// What becomes of the addresses in each local array, by its depth. The
  /// entry is empty while that is being worked out.
  llvm::DenseMap<std::pair<mlir::Value, unsigned>, std::optional<AddressUses>>
      arrays;
};

} // namespace berth

#endif // BERTH_ANALYSIS_ADDRESSES_H
