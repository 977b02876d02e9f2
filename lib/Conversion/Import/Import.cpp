#include "Conversion/Import/Import.h"

#include "Conversion/Import/Enzyme/Enzyme.h"
#include "Conversion/Import/Krnl/Krnl.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace mlir;
using namespace berth;

/// Checks that an op which is to be replaced has no region and does not end its
/// block. No registered verifier has done so.
static LogicalResult checkPlain(Operation *op) {
  static constexpr StringLiteral replaced[] = {
      "krnl.entry_point", "krnl.getref",    "krnl.global",
      "krnl.memcpy",      "krnl.seqalloc",  "krnl.seqdealloc",
      "krnl.seqextract",  "krnl.seqinsert", "krnl.seqstore",
      "enzyme.fill_zero", "enzyme.get",     "enzyme.ignore_derivatives",
      "enzyme.init",      "enzyme.pop",     "enzyme.push",
      "enzyme.set"};
  if (!llvm::is_contained(replaced, op->getName().getStringRef()))
    return success();
  if (op->getNumRegions())
    return emitError(op->getLoc()) << "'" << op->getName() << "' has no region";
  if (op->getNumSuccessors() ||
      (!op->getNextNode() &&
       !op->getParentOp()->mightHaveTrait<OpTrait::NoTerminator>()))
    return emitError(op->getLoc())
           << "'" << op->getName() << "' cannot end a block";
  return success();
}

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
  auto check = [](Operation *op) -> WalkResult {
    return op->isRegistered() ? success() : checkPlain(op);
  };
  return success(!module.walk(check).wasInterrupted() &&
                 succeeded(importKrnl(module, policy)) &&
                 succeeded(enzyme::importOps(module)));
}
