#include "Import/Import.h"

#include "Import/Enzyme.h"
#include "Import/Krnl.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;

static LogicalResult importKrnl(ModuleOp module, const Policy &policy) {
  auto stopAtKrnl = [](Operation *op) {
    return WalkResult(success(krnl::nameOf(op).empty()));
  };
  if (!module.walk(stopAtKrnl).wasInterrupted())
    return success();
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
  reconcileUnrealizedCasts(casts);
  if (failed(krnl::importSurroundings(module, policy)) ||
      failed(krnl::importPools(module, policy)))
    return failure();
  // Tables come last: what becomes of one depends on all uses of its elements.
  krnl::promoteCarriers(module);
  return krnl::importTables(module, policy);
}

LogicalResult berth::importForeignOps(ModuleOp module, const Policy &policy) {
  return success(succeeded(importKrnl(module, policy)) &&
                 succeeded(enzyme::importOps(module)));
}
