// Compiles a program on memrefs for this machine, and calls it once.

#ifndef BERTH_RUN_EXECUTOR_H
#define BERTH_RUN_EXECUTOR_H

#include "Driver/CompilerInstance.h"
#include "Run/Call.h"
#include "Verify/Verify.h"

namespace berth {

/// What differs from one execution of a program to the next.
struct ExecutionConditions {
  /// What messages call the program.
  llvm::StringRef subject;
  TransferTiming timing = TransferTiming::AtStart;
  /// Whether a touch of memory in flight is an error, and traffic is counted.
  bool watchesTransfers = false;
  bool dropsFastMath = false;
  /// The byte that new memory holds.
  uint8_t fill = poisonByte;
  /// Executions that differ in this have their memory at different addresses.
  /// Unless it is 0, stack buffers are filled too.
  unsigned addressShift = 0;
};

/// Calls the entry function of a program, or of its variants, on one set of
/// inputs. Each call is compiled anew, since it may change the program's
/// globals.
class Executor {
public:
  /// With `checks`, the heap is checked, and what a call prints and leaves in
  /// globals is collected.
  Executor(CompilerInstance &instance, std::string entryName,
           EntrySignature signature, std::vector<HostArray> inputs, bool checks)
      : instance(instance), entryName(std::move(entryName)),
        ownSignature(std::move(signature)), inputs(std::move(inputs)),
        checks(checks) {}

  /// Calls `module`, which it lowers in place unless it `checks`. Fails, with
  /// an error, if the program cannot be run or misuses a transfer.
  mlir::FailureOr<Execution> execute(mlir::ModuleOp module,
                                     const ExecutionConditions &conditions);

  /// Fails, with an error, if `execution` misused the heap.
  mlir::LogicalResult checkHeapUse(const Execution &execution);

  const EntrySignature &signature() const { return ownSignature; }
  /// Whether a program that was checked so far has fastmath flags.
  bool hasSeenFastMath() const { return seenFastMath; }

private:
  mlir::LogicalResult reportTransferFault(const TransferFault &fault);

  CompilerInstance &instance;
  std::string entryName;
  EntrySignature ownSignature;
  std::vector<HostArray> inputs;
  bool checks;
  bool seenFastMath = false;
  /// Whether the last call took so little time that the next is not worth
  /// optimizing.
  bool skipsOptimization = false;
};

} // namespace berth

#endif // BERTH_RUN_EXECUTOR_H
