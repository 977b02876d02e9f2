// One call of a program's entry function, with arrays in and arrays out.

#ifndef BERTH_RUN_CALL_H
#define BERTH_RUN_CALL_H

#include "Run/HeapTracker.h"
#include "Run/Jit/Instruments.h"
#include "Transforms/Boundary/Alignments.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// An argument or a result.
struct EntryPort {
  /// Whether `array` can be passed for it. A signless integer takes either
  /// sign.
  bool accepts(const HostArray &array) const;

  mlir::Type type;
  ArrayElement element;
  /// The shape, which may have dynamic sizes.
  llvm::ArrayRef<int64_t> shape;
  bool isScalar = false;
  /// What the program assumes of an argument.
  Alignment alignment = {};
};

struct EntrySignature {
  std::vector<EntryPort> arguments;
  std::vector<EntryPort> results;
};

/// The signature of `function`. Fails, with an error, if no array can stand for
/// one of its types.
mlir::FailureOr<EntrySignature> signatureOf(mlir::FunctionOpInterface function);

/// All that one call leaves behind.
struct Execution {
  std::vector<HostArray> results;
  /// The arguments, as the call left them.
  std::vector<HostArray> arguments;
  /// The watched globals that hold numbers, by their names.
  std::map<std::string, HostArray> globals;
  std::string printed;
  HeapUse heap;
  /// None unless transfers were watched.
  std::optional<ScratchpadTraffic> traffic;
};

/// Calls the entry function on `inputs`, which the signature must accept, and
/// reads the `watched` globals afterwards.
Execution callEntry(const Jit &jit, const EntrySignature &signature,
                    llvm::ArrayRef<HostArray> inputs,
                    const HeapOptions &options,
                    llvm::ArrayRef<MutableGlobal> watched, DmaTracker &dma);

} // namespace berth

#endif // BERTH_RUN_CALL_H
