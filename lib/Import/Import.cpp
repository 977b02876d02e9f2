#include "Import/Import.h"

#include "Import/Krnl.h"

using namespace mlir;
using namespace berth;

LogicalResult berth::importForeignOps(ModuleOp module, const Policy &policy) {
  auto stopAtKrnl = [](Operation *op) {
    return WalkResult(success(krnl::nameOf(op).empty()));
  };
  if (!module.walk(stopAtKrnl).wasInterrupted())
    return success();
  // Tables come last: what becomes of one depends on all uses of its elements.
  return success(succeeded(krnl::importSurroundings(module, policy)) &&
                 succeeded(krnl::importPools(module, policy)) &&
                 succeeded(krnl::importTables(module, policy)));
}
