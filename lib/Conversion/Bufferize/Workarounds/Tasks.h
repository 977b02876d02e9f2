// Workaround tensor-read-by-task: bufferization takes each op to be done when
// it returns, so a later op may overwrite a tensor that a task is yet to read.
// Each task gets copies instead, and one that runs once frees them:
//
//   async.execute {                  %own = bufferization.alloc_tensor copy(%t)
//     tensor.extract %t[...]    =>   async.execute {
//   }                                  tensor.extract %own[...]
//                                      bufferization.dealloc_tensor %own
//                                    }

#ifndef BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TASKS_H
#define BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TASKS_H

#include "mlir/IR/BuiltinOps.h"

namespace berth {

/// Gives each task its own copy of each tensor that it uses from outside.
void copyTensorsForTasks(mlir::ModuleOp module);

/// Merges the common subexpressions of `module`, but no two groups of tasks.
void eliminateCommonOps(mlir::ModuleOp module);

} // namespace berth

#endif // BERTH_CONVERSION_BUFFERIZE_WORKAROUNDS_TASKS_H
