// One call of a program's entry function, with arrays in and arrays out.

#ifndef BERTH_RUN_CALL_H
#define BERTH_RUN_CALL_H

#include "Run/Heap.h"
#include "Run/Jit/Instruments.h"
#include "Transforms/Boundary/Alignments.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// An argument or a result.
struct Port {
  /// Whether `array` can be passed for it. A signless integer takes either
  /// sign.
  bool accepts(const Array &array) const;

  mlir::Type type;
  Element element;
  /// It may have dynamic sizes.
  llvm::ArrayRef<int64_t> shape;
  bool isScalar = false;
  /// What the program assumes of an argument.
  Alignment alignment = {};
};

struct Signature {
  /// Fails with a message if no array can stand for one of the types.
  static mlir::FailureOr<Signature> of(mlir::FunctionOpInterface function);

  std::vector<Port> arguments;
  std::vector<Port> results;
};

struct Execution {
  std::vector<Array> results;
  /// As the call left them.
  std::vector<Array> arguments;
  /// Likewise, those that are watched and hold numbers.
  std::map<std::string, Array> globals;
  std::string printed;
  HeapUse heap;
};

/// `inputs` must be accepted by the signature.
Execution call(const Jit &jit, const Signature &signature,
               llvm::ArrayRef<Array> inputs, const HeapOptions &options,
               llvm::ArrayRef<MutableGlobal> watched, Engine &engine);

} // namespace berth

#endif // BERTH_RUN_CALL_H
