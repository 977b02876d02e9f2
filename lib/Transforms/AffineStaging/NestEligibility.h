// Says whether a nest may use the scratchpad at all, from where it lies in the
// program. There is one scratchpad, and it is planned for one call at a time.

#ifndef BERTH_TRANSFORMS_AFFINESTAGING_NESTELIGIBILITY_H
#define BERTH_TRANSFORMS_AFFINESTAGING_NESTELIGIBILITY_H

#include "Analysis/Program.h"

namespace berth::staging {

class NestEligibility {
public:
  explicit NestEligibility(const Program &program);

  /// Why `nest`, an op of `function`, must stay in slow memory; empty if it may
  /// be staged.
  llvm::StringRef obstacleFor(mlir::Operation *nest,
                              const FunctionModel &function) const;

private:
  void findFunctionObstacles(const Program &program);
  void findContendedBuffers(const Program &program);
  bool writesContendedBuffer(mlir::Operation *nest,
                             const FunctionModel &function) const;

  /// Why no nest of a function may be staged.
  llvm::DenseMap<const FunctionModel *, llvm::StringRef> functionObstacles;
  /// The buffers of a function that a task may work on while it runs.
  llvm::DenseMap<const FunctionModel *, OriginSet> contendedBuffers;
};

} // namespace berth::staging

#endif // BERTH_TRANSFORMS_AFFINESTAGING_NESTELIGIBILITY_H
