// Lowers tapes that grow on the heap to calls of the routines in Runtime/.
//
//   %t = berth.tape.create            %t = call @berth.tape.create()
//   berth.tape.push %t, %x      =>    call @berth.tape.push.f32(%t, %x)
//                                     call @berth.tape.release(%t)
//
// A *keeper* is such a tape that owns blocks, and releases them all at the end
// of its scope. It holds the buffers that are pushed and the tapes that are put
// in memory, since neither of those has a reference count of its own there.

#ifndef BERTH_CONVERSION_TAPES_CHUNKS_H
#define BERTH_CONVERSION_TAPES_CHUNKS_H

#include "Conversion/Sequences/Runtime/RoutineLibrary.h"
#include "Conversion/Tapes/IndexVariable.h"
#include "Conversion/Tapes/TapeOps.h"

namespace berth::tape {

/// The sources for tapes: Chunks.mlir and Keepers.mlir.
sequence::RoutineSources tapeRoutineSources();

/// `type`, with a block for each tape in it.
mlir::Type withTapesAsBlocks(mlir::Type type);

/// Until `retypeAsBlocks`, a tape keeps its type, even as a routine's result.
class ChunkLowering {
public:
  ChunkLowering(mlir::ModuleOp module, const Policy &policy)
      : routines(module, policy, tapeRoutineSources()) {}

  /// Writes a keeper that lasts for one run of `scope`, or if that is the first
  /// block of a function, for one call.
  mlir::Value openKeeper(mlir::Block *scope);
  /// Gives `function` a last argument, for the keeper of its caller.
  mlir::Value addKeeperArgument(mlir::FunctionOpInterface function);
  /// Allocates bytes that last as long as `keeper`.
  mlir::Value allocateKept(ContainerWriter &writer, mlir::Value keeper,
                           mlir::Value bytes);
  /// The alignment of those bytes.
  int64_t keptAlignment() const { return routines.policy().alignmentIn({}); }

  /// Lowers all tapes that `function` still has. The pushes in `unowned` are of
  /// buffers that placement must never free.
  mlir::LogicalResult lower(mlir::FunctionOpInterface function,
                            const llvm::DenseSet<mlir::Operation *> &unowned);

private:
  /// Calls a routine for values of type `scalar`, which by default are blocks.
  mlir::Operation *call(ContainerWriter &writer, llvm::StringRef routine,
                        mlir::ValueRange arguments, mlir::Type scalar = {});
  void retain(ContainerWriter &writer, mlir::Value tape);
  void release(ContainerWriter &writer, mlir::Value tape);
  void adaptToOutsideCallers(mlir::func::FuncOp function);
  void keepStoredTapes(mlir::FunctionOpInterface function);
  void rewrite(mlir::Operation *op, bool isUnowned);
  mlir::LogicalResult insertCountsOf(mlir::Value tape);

  sequence::RoutineLibrary routines;
};

} // namespace berth::tape

#endif // BERTH_CONVERSION_TAPES_CHUNKS_H
